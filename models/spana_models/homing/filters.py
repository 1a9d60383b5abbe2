"""The point mass filter and the particle filter for a transmitter at rest (thesis sections 2.2 and 3.4.1).

Both are weighted points, stored cell by cell. They differ in where the points start and in resampling.
"""

from functools import lru_cache

import numpy as np

from spana_models.arrays import Bools, Floats, Ints
from spana_models.grid import Grid
from spana_models.homing.channel import NOISE_DB, f32, fast_decay, fast_expected_dbm
from spana_models.homing.resampling import Resampler, stratified
from spana_models.jit import kernel_with

# A weight below this is dropped for good. With 90,000 points that loses the truth in under one run in 100,000.
_DEAD_WEIGHT = 1e-10


class Belief:
    """Where the transmitter may be: weighted points on a grid of cells."""

    def __init__(self, grid: Grid, x_m: Floats, y_m: Floats, prior: Floats | None) -> None:
        """Take equally many points for each cell, in `_cell_order`. `prior` has a value per cell; None is uniform."""
        self.grid = grid
        self._order = _cell_order(grid.shape)
        self._mass = np.ones(grid.size) if prior is None else prior.ravel()[self._order].astype(np.float64)
        self._mass /= self._mass.sum()
        per_cell = len(x_m) // grid.size
        self._starts: Ints = np.arange(grid.size + 1) * per_cell
        self.x_m, self.y_m = x_m, y_m
        self.weights = np.repeat((self._mass / per_cell).astype(f32), per_cell)

    def update(self, x_m: float, y_m: float, rss_dbm: float, height_m: float = 0.0) -> None:
        """Weigh the points by one reading (equation 2.9)."""
        total = _weigh(self.x_m, self.y_m, self.weights, f32(x_m), f32(y_m), f32(height_m), f32(rss_dbm))
        alive = _normalise(self.weights, total)
        if alive < 0.7 * len(self.weights):
            self._keep(self.weights > 0)
        _sum_cells(self.weights, self._starts, self._mass)

    def cell_probabilities(self) -> Floats:
        """The thesis's belief state, shape (rows, cols)."""
        probabilities = np.empty(self.grid.size)
        probabilities[self._order] = self._mass
        return probabilities.reshape(self.grid.shape)

    def mean_m(self) -> Floats:
        """The thesis's estimate (equation 2.8b)."""
        return np.array([self.weights @ self.x_m, self.weights @ self.y_m]) / float(self.weights.sum())

    def sample_m(self, count: int) -> Floats:
        """Equally likely positions spread evenly through the belief, with no chance involved. Shape (2, count)."""
        return _sample(self.x_m, self.y_m, self.weights, self._starts, self._mass, count)

    def _keep(self, kept: Bools) -> Ints:
        index = np.flatnonzero(kept)
        self.x_m, self.y_m, self.weights = self.x_m[index], self.y_m[index], self.weights[index]
        self._starts = np.searchsorted(index, self._starts)
        return index


class PointMassFilter(Belief):
    """A fixed lattice of points: by default 10 by 10 in each cell, which is the thesis's one per square metre."""

    def __init__(self, grid: Grid, prior: Floats | None = None, *, points_per_side: int = 10) -> None:
        super().__init__(grid, *_lattice_m(grid, points_per_side), prior)


class ParticleFilter(Belief):
    """Random points, resampled when the effective number falls under half of their number (algorithm 1).

    The transmitter rests, so copies of a particle never part. They are stored once, with a count.
    """

    def __init__(
        self,
        grid: Grid,
        prior: Floats | None = None,
        *,
        rng: np.random.Generator,
        resampler: Resampler = stratified,
        particles_per_cell: int = 100,
    ) -> None:
        offsets = rng.random((2, grid.size, particles_per_cell), dtype=f32)
        super().__init__(grid, *_place_in_cells_m(grid, offsets), prior)
        self._rng, self._resampler = rng, resampler
        self.particles = len(self.weights)
        self._copies = np.ones(self.particles, f32)

    def update(self, x_m: float, y_m: float, rss_dbm: float, height_m: float = 0.0) -> None:
        super().update(x_m, y_m, rss_dbm, height_m)
        if self.effective_particles() < self.particles / 2:
            self._resample()

    def effective_particles(self) -> float:
        return 1 / _sum_of_squared_weights(self.weights, self._copies)

    def _resample(self) -> None:
        weights = self.weights.astype(np.float64)
        self._copies = self._resampler(weights / weights.sum(), self.particles, self._rng).astype(f32)
        self.weights = self._copies / f32(self.particles)
        self._keep(self._copies > 0)
        _sum_cells(self.weights, self._starts, self._mass)

    def _keep(self, kept: Bools) -> Ints:
        index = super()._keep(kept)
        self._copies = self._copies[index]
        return index


