"""Picks the reader for a file by its content, since phones and mail programs rename files."""

import re

from spana.formats.archive import ZIP_START, unpack
from spana.formats.areas.features import MAX_FILE_MB, Feature, Import
from spana.formats.areas.geojson import read_geojson
from spana.formats.areas.gis import SHAPEFILE_PARTS, SHAPEFILE_START, SQLITE_START, read_geopackage, read_shapefile
from spana.formats.areas.gpx import read_gpx
from spana.formats.areas.kml import read_kml
from spana.formats.markup import is_xml, read_xml
from spana.formats.text import check_size, quote
from spana.formats.tracks import read_tracks
from spana_models.errors import InputError

_FORMATS = "Give GeoJSON, CalTopo JSON, KML, KMZ, GPX, a zipped shapefile, a GeoPackage or a flight log."
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[{\[]")
_WHOLE_FILES = (".kml", ".gpx", ".geojson", ".gpkg")


def read_features(data: bytes, name: str) -> Import:
    """Read at least one area, line or point, in WGS84. `name` is the file's name."""
    check_size(len(data), name, MAX_FILE_MB)
    if not data or data.isspace():
        raise InputError(f"{name} is empty. Export it again.")
    found = Import(name)
    try:
        if data.startswith(ZIP_START):
            _read_archive(data, found)
        else:
            _read_file(data, name, found)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a map. Export it again.") from None
    if not found.features:
        why = f"Skipped {found.skipped[0].name!r}. {found.skipped[0].reason}" if found.skipped else _FORMATS
        raise InputError(f"{name} has no areas, lines or points that can be used. {why}")
    return found


def read_areas(data: bytes, name: str) -> list[Feature]:
    """Read a file's areas and ignore its lines and points. A shape that cannot be read refuses the whole file."""
    return _whole(data, name).areas


def read_no_fly_zones(data: bytes, name: str) -> list[Feature]:
    """As `read_areas`, but lines and points are refused too: one may be a power line or a mast."""
    found = _whole(data, name)
    for other in found.lines + found.points:
        raise InputError(
            f"{quote(other.name)} in {name} is a line or a point, so no drone would keep away from it. "
            "Draw it as an area, or remove it."
        )
    return found.areas


def _whole(data: bytes, name: str) -> Import:
    found = read_features(data, name)
    if lost := next((skipped for skipped in found.skipped if not skipped.harmless), None):
        raise InputError(f"{quote(lost.name)} in {name} cannot be used. {lost.reason} Mend it or remove it.")
    if not found.areas:
        raise InputError(f"{name} holds no polygons. Draw areas, not lines or points.")
    return found


def _read_file(data: bytes, name: str, found: Import) -> None:
    if data.startswith(SQLITE_START):
        read_geopackage(data, found)
    elif data.startswith(SHAPEFILE_START):
        raise InputError(f"{name} is one part of a shapefile. Zip it with its .shx, .dbf and .prj files.")
    elif is_xml(data):
        root = read_xml(data, name)
        (read_gpx if root.tag == "gpx" else read_kml)(root, found)
    elif _JSON_START.match(data) or name.lower().endswith("json"):
        read_geojson(data, found)
    elif name.lower().endswith((".csv", ".tsv", ".txt", ".tlog")):
        for track in read_tracks(data, name):
            found.add(track.shape, {"name": track.name})
    else:
        raise InputError(f"{name} is not in a format that Spana reads. {_FORMATS}")


def _read_archive(data: bytes, found: Import) -> None:
    members = unpack(data, found.source, (*_WHOLE_FILES, *SHAPEFILE_PARTS))
    for path, content in members.items():
        if path.suffix == ".shp":
            stem = str(path.with_suffix("")).lower()
            parts = {part.suffix: members[part] for part in members if str(part.with_suffix("")).lower() == stem}
            read_shapefile(parts, path.stem, found)
        elif path.suffix in _WHOLE_FILES:
            _read_file(content, path.name, found)
