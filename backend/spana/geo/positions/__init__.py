"""Positions as people give them.

The national grid is the EPSG code in SPANA_NATIONAL_GRID, or else SWEREF 99 TM.
"""

from spana.geo.positions.position import Form, Position, Reading
from spana.geo.positions.text import format_position, parse_position, query_if_far, read_position

__all__ = ["Form", "Position", "Reading", "format_position", "parse_position", "query_if_far", "read_position"]
