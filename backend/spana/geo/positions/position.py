"""A position, and how it was written."""

from enum import StrEnum
from typing import NamedTuple


class Position(NamedTuple):
    lat: float
    lon: float

    @property
    def lon_lat(self) -> tuple[float, float]:
        return self.lon, self.lat


class Form(StrEnum):
    DECIMAL = "decimal"
    MINUTES = "minutes"
    SECONDS = "seconds"
    UTM = "utm"
    MGRS = "mgrs"
    NATIONAL = "national"


class Reading(NamedTuple):
    """`how` completes "Read as ...", such as "UTM zone 33, northern hemisphere"."""

    position: Position
    form: Form
    how: str


class UnreadableError(ValueError):
    """A text in a known form that is no position. The message continues a sentence that begins with the text."""
