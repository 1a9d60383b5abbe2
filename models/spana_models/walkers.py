"""Simulated tracks of the missing person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spana_models.arrays import Floats


@dataclass(frozen=True, eq=False)
class Walkers:
    """Positions `xy_m`, shape (times, walkers, 2), at the rising times `time_s`.

    Walkers move in straight lines between those times, and stand still before the first and after the last.
    """

    time_s: Floats
    xy_m: Floats

    @property
    def count(self) -> int:
        return int(self.xy_m.shape[1])

    def step_at(self, time_s: ArrayLike) -> Floats:
        """The index of the last recorded time, plus the share of the way to the next."""
        return np.asarray(np.interp(np.asarray(time_s), self.time_s, np.arange(len(self.time_s))))

    def at(self, time_s: float) -> Floats:
        """Where everyone is at one time, shape (walkers, 2)."""
        step = float(self.step_at(time_s))
        before, share = int(step), step % 1
        after = min(before + 1, len(self.time_s) - 1)
        return np.asarray((1 - share) * self.xy_m[before] + share * self.xy_m[after], dtype=np.float64)
