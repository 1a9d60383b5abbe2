"""GPX waypoints as points, and routes and tracks as lines. A track that Spana marked as an outline is an area."""

from xml.etree.ElementTree import Element

import numpy as np
import shapely

from spana.formats.areas.features import Import
from spana.formats.tracks.gpx import gpx_positions, gpx_tracks
from spana_models.arrays import Floats

OUTLINE = "Spana outline"
"""GPX has no areas, so an area is written as a track of this type, with a segment for each ring."""


def read_gpx(root: Element, found: Import) -> None:
    waypoints = root.findall("wpt")
    for waypoint, lon_lat in zip(waypoints, gpx_positions(waypoints, found.source), strict=True):
        found.add(shapely.Point(lon_lat), _properties(waypoint))
    for route in root.findall("rte"):
        lon_lat = gpx_positions(route.findall("rtept"), found.source)
        found.add(shapely.LineString(lon_lat) if len(lon_lat) > 1 else shapely.MultiPoint(lon_lat), _properties(route))
    for element, track in zip(root.findall("trk"), gpx_tracks(root, found.source), strict=True):
        shape = _enclosed(track.shape) if element.findtext("type") == OUTLINE else track.shape
        found.add(shape, _properties(element) | {"name": track.name})


def _enclosed(lines: shapely.Geometry) -> shapely.Geometry:
    """Outer rings run anticlockwise, each followed by its holes. Lines that were edited into no rings stay lines."""
    parts = shapely.get_parts(lines)
    if not len(parts) or not (shapely.is_closed(parts) & (shapely.get_num_coordinates(parts) > 3)).all():
        return lines
    polygons: list[list[Floats]] = []
    for ring in map(shapely.get_coordinates, parts):
        if not polygons or shapely.LinearRing(np.unwrap(ring, period=360, axis=0).round(7)).is_ccw:
            polygons.append([])
        polygons[-1].append(ring)
    return shapely.MultiPolygon([(outer, holes) for outer, *holes in polygons])


def _properties(element: Element) -> dict[str, str]:
    tags = {"name": "name", "description": "desc", "comment": "cmt", "symbol": "sym", "time": "time"}
    return {key: text for key, tag in tags.items() if (text := element.findtext(tag, "").strip())}
