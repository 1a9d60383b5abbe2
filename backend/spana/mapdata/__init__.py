"""OSM extracts, elevation and tiles kept with an incident."""
