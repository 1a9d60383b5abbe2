"""Routes as GeoJSON, GPX and KML, for maps and handheld receivers."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from spana.formats.markup import (
    KML_NAMESPACE,
    add_element,
    add_gpx_point,
    gpx_root,
    kml_colour,
    kml_coordinates,
    kml_described,
    xml_bytes,
)
from spana_models.errors import InputError

# The Okabe-Ito palette, which colour-blind readers can tell apart.
_COLOURS = ("0072b2", "d55e00", "009e73", "cc79a7", "e69f00", "56b4e9")


@dataclass(frozen=True)
class NamedPoint:
    """A place along a route, such as a turn."""

    name: str
    lon: float
    lat: float
    description: str = ""


@dataclass(frozen=True, eq=False)
class Route:
    """A line of (lon, lat) pairs, with an elevation above sea level for each if it flies."""

    name: str
    lon_lat: ArrayLike
    elevation_m: ArrayLike | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    points: Sequence[NamedPoint] = ()


def write_routes(
    routes: Sequence[Route], format: str, *, title: str = "Spana routes", properties: Mapping[str, Any] | None = None
) -> bytes:
    """Write the format that a file extension names. `properties` describe the routes as a whole."""
    match format.lower().lstrip("."):
        case "geojson" | "json":
            return json.dumps(routes_geojson(routes, properties), ensure_ascii=False).encode(errors="replace") + b"\n"
        case "gpx":
            return xml_bytes(_gpx(routes, title, properties or {}))
        case "kml":
            return xml_bytes(_kml(routes, title, properties or {}))
    raise InputError(f"Routes cannot be written as {format!r}. Use .geojson, .gpx or .kml.")


def routes_geojson(routes: Sequence[Route], properties: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """One LineString per route, then a Point for each named point. A route is never cut at the antimeridian."""

    def feature(kind: str, coordinates: list[Any], about: dict[str, Any]) -> dict[str, Any]:
        return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": about}

    lines, points = [], []
    for route in routes:
        vertices = _vertices(route)
        about = {"name": route.name, **route.properties}
        if route.elevation_m is not None:
            about["elevation_m"] = [vertex[2] for vertex in vertices]
        lines.append(feature("LineString", [vertex[:2] for vertex in vertices], about))
        for point in route.points:
            about = {"name": point.name, "description": point.description, "route": route.name}
            points.append(feature("Point", [round(point.lon, 7), round(point.lat, 7)], about))
    whole = {"properties": dict(properties)} if properties else {}
    return {"type": "FeatureCollection", **whole, "features": lines + points}


def _vertices(route: Route) -> list[list[float]]:
    """Longitude, latitude and perhaps elevation, to a centimetre. A route that stays put still has two ends."""
    rows = np.asarray(route.lon_lat, dtype=np.float64).round(7)
    if route.elevation_m is not None:
        rows = np.column_stack([rows, np.asarray(route.elevation_m, dtype=np.float64).round(2)])
    vertices: list[list[float]] = rows.tolist()
    return vertices * 2 if len(vertices) == 1 else vertices


def _summary(properties: Mapping[str, Any]) -> str:
    plain = {name: value for name, value in properties.items() if isinstance(value, str | int | float)}
    return "; ".join(f"{name}: {value}" for name, value in plain.items())


def _gpx(routes: Sequence[Route], title: str, properties: Mapping[str, Any]) -> Element:
    root = gpx_root(title, _summary(properties))
    for route in routes:
        for point in route.points:
            add_gpx_point(root, "wpt", point.lon, point.lat, {"name": point.name, "desc": point.description})
    # Tracks rather than GPX routes, which handhelds cut short and recalculate along their own roads.
    for route in routes:
        track = add_element(root, "trk", {"name": route.name, "desc": _summary(route.properties)})
        segment = add_element(track, "trkseg")
        for lon, lat, *elevation_m in _vertices(route):
            add_gpx_point(segment, "trkpt", lon, lat, {"ele": elevation_m[0]} if elevation_m else {})
    return root


def _kml(routes: Sequence[Route], title: str, properties: Mapping[str, Any]) -> Element:
    root = Element("kml", xmlns=KML_NAMESPACE)
    document = add_element(root, "Document", kml_described(title, _summary(properties)))
    for number, route in enumerate(routes):
        style = {"LineStyle": {"color": kml_colour(_COLOURS[number % len(_COLOURS)]), "width": 3}}
        height = {"tessellate": 1} if route.elevation_m is None else {"altitudeMode": "absolute"}
        line = {"Style": style, "LineString": {**height, "coordinates": kml_coordinates(_vertices(route))}}
        add_element(document, "Placemark", kml_described(route.name, _summary(route.properties)) | line)
        for point in route.points:
            place = {"Point": {"coordinates": kml_coordinates([(point.lon, point.lat)])}}
            add_element(document, "Placemark", kml_described(point.name, point.description) | place)
    return root
