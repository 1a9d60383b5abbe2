"""Where someone went, and when."""

from dataclasses import dataclass

import numpy as np
import shapely

from spana_models.arrays import Floats, Ints

MAX_TRACK_MB = 100
EARLIEST_DATE_S = 631_152_000
"""The start of 1990. Earlier times come from a clock that was never set, or count from the start of a log."""

_NO_FIX_DEG = 0.1


@dataclass(frozen=True)
class Track:
    """Positions in the order recorded, with NaN for a time or height that is missing.

    `time_s` is seconds since 1970 UTC, or from any zero if not `dated`. `height_m` is above the take-off point, which
    only flight logs know. `segment` changes where recording paused: nobody knows the way between two segments.
    """

    name: str
    lon_lat: Floats
    time_s: Floats
    height_m: Floats
    segment: Ints

    def __len__(self) -> int:
        return len(self.lon_lat)

    @property
    def dated(self) -> bool:
        return bool((self.time_s >= EARLIEST_DATE_S).any())

    @property
    def shape(self) -> shapely.Geometry:
        """A line for each segment, or points if no segment has two positions."""
        stretches = np.split(self.lon_lat, np.flatnonzero(np.diff(self.segment)) + 1)
        lines = [stretch for stretch in stretches if len(stretch) > 1]
        return shapely.MultiLineString(lines) if lines else shapely.MultiPoint(self.lon_lat)

    def with_fix(self) -> Track:
        """Leave out positions that are missing, not on Earth, or at 0, 0, where receivers sit until they have a fix."""
        size = np.abs(self.lon_lat)
        keep = (size <= (180, 90)).all(axis=1) & (size > _NO_FIX_DEG).any(axis=1)
        return Track(self.name, self.lon_lat[keep], self.time_s[keep], self.height_m[keep], self.segment[keep])
