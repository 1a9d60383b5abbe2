"""GeoJSON, with what CalTopo adds to it: classes, folders and positions of four numbers."""

import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from shapely import Geometry

from spana.formats.areas.features import DAMAGED, Feature, Import, check_amount
from spana.formats.text import NOT_UTF8, quote
from spana_models.arrays import Floats
from spana_models.errors import InputError

_EPSG_NAME = re.compile(r"EPSG\D+(?:[\d.]+[:/])?(\d{4,6})$", re.IGNORECASE)


def read_geojson(data: bytes, found: Import) -> None:
    try:
        root = json.loads(data, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        where = f"{found.source}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{where}: this is not valid JSON ({error.msg}). Export the file again.") from None
    except ValueError as error:
        problem = NOT_UTF8 if isinstance(error, UnicodeError) else "has a number with thousands of digits"
        raise InputError(f"{found.source} {problem}.") from None
    items = _items(root, found.source)
    check_amount(found.source, features=len(items))
    crs = _declared_crs(root, found.source)
    folders = {str(item.get("id")): str(_properties(item).get("title", "")) for item in items if _is_folder(item)}
    for item in items:
        properties = _properties(item)
        if _is_folder(item):
            continue
        try:
            shape = geometry_from_json(
                item.get("geometry") if "coordinates" not in item and "geometries" not in item else item
            )
        except InputError as error:
            found.skip(properties, str(error))
            continue
        if crs and shape:
            from spana.formats.areas.crs import to_degrees

            shape = to_degrees(shape, crs, found.source)
        found.add(shape, properties, folders.get(str(properties.get("folderId")), str(properties.get("folder") or "")))


def write_geojson(features: Iterable[Feature]) -> bytes:
    items = [
        {
            "type": "Feature",
            "properties": feature.properties
            | {"name": feature.name}
            | ({"folder": feature.folder} if feature.folder else {}),
            "geometry": feature.shape.__geo_interface__,
        }
        for feature in features
    ]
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
        if kind.removeprefix("multi") not in _BUILDERS:
            raise InputError(f"{quote(str(geometry.get('type')))} is not a kind of GeoJSON geometry.")
        build = _BUILDERS[kind.removeprefix("multi")]
        if not coordinates:
            return None
        return shapely.GeometryCollection([*map(build, coordinates)]) if "multi" in kind else build(coordinates)
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, shapely.errors.ShapelyError):
        raise InputError(DAMAGED) from None


def _positions(positions: Any) -> Floats:
    xy = np.array([position[:2] for position in positions], dtype=np.float64)
    if xy.shape[1:] != (2,) or not np.isfinite(xy).all():
        raise ValueError("not pairs of numbers")
    return xy


_BUILDERS = {
    "point": lambda position: shapely.points(_positions([position])[0]),
    "linestring": lambda positions: shapely.linestrings(_positions(positions)),
    "polygon": lambda rings: shapely.Polygon(_positions(rings[0]), [_positions(ring) for ring in rings[1:]]),
}


def _kind(item: dict[str, Any]) -> str:
    return str(item.get("type")).strip().lower()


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
