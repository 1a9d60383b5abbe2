"""The edge between WGS84 and the metres that the science works in."""
