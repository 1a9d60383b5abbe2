"""The media type of each file that Spana writes for maps and drones, by extension."""

MEDIA_TYPES = {
    ".geojson": "application/geo+json",
    ".gpx": "application/gpx+xml",
    ".json": "application/json",
    ".kml": "application/vnd.google-earth.kml+xml",
    ".kmz": "application/vnd.google-earth.kmz",
    ".plan": "application/json",
    ".waypoints": "text/plain",
}
