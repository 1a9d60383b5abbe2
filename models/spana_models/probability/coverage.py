"""The chance that a search missed each hypothesis, from a typed POD or from where the searcher went."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from spana_models.arrays import Bools, Floats
from spana_models.jit import kernel
from spana_models.probability.hypotheses import Hypotheses

LONGEST_GAP_S = 300.0
LONGEST_LEG_M = 1000.0
"""Nobody knows the way between two fixes further apart than these, so it earns nothing."""
LEAST_MISS = 0.01
"""However often one searcher passes, the person may be hidden from them."""
MAX_SAMPLES = 2_000_000
_STRIDE_M = 60.0
_JITTER_M = 4.0
_SLOWING_S = 20.0
_REACH_SPREADS = 4.0
_RUN = 32


def sector_miss(hypotheses: Hypotheses, ground_m: shapely.Geometry, pod: float, time_s: float) -> Floats:
    """An area was searched with one POD throughout. Walkers count if they were in it at the time."""
    miss = np.ones(hypotheses.places)
    miss[hypotheses.places_in(ground_m)] = 1 - pod
    return miss[hypotheses.place_at(time_s)]


@dataclass(frozen=True, eq=False)
class TimedTrack:
    """Fixes `xy_m` at the rising times `time_s`. Legs faster than `max_speed_m_s` are travel, not search."""

    time_s: Floats
    xy_m: Floats
    sweep_width_m: float
    max_speed_m_s: float

    @cached_property
    def _legs(self) -> tuple[Floats, Floats, Floats]:
        """The times and positions of the fixes that are used, and the metres that each leg between them earns."""
        # Fixes that come faster than this show the receiver's jitter more than the searcher's movement.
        kept = np.unique(self.time_s // (_STRIDE_M / self.max_speed_m_s), return_index=True)[1]
        kept = np.union1d(kept, np.arange(len(self.time_s))[-1:])
        time_s, xy_m = self.time_s[kept], self.xy_m[kept]
        seconds, legs_m = np.diff(time_s), np.diff(xy_m, axis=0)
        length_m = np.hypot(*legs_m.T)
        travel = length_m > seconds * self.max_speed_m_s
        # A car that slows for a junction is still travelling.
        travelling = np.searchsorted(time_s[:-1][travel], time_s[1:] + _SLOWING_S) > np.searchsorted(
            time_s[1:][travel], time_s[:-1] - _SLOWING_S
        )
        earns = ~travelling & (seconds <= LONGEST_GAP_S) & (length_m >= _JITTER_M) & (length_m <= LONGEST_LEG_M)
        return time_s, xy_m, length_m * earns

    @property
    def searched_m(self) -> float:
        return float(self._legs[2].sum())

    def searched_by_m(self, times_s: Floats) -> Floats:
        time_s, _, length_m = self._legs
        return np.asarray(np.interp(times_s, time_s, np.append(0, np.cumsum(length_m))))

    def searching_at(self, times_s: Floats) -> Bools:
        time_s, _, length_m = self._legs
        return np.asarray(np.append(length_m, 0)[np.searchsorted(time_s, times_s, "right") - 1] > 0)

    def samples(self, step_m: float) -> tuple[Floats, Floats, Floats]:
        """Times and positions along the legs that earn credit, and the area swept at each."""
        time_s, xy_m, length_m = self._legs
        seconds, legs_m = np.diff(time_s), np.diff(xy_m, axis=0)
        pieces = np.ceil(length_m / max(step_m, self.searched_m / MAX_SAMPLES)).astype(np.int64)
        leg = np.repeat(np.arange(len(pieces)), pieces)
        share = (np.arange(len(leg)) - (np.cumsum(pieces) - pieces)[leg] + 0.5) / pieces[leg]
        return (
            time_s[leg] + share * seconds[leg],
            xy_m[leg] + share[:, None] * legs_m[leg],
            self.sweep_width_m * length_m[leg] / pieces[leg],
        )


def track_miss(hypotheses: Hypotheses, track: TimedTrack) -> Floats:
    """Koopman's random search, exp(-coverage), with the swept area spread over a bell curve across the track.

    The bell is as wide as makes one pass a coverage of 1 on the track itself, or as wide as the grid can show.
    """
    grid = hypotheses.grid
    spread_m = max(track.sweep_width_m / np.sqrt(2 * np.pi), grid.cell_m / 2)
    time_s, xy_m, swept_m2 = track.samples(spread_m / 2)
    swept = grid.histogram(xy_m, swept_m2 / grid.cell_area_m2)
    cells = ndimage.gaussian_filter(swept, spread_m / grid.cell_m, mode="constant").ravel()
    coverage = [cells, cells[grid.index(hypotheses.spots_m)], np.zeros(1)]
    if walkers := hypotheses.walkers:
        coverage.append(_walker_coverage(walkers.xy_m, walkers.step_at(time_s), xy_m, swept_m2, float(spread_m)))
    return np.asarray(np.maximum(np.exp(-np.concatenate(coverage)), LEAST_MISS))


@kernel
def _walker_coverage(walkers_m: Floats, steps: Floats, xy_m: Floats, swept_m2: Floats, spread_m: float) -> Floats:
    """Each walker gets coverage only from the samples that were taken while it was near them.

    Samples are taken in short runs within one step of the record, so that most walkers are passed over at a glance.
    """
    coverage, reach_m, first = np.zeros(walkers_m.shape[1]), _REACH_SPREADS * spread_m, 0
    while first < len(steps):
        step, end = int(steps[first]), first + 1
        while end < min(len(steps), first + _RUN) and int(steps[end]) == step:
            end += 1
        west_m, east_m = xy_m[first:end, 0].min() - reach_m, xy_m[first:end, 0].max() + reach_m
        south_m, north_m = xy_m[first:end, 1].min() - reach_m, xy_m[first:end, 1].max() + reach_m
        from_m, to_m = walkers_m[step], walkers_m[min(step + 1, len(walkers_m) - 1)]
        for walker in range(len(coverage)):
            x_m, y_m, to_x_m, to_y_m = from_m[walker, 0], from_m[walker, 1], to_m[walker, 0], to_m[walker, 1]
            beside = (max(x_m, to_x_m) < west_m) | (min(x_m, to_x_m) > east_m)
            if beside | (max(y_m, to_y_m) < south_m) | (min(y_m, to_y_m) > north_m):
                continue
            for sample in range(first, end):
                share = steps[sample] - step
                east_of_m = x_m + share * (to_x_m - x_m) - xy_m[sample, 0]
                north_of_m = y_m + share * (to_y_m - y_m) - xy_m[sample, 1]
                apart_m2 = east_of_m**2 + north_of_m**2
                if apart_m2 < reach_m**2:
                    coverage[walker] += swept_m2[sample] * np.exp(-apart_m2 / (2 * spread_m**2))
        first = end
    return coverage / (2 * np.pi * spread_m**2)
