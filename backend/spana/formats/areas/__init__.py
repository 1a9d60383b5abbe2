"""Areas, lines and points from the files that teams have."""

from spana.formats.areas.features import Feature, Import, Skipped
from spana.formats.areas.geojson import geometry_from_json, write_geojson
from spana.formats.areas.reader import read_features

__all__ = ["Feature", "Import", "Skipped", "geometry_from_json", "read_features", "write_geojson"]
