"""Clues and sightings."""
