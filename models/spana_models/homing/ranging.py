"""Gauss-Newton and trilateration, which turn each reading into a range (thesis sections 2.3 and 3.5.2).

Both take the receiver's positions, shape (n, 2), and the range to the transmitter at each. They return the estimate
after every reading, shape (n, 2): the mean of their fixes so far, or NaN while there is none.
"""

import math
from collections.abc import Callable

import numpy as np

from spana_models.arrays import Floats
from spana_models.grid import Grid
from spana_models.jit import kernel_with

LONGEST_RANGE_M = 100.0
FEWEST_RANGES = 5

RangeEstimator = Callable[[Grid, Floats, Floats], Floats]


def gauss_newton(grid: Grid, xy_m: Floats, ranges_m: Floats) -> Floats:
    """Each fix is the least-squares fit to all ranges so far, started from the loudest reading."""
    return _running_mean(_gauss_newton_fixes, grid, xy_m, ranges_m)


def trilateration(grid: Grid, xy_m: Floats, ranges_m: Floats) -> Floats:
    """Each fix is the centroid of the ground that the latest three range circles share."""
    return _running_mean(_trilateration_fixes, grid, xy_m, ranges_m)


def _running_mean(fixes_of: Callable[[Floats, Floats], Floats], grid: Grid, xy_m: Floats, ranges_m: Floats) -> Floats:
    trusted = ranges_m <= LONGEST_RANGE_M
    fixes_m = np.full(xy_m.shape, np.nan)
    fixes_m[trusted] = fixes_of(xy_m[trusted], ranges_m[trusted])
    counted = (grid.index(fixes_m) >= 0)[:, None]
    counts = np.cumsum(counted, axis=0)
    ready = (counts > 0) & (np.cumsum(trusted) >= FEWEST_RANGES)[:, None]
    totals_m: Floats = np.cumsum(np.where(counted, fixes_m, 0), axis=0)
    return np.asarray(np.divide(totals_m, counts, out=np.full(xy_m.shape, np.nan), where=ready))


@kernel_with(fastmath=True)
def _gauss_newton_fixes(xy_m: Floats, ranges_m: Floats) -> Floats:
    fixes_m = np.full(xy_m.shape, np.nan)
    x_m, y_m = xy_m[:, 0].copy(), xy_m[:, 1].copy()
    for count in range(FEWEST_RANGES, len(ranges_m) + 1):
        fixes_m[count - 1, 0], fixes_m[count - 1, 1] = _fit(x_m[:count], y_m[:count], ranges_m[:count])
    return fixes_m


@kernel_with(fastmath=True)
def _fit(x_m: Floats, y_m: Floats, ranges_m: Floats) -> tuple[float, float]:
    """Equation 2.14, halving any step that raises the cost."""
    loudest = np.argmin(ranges_m)
    at_x_m, at_y_m = x_m[loudest], y_m[loudest]
    cost, east_m, north_m = _linearise(x_m, y_m, ranges_m, at_x_m, at_y_m)
    for _ in range(50):
        if math.hypot(east_m, north_m) < 0.01:
            break
        trial = _linearise(x_m, y_m, ranges_m, at_x_m + east_m, at_y_m + north_m)
        if trial[0] > cost:
            east_m, north_m = east_m / 2, north_m / 2
        else:
            at_x_m, at_y_m = at_x_m + east_m, at_y_m + north_m
            cost, east_m, north_m = trial
    return at_x_m, at_y_m


@kernel_with(fastmath=True)
def _linearise(x_m: Floats, y_m: Floats, ranges_m: Floats, at_x_m: float, at_y_m: float) -> tuple[float, float, float]:
    """The sum of squared residuals at a point (equation 3.2), and the Gauss-Newton step from it."""
    # The slight damping keeps the step finite when all readings lie on one line.
    xx = yy = 1e-6
    cost = xy = pull_x = pull_y = 0.0
    for i in range(len(ranges_m)):
        distance_m = math.sqrt((at_x_m - x_m[i]) ** 2 + (at_y_m - y_m[i]) ** 2 + 1e-12)
        east, north = (at_x_m - x_m[i]) / distance_m, (at_y_m - y_m[i]) / distance_m
        residual_m = ranges_m[i] - distance_m
        cost += residual_m**2
        xx, xy, yy = xx + east * east, xy + east * north, yy + north * north
        pull_x, pull_y = pull_x + east * residual_m, pull_y + north * residual_m
    determinant = xx * yy - xy * xy
    return cost, (yy * pull_x - xy * pull_y) / determinant, (xx * pull_y - xy * pull_x) / determinant


@kernel_with(fastmath=True)
def _trilateration_fixes(xy_m: Floats, ranges_m: Floats) -> Floats:
    """Sum the shared ground in north-south strips."""
    strips = 64
    fixes_m = np.full(xy_m.shape, np.nan)
    for last in range(2, len(ranges_m)):
        west_m, east_m = -1e9, 1e9
        for i in range(last - 2, last + 1):
            west_m, east_m = max(west_m, xy_m[i, 0] - ranges_m[i]), min(east_m, xy_m[i, 0] + ranges_m[i])
        total_m = sum_x = sum_y = 0.0
        for strip in range(strips if west_m < east_m else 0):
            x_m = west_m + (strip + 0.5) / strips * (east_m - west_m)
            south_m, north_m = -1e9, 1e9
            for i in range(last - 2, last + 1):
                half_m = math.sqrt(max(ranges_m[i] ** 2 - (x_m - xy_m[i, 0]) ** 2, 0.0))
                south_m, north_m = max(south_m, xy_m[i, 1] - half_m), min(north_m, xy_m[i, 1] + half_m)
            length_m = max(north_m - south_m, 0.0)
            total_m += length_m
            sum_x, sum_y = sum_x + length_m * x_m, sum_y + length_m * (south_m + north_m) / 2
        if total_m > 0:
            fixes_m[last, 0], fixes_m[last, 1] = sum_x / total_m, sum_y / total_m
    return fixes_m
