"""OpenStreetMap extracts in and out, and the basemap drawn from them."""

from spana.formats.osm.basemap import basemap
from spana.formats.osm.download import download_osm
from spana.formats.osm.read import Extent, extract_extent, read_landscape
from spana.formats.osm.write import write_osm

__all__ = ["Extent", "basemap", "download_osm", "extract_extent", "read_landscape", "write_osm"]
