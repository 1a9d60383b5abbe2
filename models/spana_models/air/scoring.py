"""The one scorer of air plans: what is found, and when.

Each cell's probability is spread over scattered points, so a route earns nothing extra by passing over cell centres.
A pass is a point coming into a sensor's radius.
"""

import math
from dataclasses import dataclass

import numpy as np

from spana_models.air import paths
from spana_models.air.sensors import Sensor
from spana_models.arrays import Floats
from spana_models.grid import Raster
from spana_models.jit import kernel

_POINTS_PER_RADIUS = 8
_MAX_POINTS = 16_000_000


@dataclass(frozen=True, eq=False)
class Track:
    """A path with the time at each waypoint, and the distance that its drone had flown before it."""

    path_m: Floats
    times_s: Floats
    sensor: Sensor
    flown_before_m: float = 0.0


@dataclass(frozen=True, eq=False)
class Score:
    """The probability `found` on each short step of the tracks, in order of time, and what is left on the map."""

    track: np.ndarray
    found: Floats
    time_s: Floats
    flown_m: Floats
    missed: Raster

    @property
    def pos(self) -> float:
        return float(self.found.sum())


def score_tracks(probability: Raster, tracks: list[Track]) -> Score:
    grid = probability.grid
    finest_m = min(track.sensor.radius_m for track in tracks) / _POINTS_PER_RADIUS
    split = max(1, min(math.ceil(grid.cell_m / finest_m), math.isqrt(_MAX_POINTS // grid.size)))
    steps = np.vstack([_steps(number, track) for number, track in enumerate(tracks)])
    steps = steps[np.argsort(steps[:, 8] + steps[:, 9], kind="stable")]
    track, _, _, _, _, _, _, _, from_s, to_s, from_m, to_m = steps.T

    looks = np.ascontiguousarray(steps[:, 1:8])
    looks[:, :4] -= (grid.west_m, grid.south_m) * 2
    looks[:, :5] /= grid.cell_m / split
    values = np.ascontiguousarray(probability.values, dtype=np.float64)
    unseen = np.ones((grid.rows * split, grid.cols * split), np.float32)
    missed, found, share = values.copy(), np.zeros(len(steps)), np.zeros(len(steps))
    _look(looks, values, split, unseen, missed, found, share)
    time_s, flown_m = from_s + share * (to_s - from_s), from_m + share * (to_m - from_m)
    order = np.argsort(time_s, kind="stable")
    missed[missed < 1e-6 * values] = 0
    return Score(track[order].astype(int), found[order], time_s[order], flown_m[order], Raster(grid, missed))


def _steps(number: int, track: Track) -> Floats:
    """Rows of track, x0, y0, x1, y1, radius, POD, is first, start and end time, start and end distance."""
    along_m = paths.distances_m(track.path_m)
    at_m = np.concatenate([[0], np.union1d(along_m, np.arange(0, along_m[-1], track.sensor.swath_m))])
    points, time_s = paths.points_at(track.path_m, at_m), np.interp(at_m, along_m, track.times_s)
    flown_m, first = at_m + track.flown_before_m, np.arange(len(at_m) - 1) == 0
    columns = number, *points[:-1].T, *points[1:].T, track.sensor.radius_m, track.sensor.pass_pod, first
    return np.column_stack(np.broadcast_arrays(*columns, time_s[:-1], time_s[1:], flown_m[:-1], flown_m[1:]))


@kernel
def _look(
    looks: Floats, values: Floats, split: int, unseen: Floats, missed: Floats, found: Floats, share: Floats
) -> None:
    """Fill in what each step finds, and how far along it on average. Lengths are in units of the point spacing."""
    for step in range(len(looks)):
        x0, y0, x1, y1, radius, pod, first = looks[step]
        length = max(math.hypot(x1 - x0, y1 - y0), 1e-9)
        east, north = (1.0, 0.0) if first else ((x1 - x0) / length, (y1 - y0) / length)
        for row in range(max(0, int(min(y0, y1) - radius)), min(unseen.shape[0], int(max(y0, y1) + radius) + 1)):
            for col in range(max(0, int(min(x0, x1) - radius)), min(unseen.shape[1], int(max(x0, x1) + radius) + 1)):
                if unseen[row, col] == 0:
                    continue
                noise = (row * 73856093 ^ col * 19349663) * 2654435761 >> 8
                noise = (noise ^ noise >> 15) * 2246822519 >> 16
                x, y = col + (noise & 1023) / 1024 - x0, row + (noise >> 10 & 1023) / 1024 - y0
                spare = radius**2 - (x * north - y * east) ** 2
                if spare < 0:
                    continue
                entry = x * east + y * north - math.sqrt(spare)
                if x * x + y * y <= radius**2 if first else 0 < entry <= length:
                    mass = values[row // split, col // split] / split**2 * unseen[row, col] * pod
                    unseen[row, col] *= 1 - pod
                    missed[row // split, col // split] -= mass
                    found[step] += mass
                    share[step] += mass * max(entry, 0) / length
        if found[step] > 0:
            share[step] /= found[step]
