"""Locating a phone with no server: from a saved log, or row by row on board."""
