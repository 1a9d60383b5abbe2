"""Sectors and no-fly zones."""
