"""XML in and out, with the parts of GPX and KML. Users' files are read with no entities and no document types."""

import html
import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, XMLParser, indent, tostring

from spana_models.errors import InputError

MAX_TAGS = 5_000_000
KML_NAMESPACE = "http://www.opengis.net/kml/2.2"

_CHUNK_BYTES = 1 << 16
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _NoDocumentType(TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        raise ParseError("it has a <!DOCTYPE>, which map files do not use")


def is_xml(data: bytes) -> bool:
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"<")


def read_xml(data: bytes, name: str) -> Element:
    """Return the root element. Tags lose their namespaces, which differ between versions of KML and GPX."""
    if data.count(b"<") > MAX_TAGS:
        raise InputError(f"{name} has more than {MAX_TAGS:,} XML tags. Export a smaller part.")
    parser = XMLParser(target=_NoDocumentType())
    data = data.lstrip()
    try:
        # In pieces, so that a refusal comes before the rest is parsed.
        for start in range(0, len(data), _CHUNK_BYTES):
            parser.feed(data[start : start + _CHUNK_BYTES])
        root: Element = parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name} cannot be read as XML: {error}. Export the file again.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def add_element(parent: Element, tag: str, content: object = None, **attributes: str) -> Element:
    """Append an element that holds text or, given a dict, child elements. Characters that XML forbids become spaces."""
    element = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    if isinstance(content, dict):
        for child, value in content.items():
            add_element(element, child, value)
    elif content is not None:
        element.text = _NOT_XML.sub(" ", str(content))
    return element


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode").encode() + b"\n"


def gpx_root(title: str, description: str = "") -> Element:
    root = Element("gpx", version="1.1", creator="Spana", xmlns="http://www.topografix.com/GPX/1/1")
    add_element(root, "metadata", {"name": title, "desc": description})
    return root


def add_gpx_point(parent: Element, tag: str, lon: float, lat: float, content: dict[str, object]) -> None:
    add_element(parent, tag, content, lat=f"{lat:.7f}", lon=f"{-180 if lon == 180 else lon:.7f}")


def kml_described(name: str, description: str) -> dict[str, object]:
    # Viewers show a description as HTML, so it is escaped for that as well as for XML.
    return {"name": name, "description": html.escape(description, quote=False)}


def kml_colour(rgb: str, alpha: str = "ff") -> str:
    return f"{alpha}{rgb[4:]}{rgb[2:4]}{rgb[:2]}"


def kml_coordinates(vertices: Iterable[Sequence[float]]) -> str:
    return " ".join(",".join(map(str, [f"{x:.7f}", f"{y:.7f}", *z])) for x, y, *z in vertices)
