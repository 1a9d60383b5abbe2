"""What the receivers heard, and where they were."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spana_models.arrays import Bools, Floats, Ints
from spana_models.errors import InputError
from spana_models.jit import kernel

HEIGHT_LIMITS_M = (-500.0, 5000.0)
RSS_LIMITS_DB = (-200.0, 100.0)
"""Wide enough for uncalibrated receivers, whose values may be positive."""

MOST_RECEIVERS = 128
TOP_SPEED_M_S = 80.0
POSITION_SLACK_M = 50.0
"""A receiver may seem to move this far in no time: positions and packets arrive at different rates."""

SHORTEST_TRACK = 5
"""A run of fewer rows than this, with a jump at its end, is a glitch and not a track."""

LONGEST_LISTEN_S = 10.0
"""A row stands for the time since the one before it, unless the gap is so long that the receiver was off."""


def row_fault(lat: float, lon: float, height_m: float, rss_dbm: float | None) -> str | None:
    """Return why a row is wrong in itself, or None if it can be used. `rss_dbm` is None where nothing was heard."""
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        return f"{lat:g}, {lon:g} is not on Earth: latitude runs from -90 to 90 and longitude from -180 to 180"
    if abs(lat) < 1e-6 and abs(lon) < 1e-6:
        return "the position is 0, 0, which a receiver reports before it has a satellite fix"
    if not HEIGHT_LIMITS_M[0] <= height_m <= HEIGHT_LIMITS_M[1]:
        return f"a height of {height_m:g} m is outside {HEIGHT_LIMITS_M[0]:g} to {HEIGHT_LIMITS_M[1]:g} m"
    if rss_dbm is not None and not RSS_LIMITS_DB[0] <= rss_dbm <= RSS_LIMITS_DB[1]:
        return f"a signal of {rss_dbm:g} dBm is outside {RSS_LIMITS_DB[0]:g} to {RSS_LIMITS_DB[1]:g} dBm"
    return None


@dataclass(frozen=True, eq=False)
class Readings:
    """One row per packet heard, or per moment of listening in vain, where `rss_dbm` is NaN.

    `xy_m` has shape (n, 2) and `height_m` is above the ground. Rows of one `receiver` share a calibration.
    """

    time_s: Floats
    xy_m: Floats
    height_m: Floats
    rss_dbm: Floats
    receiver: Ints

    @classmethod
    def of(
        cls, time_s: ArrayLike, xy_m: ArrayLike, height_m: ArrayLike, rss_dbm: ArrayLike, receiver: ArrayLike = 0
    ) -> Self:
        """Build readings from lists or arrays. A single value stands for every row."""
        times = np.array(time_s, dtype=np.float64, ndmin=1)
        count = len(times)
        return cls(
            times,
            np.full((count, 2), np.reshape(xy_m, (-1, 2)), dtype=np.float64),
            np.full(count, height_m, dtype=np.float64),
            np.full(count, rss_dbm, dtype=np.float64),
            np.full(count, receiver, dtype=np.int64),
        )

    @classmethod
    def joined(cls, batches: Sequence[Readings]) -> Self:
        if not batches:
            return cls.of([], [], [], [])
        return cls(*(np.concatenate(column) for column in zip(*(batch._columns for batch in batches), strict=True)))

    @property
    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.time_s, self.xy_m, self.height_m, self.rss_dbm, self.receiver

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, rows: Bools | Ints | slice) -> Readings:
        if isinstance(rows, slice):
            return Readings(*(column[rows] for column in self._columns))
        # `take` is several times faster than indexing, above all on the pairs.
        index = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        return Readings(*(column.take(index, axis=0) for column in self._columns))

    @property
    def heard(self) -> Bools:
        return ~np.isnan(self.rss_dbm)

    def cleaned(self) -> Readings:
        """Sort by time, drop repeats and set impossible jumps aside. The order of the rows makes no difference."""
        if len(self) and np.ptp(self.receiver) >= MOST_RECEIVERS and len(np.unique(self.receiver)) > MOST_RECEIVERS:
            raise InputError(f"The readings come from more than {MOST_RECEIVERS} receivers. Check what names them.")
        ordered = self if np.all(np.diff(self.time_s) > 0) else self._sorted_without_repeats()
        possible = _on_track(ordered.time_s, ordered.xy_m, ordered.receiver)
        return ordered if possible.all() else ordered[possible]

    def _sorted_without_repeats(self) -> Readings:
        level = np.nan_to_num(self.rss_dbm, nan=-math.inf)
        keys = np.stack([level, self.height_m, *self.xy_m.T, self.receiver, self.time_s])
        order = np.lexsort(keys)
        keys = keys[:, order]
        return self[order[np.r_[True, np.any(keys[:, 1:] != keys[:, :-1], axis=0)]]]

    def thinned(self, most: int) -> Readings:
        """Cut cleaned readings to about `most` rows: the latest in full, and the loudest of each period before."""
        older = self[: -most // 2]
        if len(self) <= most or not np.ptp(older.time_s):
            return self[-most:]
        # Periods double in length as the flight goes on, so that thinning twice keeps the same rows.
        spacing_s = np.mean(np.minimum(np.diff(older.time_s), 60)) * len(older) / (most / 2)
        period = older.time_s // 2 ** np.ceil(np.log2(spacing_s * len(np.unique(older.receiver))))
        order = np.lexsort((-older.rss_dbm, older.receiver, period))
        first = np.r_[True, (np.diff(period[order]) != 0) | (np.diff(older.receiver[order]) != 0)]
        return Readings.joined([older[np.sort(order[first])], self[len(older) :]])

    def listening_s(self) -> Floats:
        """The seconds of listening that each row of cleaned readings stands for."""
        return _listening_s(self.time_s, self.receiver)


@kernel
def _previous_rows(receiver: Ints) -> Ints:
    """For each row, the one before it from the same receiver, or -1."""
    previous = np.empty(len(receiver), np.int64)
    names, latest = np.empty(len(receiver), np.int64), np.empty(len(receiver), np.int64)
    known = 0
    for row in range(len(receiver)):
        slot = 0
        while slot < known and names[slot] != receiver[row]:
            slot += 1
        if slot == known:
            names[slot], latest[slot] = receiver[row], -1
            known += 1
        previous[row], latest[slot] = latest[slot], row
    return previous


@kernel
def _listening_s(time_s: Floats, receiver: Ints) -> Floats:
    previous = _previous_rows(receiver)
    seconds = np.empty(len(time_s))
    for row in range(len(time_s)):
        gap_s = time_s[row] - time_s[previous[row]]
        seconds[row] = gap_s if previous[row] >= 0 and gap_s <= LONGEST_LISTEN_S else 1.0
    return seconds


@kernel
def _on_track(time_s: Floats, xy_m: Floats, receiver: Ints) -> Bools:
    """Chain each row to the longest track that could have reached it, and keep the rows of real tracks."""
    previous = _previous_rows(receiver)
    count = len(time_s)
    parent, length = np.empty(count, np.int64), np.empty(count, np.int64)
    jumped = np.empty(count, np.bool_)
    for row in range(count):
        parent[row], length[row], jumped[row] = -1, 1, False
        earlier = previous[row]
        for _ in range(SHORTEST_TRACK):
            if earlier < 0:
                break
            reach_m = POSITION_SLACK_M + TOP_SPEED_M_S * (time_s[row] - time_s[earlier])
            if (xy_m[row, 0] - xy_m[earlier, 0]) ** 2 + (xy_m[row, 1] - xy_m[earlier, 1]) ** 2 > reach_m**2:
                jumped[row] = jumped[earlier] = True
            elif length[earlier] >= length[row]:
                parent[row], length[row] = earlier, length[earlier] + 1
            earlier = previous[earlier]
    keep = np.empty(count, np.bool_)
    longest = np.empty(count, np.int64)
    for row in range(count):
        longest[row] = length[row]
    for row in range(count - 1, -1, -1):
        keep[row] = not jumped[row] or longest[row] >= SHORTEST_TRACK
        if parent[row] >= 0:
            longest[parent[row]] = max(longest[parent[row]], longest[row])
    return keep
