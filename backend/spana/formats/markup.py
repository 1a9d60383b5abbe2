"""XML from users' files, read with no entities and no document types."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from spana_models.errors import InputError

MAX_TAGS = 5_000_000

_CHUNK_BYTES = 1 << 16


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
