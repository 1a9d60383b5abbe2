"""Smooth maps of where the walkers are, and contours round the likeliest ground."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage, sparse

from spana_models.arrays import Floats, Ints
from spana_models.grid import Grid, Raster
from spana_models.lost_person.ground import OPEN_WATER, Ground
from spana_models.lost_person.simulation import Simulation
from spana_models.outlines import at_least

CONTOUR_SHARES = (0.25, 0.5, 0.75)
RING_FLOOR = 0.05
"""The share that is spread by distance alone, since neither the map nor the model knows every way that people go."""
_SMOOTHING = 0.08
"""The width of the smoothing as a share of the distance from the start, for 20,000 walkers."""
_AFFINITY_RANGE = (0.02, 30.0)


def where_found(simulation: Simulation, grid: Grid, time_s: float | None = None) -> Raster:
    """The probability that the person stops in each cell or, given `time_s`, is in it then. No cell is zero.

    Walkers thin out with distance, so the smoothing widens with it. It shares each walker out among the cells around
    in proportion to how much their ground draws walkers, which keeps streets sharp and open water nearly empty.
    """
    start_m, ground = simulation.person.start_m, simulation.ground
    xy_m = simulation.end_m if time_s is None else simulation.walkers.at(time_s)
    affinity = _averaged(ground, _affinity_of_cover(ground, xy_m, start_m), grid)
    width_m = _SMOOTHING * (20_000 / len(xy_m)) ** 0.2 * np.hypot(*(xy_m - start_m).T)
    octave = np.round(np.log2(np.clip(width_m / grid.cell_m, 0.25, max(grid.shape))))
    smooth = np.zeros(grid.shape)
    for each in np.unique(octave[grid.index(xy_m) >= 0]):
        counts = grid.histogram(xy_m, (octave == each) / len(xy_m))
        smooth += affinity * _blur(counts / _blur(affinity, 2**each), 2**each)
    floor = simulation.rings.probability(grid, start_m).values
    return Raster(grid, (1 - RING_FLOOR) * np.maximum(smooth, 0) + RING_FLOOR * floor)


def _blur(values: Floats, width_cells: float) -> Floats:
    """Nearly Gaussian, at a cost that does not grow with the width. No mass is lost at the edges."""
    if width_cells < 2:
        return np.asarray(ndimage.gaussian_filter(values, width_cells))
    for _ in range(3):
        values = ndimage.uniform_filter(values, 2 * int(width_cells) + 1)
    return values


def _cover_under(ground: Ground, xy_m: Floats) -> Ints:
    west_m, south_m, cell_m = ground.cover_lattice
    cell = np.clip((xy_m - (west_m, south_m)) / cell_m, 0, np.array(ground.cover.shape[::-1]) - 1).astype(np.int64)
    return np.asarray(ground.cover[cell[..., 1], cell[..., 0]])


def _affinity_of_cover(ground: Ground, xy_m: Floats, start_m: Floats) -> Floats:
    """How many walkers are on each kind of ground, over how many would be if each were moved a little at random."""
    shift = np.random.default_rng(0).normal(0, _SMOOTHING, (4, *xy_m.shape))
    moved_m = xy_m + shift * np.hypot(*(xy_m - start_m).T)[:, None]
    seen, expected = (np.bincount(_cover_under(ground, at).ravel(), minlength=OPEN_WATER + 1) for at in (xy_m, moved_m))
    # Five more of each keep a rare kind of ground near 1.
    return np.asarray(np.clip((seen + 5) / (expected / len(shift) + 5), *_AFFINITY_RANGE))


def _averaged(ground: Ground, value_of_cover: Floats, grid: Grid) -> Floats:
    """The mean value over each cell of another grid."""
    west_m, south_m, cell_m = ground.cover_lattice
    rows, cols = ground.cover.shape
    north = _overlaps(grid.south_m + grid.cell_m * np.arange(grid.rows + 1), south_m + cell_m * np.arange(1, rows))
    east = _overlaps(grid.west_m + grid.cell_m * np.arange(grid.cols + 1), west_m + cell_m * np.arange(1, cols))
    return np.asarray((east @ (north @ value_of_cover.astype(np.float32)[ground.cover]).T).T)


def _overlaps(edges_m: Floats, inner_edges_m: Floats) -> sparse.csr_array:
    """The share of each cell on one axis that each cell of another raster covers. Its outer cells have no end."""
    cuts_m = np.union1d(edges_m, inner_edges_m.clip(edges_m[0], edges_m[-1]))
    cell, other = (
        np.searchsorted(edges_m, cuts_m[:-1], "right") - 1,
        np.searchsorted(inner_edges_m, cuts_m[:-1], "right"),
    )
    shares = np.diff(cuts_m) / (edges_m[1] - edges_m[0])
    return sparse.csr_array((shares, (cell, other)), shape=(len(edges_m) - 1, len(inner_edges_m) + 1))


def contours(probability: Raster, shares: Sequence[float] = CONTOUR_SHARES) -> list[shapely.MultiPolygon]:
    """For each share of all the probability, the ground of highest density that holds it.

    The density is smoothed first, so that a contour is an area that a team can search and not a net of streets.
    A share that the grid does not hold gives an empty shape.
    """
    sharp = probability.values.astype(np.float64)
    held = np.cumsum(np.sort(sharp, axis=None)[::-1])
    shapes = []
    for share in shares:
        if share >= held[-1]:
            shapes.append(shapely.MultiPolygon())
            continue
        density = _blur(sharp, max(0.5, np.sqrt(np.searchsorted(held, share)) / 24))
        order = np.argsort(density, axis=None)[::-1]
        last = min(int(np.searchsorted(np.cumsum(sharp.ravel()[order]), share)), sharp.size - 1)
        shapes.append(_at_least(Raster(probability.grid, density), 0.999 * float(density.ravel()[order[last]])))
    return shapes


def _at_least(raster: Raster, level: float) -> shapely.MultiPolygon:
    """The ground where the raster, taken as linear between cell centres, reaches the level."""
    west, south, east, north = raster.grid.bounds_m
    x_m, y_m = raster.grid.axes_m()
    shape = at_least(np.r_[west, x_m, east], np.r_[south, y_m, north], np.pad(raster.values, 1, "edge"), level)
    return shapely.MultiPolygon(list(shapely.get_parts(shape.simplify(raster.grid.cell_m / 4))))
