"""Areas, lines and points from the files that teams have."""

from spana.formats.areas.features import MAX_FILE_MB, Feature, Import, Skipped
from spana.formats.areas.geojson import geometry_from_json, read_geojson, write_geojson
from spana.formats.text import check_size

__all__ = ["Feature", "Import", "Skipped", "geometry_from_json", "read_features", "write_geojson"]


def read_features(data: bytes, name: str) -> Import:
    check_size(len(data), name, MAX_FILE_MB)
    found = Import(name)
    read_geojson(data, found)
    return found
