"""Areas, lines and points for other maps and for handheld receivers. `read_features` reads each file back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4
from xml.etree.ElementTree import Element

import shapely

from spana.formats.areas.features import Feature
from spana.formats.areas.geojson import write_geojson
from spana.formats.areas.gpx import OUTLINE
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
from spana.geo.drawing import wrapped

MapFormat = Literal["caltopo", "kml", "gpx", "geojson"]


@dataclass(frozen=True)
class Drawn:
    """A shape in degrees, whose longitudes may count on past 180."""

    name: str
    shape: shapely.Geometry
    description: str = ""
    properties: Mapping[str, str | float | None] = field(default_factory=dict)
    assignment: Mapping[str, str | int] | None = None
    """Given, CalTopo gets an Assignment with these fields instead of a plain shape."""

    @property
    def stated(self) -> dict[str, Any]:
        return {key: value for key, value in self.properties.items() if value is not None}

    @property
    def for_files(self) -> shapely.Geometry:
        """Outer rings anticlockwise, as GeoJSON and KML ask, and longitudes from -180 to 180."""
        return shapely.transform(shapely.orient_polygons(self.shape), wrapped)


@dataclass(frozen=True)
class Folder:
    name: str
    rgb: str
    members: Sequence[Drawn]


def write_folders(folders: Sequence[Folder], format: MapFormat, *, title: str) -> bytes:
    match format:
        case "caltopo":
            return json.dumps({"type": "FeatureCollection", "features": _caltopo(folders)}).encode() + b"\n"
        case "kml":
            return xml_bytes(_kml(folders, title))
        case "gpx":
            return xml_bytes(_gpx(folders, title))
    return write_geojson(
        Feature(drawn.name, drawn.for_files, {**drawn.stated, "description": drawn.description}, folder.name)
        for folder in folders
        for drawn in folder.members
    )


def _caltopo(folders: Sequence[Folder]) -> list[dict[str, Any]]:
    """CalTopo's own exports have no shape of several parts, so each part is a feature."""
    features: list[dict[str, Any]] = []

    def add(geometry: object, properties: dict[str, Any]) -> str:
        features.append({"type": "Feature", "id": str(uuid4()), "geometry": geometry, "properties": properties})
        return str(features[-1]["id"])

    for folder in folders:
        folder_id = add(None, {"class": "Folder", "title": folder.name, "visible": True, "labelVisible": True})
        colour = f"#{folder.rgb.upper()}"
        marker = {"class": "Marker", "marker-symbol": "point", "marker-color": colour}
        shape = {"class": "Shape", "stroke": colour, "stroke-width": 2, "fill": colour, "fill-opacity": 0.1}
        for drawn in folder.members:
            about = drawn.stated | {"title": drawn.name, "description": drawn.description, "folderId": folder_id}
            about |= marker if isinstance(drawn.shape, shapely.Point) else shape
            if drawn.assignment:
                about |= {"class": "Assignment", **drawn.assignment}
            for part in shapely.get_parts(drawn.for_files):
                add(part.__geo_interface__, about)
    return features


def _kml(folders: Sequence[Folder], title: str) -> Element:
    root = Element("kml", xmlns=KML_NAMESPACE)
    document = add_element(root, "Document", {"name": title})
    for number, folder in enumerate(folders):
        style = {
            "IconStyle": {"color": kml_colour(folder.rgb)},
            "LineStyle": {"color": kml_colour(folder.rgb), "width": 2},
            "PolyStyle": {"color": kml_colour(folder.rgb, "20")},
        }
        add_element(document, "Style", style, id=f"style{number}")
    for number, folder in enumerate(folders):
        parent = add_element(document, "Folder", {"name": folder.name})
        for drawn in folder.members:
            about = kml_described(drawn.name, drawn.description) | {"styleUrl": f"#style{number}"}
            placemark = add_element(parent, "Placemark", about)
            fields = add_element(placemark, "ExtendedData")
            for key, value in drawn.stated.items():
                add_element(fields, "Data", {"value": value}, name=key)
            parts = shapely.get_parts(drawn.for_files)
            holder = add_element(placemark, "MultiGeometry") if len(parts) > 1 else placemark
            for part in parts:
                _add_kml_shape(holder, part)
    return root


def _add_kml_shape(parent: Element, shape: shapely.Geometry) -> None:
    element = add_element(parent, shape.geom_type, {} if isinstance(shape, shapely.Point) else {"tessellate": 1})
    if not isinstance(shape, shapely.Polygon):
        add_element(element, "coordinates", kml_coordinates(shape.coords))
        return
    for number, ring in enumerate(shapely.get_rings(shape)):
        side = "innerBoundaryIs" if number else "outerBoundaryIs"
        add_element(element, side, {"LinearRing": {"coordinates": kml_coordinates(ring.coords)}})


def _gpx(folders: Sequence[Folder], title: str) -> Element:
    root, members = gpx_root(title), [drawn for folder in folders for drawn in folder.members]
    # The schema wants every waypoint before the first track.
    for drawn in sorted(members, key=lambda drawn: not isinstance(drawn.shape, shapely.Point)):
        about: dict[str, object] = {"name": drawn.name, "desc": drawn.description}
        shape = drawn.for_files
        if isinstance(shape, shapely.Point):
            add_gpx_point(root, "wpt", shape.x, shape.y, about)
            continue
        parts = shapely.get_parts(shape)
        rings = shapely.get_rings(parts)
        track = add_element(root, "trk", about | ({"type": OUTLINE} if len(rings) else {}))
        for line in rings if len(rings) else parts:
            segment = add_element(track, "trkseg")
            for lon, lat in line.coords:
                add_gpx_point(segment, "trkpt", lon, lat, {})
    return root
