"""Positions as people type them."""

import re
from typing import NamedTuple

from spana_models.errors import InputError

_DEGREES = r"\s*([-+]?\d+(?:\.\d+)?)\s*°?\s*"
_DECIMAL_PAIR = re.compile(rf"{_DEGREES}[,; ]{_DEGREES}")


class Position(NamedTuple):
    lat: float
    lon: float

    @property
    def lon_lat(self) -> tuple[float, float]:
        return self.lon, self.lat


def parse_position(text: str) -> Position:
    """Read latitude, then longitude, in decimal degrees."""
    match = _DECIMAL_PAIR.fullmatch(text.replace("−", "-"))
    if not match:
        raise InputError(f"{text!r} is not a position. Give latitude, then longitude, such as 58.3601,15.6302.")
    lat, lon = map(float, match.groups())
    if abs(lat) > 90 or abs(lon) > 180:
        raise InputError(f"{text!r} is not on Earth: latitude runs from -90 to 90 and longitude from -180 to 180.")
    return Position(lat, lon)
