"""Parallel lanes over the best ground, in any direction."""

import math

import numpy as np

from spana_models.arrays import Bools, Floats
from spana_models.grid import Grid, Raster


def coarsened(probability: Raster, cell_m: float) -> Raster:
    """Join cells, as many as fit in `cell_m`."""
    grid, factor = probability.grid, max(1, int(cell_m / probability.grid.cell_m))
    values = probability.values
    for axis in (0, 1):
        values = np.add.reduceat(values, np.arange(0, grid.shape[axis], factor), axis)
    return Raster(Grid(grid.west_m, grid.south_m, grid.cell_m * factor, *values.shape), values)


def best_ground(values: Floats, cells: float, share: float) -> Bools:
    """The best cells: as many as given, or fewer if they hold that share of the probability."""
    best_first = np.sort(values, axis=None)[::-1]
    count = min(cells, int(np.searchsorted(best_first.cumsum(), share * best_first.sum())) + 1, len(best_first))
    return np.asarray((values >= best_first[max(int(count), 1) - 1] * (1 - 1e-6)) & (values > 0))


def lay_lanes(
    probability: Raster, *, swath_m: float, heading_rad: float, offset: float, area_m2: float, share: float
) -> Floats:
    """The two ends of each lane, shape (n, 2, 2), over `area_m2` of ground or enough to hold `share`.

    `offset` slides the lanes sideways, in swaths.
    """
    coarse = coarsened(probability, swath_m / 4)
    axes = np.array([[math.cos(heading_rad), math.sin(heading_rad)], [-math.sin(heading_rad), math.cos(heading_rad)]])
    west, south, east, north = coarse.grid.bounds_m
    corners_m = np.array([[west, south], [west, north], [east, south], [east, north]]) @ axes.T
    low_m, size_m = corners_m.min(axis=0) - (0, offset * swath_m), np.array([swath_m / 2, swath_m])
    cols, rows = np.ceil((corners_m.max(axis=0) - low_m) / size_m).astype(int)
    centres_m = (np.stack(np.meshgrid(np.arange(cols), np.arange(rows)), axis=-1) + 0.5) * size_m + low_m

    if coarse.grid.cell_m < swath_m / 2:
        # Small cells could slip between samples, so their probability is counted into the strips instead.
        col, row = ((coarse.grid.centres_m() @ axes.T - low_m) // size_m).astype(int).T
        sums, counts = (np.bincount(row * cols + col, w, rows * cols) for w in (coarse.values.ravel(), None))
        strips = (sums / np.maximum(counts, size_m.prod() / coarse.grid.cell_area_m2 / 2)).reshape(rows, cols)
    else:
        strips = np.sum([coarse.at((centres_m + np.array([0, side * swath_m])) @ axes) for side in (-0.4, 0, 0.4)], 0)
    chosen = np.pad(best_ground(strips, area_m2 / size_m.prod(), share), ((0, 0), (1, 1)))
    row, col = np.nonzero(np.diff(chosen, axis=1))
    row, first, last = row[::2], col[::2], col[1::2] - 1
    # Flying over a gap of two swaths is cheaper than turning at it.
    apart = np.flatnonzero((np.diff(row) > 0) | (first[1:] - last[:-1] > 5))
    opens, closes = np.concatenate([[0], apart + 1]), np.concatenate([apart, [len(row) - 1]])
    if not len(row):
        return np.empty((0, 2, 2))
    return np.asarray(np.stack([centres_m[row, first][opens], centres_m[row, last][closes]], axis=1) @ axes)


def link_lanes(lanes_m: Floats, from_m: Floats) -> Floats:
    """Fly the lanes one after another, always taking the nearest free end. The path begins at the first lane."""
    ends_m, order = lanes_m.reshape(-1, 2), []
    ends = ends_m @ np.array([1, 1j])
    free, here = ends.copy(), complex(*from_m)
    for _ in lanes_m:
        end = int(np.abs(free - here).argmin())
        order += [end, end ^ 1]
        free[order[-2:]], here = np.inf, ends[end ^ 1]
    return ends_m[order]
