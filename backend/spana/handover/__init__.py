"""Operational periods, closing, and moving or erasing an incident."""
