"""The landscape as GeoJSON, for a map that needs no tile server."""

import json
from functools import partial
from typing import Any

import shapely

from spana.geo.drawing import map_degrees
from spana.geo.frame import Frame
from spana_models.landscape.model import PATH_KINDS, Landscape, is_tunnel

_TOLERANCE_M = 1.0
_BOTTOM_UP = ("built_up", "open", "forest", "water", "waterway", "building", "path", "railway", "street", "power")


def basemap(landscape: Landscape, frame: Frame) -> dict[str, Any]:
    """A feature collection, in drawing order, whose features have `layer`, `kind` and `name`; tunnels have `tunnel`.

    Shapes with the same properties are one feature, and the ways of one street are joined so that its name fits.
    """
    groups: dict[tuple[str, str, str, bool], list[shapely.Geometry]] = {}
    for tags, line in zip(landscape.ways.tags, landscape.ways.lines, strict=True):
        layer = "path" if tags["highway"] in PATH_KINDS else "street"
        groups.setdefault((layer, tags["highway"], tags.get("name", ""), is_tunnel(tags)), []).append(line)
    for feature in landscape.features:
        groups.setdefault((feature.layer, feature.kind, feature.name, False), []).append(feature.shape)
    keys = sorted(groups, key=lambda key: _BOTTOM_UP.index(key[0]))
    shapes = shapely.transform([_joined(groups[key]) for key in keys], partial(map_degrees, frame))
    features = [
        {
            "type": "Feature",
            "properties": {"layer": layer, "kind": kind, "name": name} | ({"tunnel": True} if tunnel else {}),
            "geometry": geometry,
        }
        for (layer, kind, name, tunnel), geometry in zip(keys, map(json.loads, shapely.to_geojson(shapes)), strict=True)
    ]
    return {"type": "FeatureCollection", "features": features}


def _joined(shapes: list[shapely.Geometry]) -> shapely.Geometry:
    parts = shapely.get_parts(shapes)
    if isinstance(parts[0], shapely.Polygon):
        return shapely.multipolygons(shapely.simplify(parts, _TOLERANCE_M))
    return shapely.simplify(shapely.line_merge(shapely.multilinestrings(parts)), _TOLERANCE_M, preserve_topology=False)
