"""KML placemarks. Links and pictures are listed as skipped, and never fetched."""

import re
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely import Geometry

from spana.formats.areas.features import DAMAGED, Import
from spana_models.arrays import Floats

_PICTURE = "It is a picture, not a shape."
_SKIPPED = {
    "GroundOverlay": _PICTURE,
    "PhotoOverlay": _PICTURE,
    "ScreenOverlay": _PICTURE,
    "NetworkLink": "It links to another file. Import that file itself.",
}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?")


def read_kml(container: Element, found: Import, folder: str = "") -> None:
    for element in container:
        if element.tag == "Placemark":
            _add_placemark(element, found, folder)
        elif element.tag in ("Document", "Folder"):
            read_kml(element, found, element.findtext("name", "") if element.tag == "Folder" else folder)
        elif element.tag in _SKIPPED:
            found.skip(_properties(element), _SKIPPED[element.tag], harmless=_SKIPPED[element.tag] == _PICTURE)


def _add_placemark(placemark: Element, found: Import, folder: str) -> None:
    try:
        shape = shapely.GeometryCollection(_shapes(placemark))
    except ValueError, IndexError, shapely.errors.ShapelyError:
        found.skip(_properties(placemark), DAMAGED)
    else:
        found.add(shape, _properties(placemark), folder)


def _shapes(parent: Element) -> list[Geometry]:
    shapes = []
    for element in parent:
        match element.tag:
            case "Point":
                shapes.append(shapely.Point(_positions(element)[0]))
            case "LineString":
                shapes.append(shapely.LineString(_positions(element)))
            case "LinearRing":
                shapes.append(shapely.Polygon(_positions(element)))
            case "Polygon":
                outline = _positions(element.findall("outerBoundaryIs/LinearRing")[0])
                shapes.append(shapely.Polygon(outline, [*map(_positions, element.findall("innerBoundaryIs/*"))]))
            case "Track":
                shapes.append(shapely.LineString(_pairs([(xyz.text or "").split() for xyz in element.iter("coord")])))
            case "MultiGeometry" | "MultiTrack":
                shapes += _shapes(element)
    return shapes


def _positions(element: Element) -> Floats:
    # Google Earth accepts spaces around a position's commas, so files have them.
    text = " ".join(element.findtext("coordinates", "").split()).replace(", ", ",").replace(" ,", ",")
    positions = [position.rstrip(",").split(",") for position in text.split()]
    if any(len(position) > 3 for position in positions):
        raise ValueError("decimal commas, or positions with no space between them")
    return _pairs(positions)


def _pairs(positions: list[list[str]]) -> Floats:
    xy = np.array([(float(numbers[0]), float(numbers[1])) for numbers in positions]).reshape(-1, 2)
    if not np.isfinite(xy).all():
        raise ValueError("not finite")
    return xy


def _properties(element: Element) -> dict[str, object]:
    fields = {data.get("name", ""): data.findtext("value", "") for data in element.iter("Data")}
    fields |= {data.get("name", ""): data.text or "" for data in element.iter("SimpleData")}
    own = {tag: text for tag in ("name", "description") if (text := element.findtext(tag, "").strip())}
    return {key: _typed(text.strip()) for key, text in fields.items()} | own


def _typed(text: str) -> object:
    """KML keeps every value as text, but a `poa` must come as the number that it is in other formats."""
    if number := _NUMBER.fullmatch(text):
        return float(text) if any(number.groups()) else int(text)
    return text
