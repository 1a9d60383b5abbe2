"""GeoJSON, with what CalTopo adds to it: classes, folders and positions of four numbers."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import filterfalse
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from spana.formats.areas.features import DAMAGED, Feature, Import, check_amount
from spana.formats.text import NOT_UTF8, quote, tidy
from spana_models.arrays import Floats
from spana_models.errors import InputError

_SHAPE_CLASSES = ("Shape", "Marker", "Assignment", "Clue", "AppTrack", "LiveTrack")
_EPSG_NAME = re.compile(r"EPSG\D+(?:[\d.]+[:/])?(\d{4,6})$", re.IGNORECASE)


def read_geojson(data: bytes, found: Import) -> None:
    root = _parse(data, found.source)
    items = _items(root, found.source)
    check_amount(found.source, features=len(items))
    crs = _declared_crs(root, found.source)
    folders = {str(item.get("id")): _properties(item).get("title") for item in items if _is_folder(item)}
    for item in filterfalse(_is_folder, items):
        properties = _properties(item)
        kind = properties.get("class", "Shape")
        geometry = item if item.keys() & {"coordinates", "geometries"} else item.get("geometry")
        if not geometry and kind not in _SHAPE_CLASSES:
            found.skip(properties, f"It is a CalTopo {tidy(str(kind))}, not a shape.", harmless=True)
            continue
        try:
            shape = geometry_from_json(geometry)
        except InputError as error:
            found.skip(properties, str(error))
            continue
        if crs and shape:
            from spana.formats.areas.crs import to_degrees

            shape = to_degrees(shape, crs, found.source)
        found.add(
            shape, properties, str(folders.get(str(properties.get("folderId"))) or properties.get("folder") or "")
        )


def write_geojson(features: Iterable[Feature]) -> bytes:
    items = []
    for feature in features:
        properties = {**feature.properties, "name": feature.name}
        if feature.folder:
            properties["folder"] = feature.folder
        items.append({"type": "Feature", "properties": properties, "geometry": feature.shape.__geo_interface__})
    return json.dumps({"type": "FeatureCollection", "features": items}).encode() + b"\n"


def geometry_from_json(geometry: Any) -> Geometry | None:
    """Return a GeoJSON geometry as a flat shape. Open rings are closed, and heights and times are dropped."""
    if geometry is None:
        return None
    try:
        kind = _kind(geometry)
        if kind == "geometrycollection":
            return shapely.GeometryCollection([geometry_from_json(part) for part in geometry["geometries"]])
        coordinates = geometry["coordinates"]
        if kind not in _BUILDERS:
            raise InputError(f"{quote(str(geometry.get('type')))} is not a kind of GeoJSON geometry.")
        return _BUILDERS[kind](coordinates) if coordinates else None
    except InputError:
        raise
    except AttributeError, LookupError, TypeError, ValueError, OverflowError, shapely.errors.ShapelyError:
        raise InputError(DAMAGED) from None


def _positions(positions: Any) -> Floats:
    xy = np.array([position[:2] for position in positions], dtype=np.float64)
    if xy.shape[1:] != (2,) or not np.isfinite(xy).all():
        raise ValueError("not pairs of numbers")
    return xy


def _polygon(rings: Any) -> Geometry:
    return shapely.Polygon(_positions(rings[0]), [_positions(ring) for ring in rings[1:]])


_BUILDERS: dict[str, Callable[[Any], Geometry]] = {
    "point": lambda position: shapely.points(_positions([position])[0]),
    "linestring": lambda positions: shapely.linestrings(_positions(positions)),
    "polygon": _polygon,
    "multipoint": lambda positions: shapely.multipoints(_positions(positions)),
    "multilinestring": lambda lines: shapely.multilinestrings([*map(shapely.linestrings, map(_positions, lines))]),
    "multipolygon": lambda polygons: shapely.multipolygons([*map(_polygon, polygons)]),
}


def _kind(item: dict[str, Any]) -> str:
    return str(item.get("type")).strip().lower()


def _parse(data: bytes, source: str) -> Any:
    try:
        return json.loads(data, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        where = f"{source}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{where}: this is not valid JSON ({error.msg}). Export the file again.") from None
    except ValueError as error:
        problem = NOT_UTF8 if isinstance(error, UnicodeError) else "has a number with thousands of digits"
        raise InputError(f"{source} {problem}.") from None


def _items(root: Any, source: str) -> list[dict[str, Any]]:
    if isinstance(root, dict) and "features" in root:
        items = root["features"]
    elif isinstance(root, dict) and root.keys() & {"geometry", "coordinates", "geometries"}:
        items = [root]
    else:
        items = root
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{source} is JSON, but not GeoJSON: it has no list of features.")
    return items


def _properties(item: dict[str, Any]) -> dict[str, Any]:
    properties = item.get("properties")
    return properties if isinstance(properties, dict) else {}


def _is_folder(item: dict[str, Any]) -> bool:
    return _properties(item).get("class") == "Folder" and not item.get("geometry")


def _declared_crs(root: Any, source: str) -> str | None:
    """Return the CRS that QGIS and older tools declare, unless it is WGS84. Only a code is taken, never a link."""
    if not isinstance(root, dict) or not isinstance(root.get("crs"), dict):
        return None
    declared = _properties(root["crs"])
    name = str(declared.get("name") or f"{root['crs'].get('type')}:{declared.get('code')}")[:200]
    if name.upper().endswith(("CRS84", ":4326")):
        return None
    if code := _EPSG_NAME.search(name):
        return f"EPSG:{code[1]}"
    raise InputError(f"{source} declares the coordinate system {quote(name)}, which is no EPSG code. Export as WGS84.")