@lru_cache(maxsize=4)
def _cell_order(shape: tuple[int, int]) -> Ints:
    """Flat cell indices along a Z-order curve, so that even steps through the weights spread evenly on the ground."""
    row, col = np.indices(shape).reshape(2, -1)
    bits = np.arange(max(shape).bit_length())[:, None]
    return np.argsort((((row >> bits & 1) * 2 + (col >> bits & 1)) << 2 * bits).sum(axis=0))


def _place_in_cells_m(grid: Grid, offsets: Floats) -> tuple[Floats, Floats]:
    """The x and y of points whose offsets from their cell's corner, in cells, broadcast to (2, cells, points)."""
    corners_m = grid.centres_m()[_cell_order(grid.shape)].T - grid.cell_m / 2
    x_m, y_m = (corners_m.astype(f32)[:, :, None] + offsets * f32(grid.cell_m)).reshape(2, -1)
    return x_m, y_m


@lru_cache(maxsize=4)
def _lattice_m(grid: Grid, points_per_side: int) -> tuple[Floats, Floats]:
    steps = np.indices((points_per_side, points_per_side), dtype=f32).reshape(2, 1, -1)
    return _place_in_cells_m(grid, (steps + f32(0.5)) / f32(points_per_side))


@kernel_with(fastmath=True)
def _weigh(
    x_m: Floats, y_m: Floats, weights: Floats, at_x_m: f32, at_y_m: f32, height_m: f32, rss_dbm: f32
) -> np.float32:
    total = f32(0)
    for i in range(len(weights)):
        east_m, north_m = x_m[i] - at_x_m, y_m[i] - at_y_m
        surprise_db = rss_dbm - fast_expected_dbm(east_m * east_m + north_m * north_m + height_m * height_m)
        weights[i] *= fast_decay(surprise_db * surprise_db * f32(0.5 / NOISE_DB**2))
        total += weights[i]
    return total


@kernel_with(fastmath=True)
def _normalise(weights: Floats, total: f32) -> int:
    """Scale the weights to sum to 1 and zero the dead ones. Return how many live."""
    scale, alive = f32(1) / total, f32(0)
    for i in range(len(weights)):
        weight = weights[i] * scale
        lives = f32(1) if weight > f32(_DEAD_WEIGHT) else f32(0)
        weights[i] = weight * lives
        alive += lives
    return int(alive)


@kernel_with(fastmath=True)
def _sum_cells(weights: Floats, starts: Ints, mass: Floats) -> None:
    for cell in range(len(mass)):
        total = f32(0)
        # Unsigned indices need no check for wrapping round, which would stop the loop being vectorised.
        for i in range(np.uint64(starts[cell]), np.uint64(starts[cell + 1])):
            total += weights[i]
        mass[cell] = total


@kernel_with(fastmath=True)
def _sum_of_squared_weights(weights: Floats, copies: Floats) -> float:
    total = f32(0)
    for i in range(len(weights)):
        total += weights[i] * weights[i] / copies[i]
    return float(total)


@kernel_with(fastmath=True)
def _sample(x_m: Floats, y_m: Floats, weights: Floats, starts: Ints, mass: Floats, count: int) -> Floats:
    samples_m = np.empty((2, count), f32)
    step = mass.sum() / count
    cell, before_cell = 0, 0.0
    i, before_point = 0, 0.0
    for k in range(count):
        # Golden-ratio offsets within the slices keep the samples from lining up with the lattice.
        wanted = (k + (0.5 + 0.6180339887 * k) % 1) * step
        while before_cell + mass[cell] <= wanted and cell < len(mass) - 1:
            before_cell += mass[cell]
            cell += 1
            i, before_point = starts[cell], before_cell
        while before_point + weights[i] <= wanted and i < starts[cell + 1] - 1:
            before_point += weights[i]
            i += 1
        samples_m[0, k], samples_m[1, k] = x_m[i], y_m[i]
    return samples_m
