"""A density over the ground, known at the nodes of a mesh that is fine where it matters."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import shapely

from spana_models.arrays import Floats, Ints
from spana_models.grid import Grid, Raster
from spana_models.outlines import at_least

FAINTEST = 1e-30
WITHIN_CELL = np.array([-0.4, -0.2, 0, 0.2, 0.4])


def mesh_points(x_m: Floats, y_m: Floats) -> Floats:
    """The nodes of a mesh, row by row from the south, shape (nodes, 2)."""
    points = np.empty((len(y_m), len(x_m), 2))
    points[..., 0], points[..., 1] = x_m, y_m[:, None]
    return points.reshape(-1, 2)


def node_areas_m2(x_m: Floats, y_m: Floats) -> Floats:
    width_m, height_m = (np.convolve(nodes_m[1:] - nodes_m[:-1], (0.5, 0.5)) for nodes_m in (x_m, y_m))
    return height_m[:, None] * width_m


@cache
def _halving(nodes: int) -> Floats:
    """The matrix that puts a cubic's value midway between each pair of nodes, shape (2 · nodes − 1, nodes)."""
    matrix = np.repeat(np.eye(nodes), 2, axis=0)[:-1]
    matrix[1::2] = (matrix[:-1:2] + matrix[2::2]) / 2
    for gap in range(1, nodes - 2):
        matrix[2 * gap + 1, gap - 1 : gap + 3] = np.array([-1, 9, 9, -1]) / 16
    return matrix


def _interpolation(nodes_m: Floats, at_m: Floats) -> tuple[Ints, Floats]:
    """The node before each position, and the share of the way to the next."""
    place = np.interp(at_m, nodes_m, np.arange(len(nodes_m)))
    before = np.minimum(place.astype(np.int64), len(nodes_m) - 2)
    return before, place - before


@dataclass(frozen=True, eq=False)
class Surface:
    """Probability per square metre, shape (rows, cols), at rising `y_m` and `x_m`. It is zero outside them."""

    x_m: Floats
    y_m: Floats
    density: Floats

    @classmethod
    def normalised(cls, x_m: Floats, y_m: Floats, weights: Floats) -> Self:
        """Scale values that are proportional to the density, one per node."""
        weights = np.maximum(weights.reshape(len(y_m), len(x_m)) / max(float(weights.max()), 1e-300), FAINTEST)
        return cls(x_m, y_m, weights / np.sum(weights * node_areas_m2(x_m, y_m)))

    @classmethod
    def smoothed(cls, x_m: Floats, y_m: Floats, weights: Floats) -> Self:
        """Like `normalised`, on a mesh twice as fine. A likelihood's logarithm is smooth, so few nodes will do."""
        across, along = _halving(len(x_m)), _halving(len(y_m))
        log = np.log(weights.reshape(len(y_m), len(x_m)) / weights.max() + 1e-15)
        return cls.normalised(across @ x_m, along @ y_m, np.exp(along @ log @ across.T))

    @classmethod
    def of_raster(cls, raster: Raster) -> Self:
        return cls.normalised(*raster.grid.axes_m(), raster.values.astype(np.float64))

    @property
    def middle_m(self) -> Floats:
        return np.array([self.x_m[len(self.x_m) // 2], self.y_m[len(self.y_m) // 2]])

    @cached_property
    def points_m(self) -> Floats:
        return mesh_points(self.x_m, self.y_m)

    @cached_property
    def mass(self) -> Floats:
        """The probability that each node stands for, shape (rows, cols)."""
        return self.density * node_areas_m2(self.x_m, self.y_m)

    def at(self, xy_m: Floats) -> Floats:
        """The density at points of shape (k, 2), interpolated in its logarithm."""
        x_m, y_m = xy_m.T
        (col, east), (row, north) = _interpolation(self.x_m, x_m), _interpolation(self.y_m, y_m)
        log = np.log(self.density)
        southern, northern = ((1 - east) * log[at, col] + east * log[at, col + 1] for at in (row, row + 1))
        inside = (x_m >= self.x_m[0]) & (x_m <= self.x_m[-1]) & (y_m >= self.y_m[0]) & (y_m <= self.y_m[-1])
        return np.where(inside, np.exp((1 - north) * southern + north * northern), 0.0)

    def cell_means(self, grid: Grid) -> Floats:
        """The mean density in each cell, shape (rows, cols). It is `at` on a lattice, taken one axis at a time."""
        log, spans = np.log(self.density), []
        for nodes_m, centres_m in zip((self.x_m, self.y_m), grid.axes_m(), strict=True):
            spans.append(slice(*np.searchsorted(centres_m, nodes_m[[0, -1]] + np.array([-0.5, 0.5]) * grid.cell_m)))
            at_m = (centres_m[spans[-1], None] + WITHIN_CELL * grid.cell_m).ravel()
            before, share = _interpolation(nodes_m, at_m)
            log = ((1 - share) * log[:, before] + share * log[:, before + 1]).T
            log[(at_m < nodes_m[0]) | (at_m > nodes_m[-1])] = -1e6
        means, (cols, rows) = np.zeros(grid.shape), spans
        samples = np.exp(log.astype(np.float32)).reshape(len(means[rows]), len(WITHIN_CELL), log.shape[1]).mean(axis=1)
        means[rows, cols] = sum(samples[:, step :: len(WITHIN_CELL)] for step in range(len(WITHIN_CELL)))
        return means / len(WITHIN_CELL)

    def median_m(self) -> Floats:
        """The point with the least expected distance to the phone, by Weiszfeld's iteration."""
        mass = self.mass.ravel()
        centre_m = mass @ self.points_m
        softening_m2 = 0.1 * node_areas_m2(self.x_m, self.y_m).ravel()
        for _ in range(8):
            squares_m2 = (self.x_m - centre_m[0]) ** 2 + (self.y_m[:, None] - centre_m[1]) ** 2
            pull = mass / np.sqrt(squares_m2.ravel() + softening_m2)
            centre_m = pull @ self.points_m / pull.sum()
        return np.asarray(centre_m)

    def region(self, share: float) -> shapely.Geometry:
        """The smallest ground that holds a share of the probability."""
        order = np.argsort(self.density, axis=None)[::-1]
        mass = self.mass.ravel()[order]
        log = np.log(self.density)
        level = np.interp(share, np.cumsum(mass) - mass / 2, log.ravel()[order]) - 1e-6
        ground = at_least(self.x_m, self.y_m, log, float(level))
        return ground.geoms[0] if len(ground.geoms) == 1 else ground
