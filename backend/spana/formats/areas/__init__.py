"""Areas, lines and points from the files that teams have."""

from spana.formats.areas.features import Feature, Import, Skipped
from spana.formats.areas.geojson import geometry_from_json, write_geojson
from spana.formats.areas.reader import read_areas, read_features, read_no_fly_zones

__all__ = [
    "Feature",
    "Import",
    "Skipped",
    "geometry_from_json",
    "read_areas",
    "read_features",
    "read_no_fly_zones",
    "write_geojson",
]
