"""The distribution of the distance from the last known point to the find, and the map that it gives alone."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.special import expit, logit

from spana_models.arrays import Floats
from spana_models.grid import Grid, Raster
from spana_models.lost_person.categories import USUAL_TERRAIN, CategoryTable, Quantiles, default_table

RING_SHARES = (0.25, 0.5, 0.75, 0.95)
_EXACT_CELLS = 16
"""Cells this close to the start are integrated; farther out the density at the centre is within 0.1%."""
_STEPS_PER_SIDE = 32
_STEEPEST_TAIL = 4.0


@dataclass(frozen=True)
class Rings:
    """A smooth distribution through the quantiles. `note` tells the user of any stand-in figures.

    The log odds of the share are a monotone cubic in log distance, and straight beyond the quantiles, so that both
    ends are power laws: the density peaks at the start and is nowhere zero.
    """

    quantiles_m: Quantiles
    note: str = ""

    @cached_property
    def _log_odds(self) -> PchipInterpolator:
        x, y = np.log(self.quantiles_m), logit(RING_SHARES)
        slopes = np.diff(y) / np.diff(x)
        # A power above 2 would leave a hole at the start.
        inner, outer = np.clip(slopes[0], 1, 2), np.clip(slopes[-1], 1, _STEEPEST_TAIL)
        before, after = np.array([-40, -2, -1]), np.array([1, 2, 40])
        return PchipInterpolator(
            np.concatenate([x[0] + before, x, x[-1] + after]),
            np.concatenate([y[0] + inner * before, y, y[-1] + outer * after]),
        )

    def cdf(self, distance_m: ArrayLike) -> Floats:
        """The share found within each distance."""
        return np.asarray(expit(self._log_odds(np.log(np.maximum(distance_m, 1e-9)))))

    def quantile(self, share: ArrayLike) -> Floats:
        """The distance in metres within which each share is found."""
        log_m = np.linspace(-5, 16, 4000)
        return np.asarray(np.exp(np.interp(logit(share), self._log_odds(log_m), log_m)))

    def density_per_m2(self, distance_m: Floats) -> Floats:
        log_m = np.log(np.maximum(distance_m, 1e-3))
        log_odds = self._log_odds(log_m)
        per_log_m = expit(log_odds) * expit(-log_odds) * self._log_odds(log_m, 1)
        return np.asarray(per_log_m / (2 * np.pi * np.exp(2 * log_m)))

    def probability(self, grid: Grid, start_m: ArrayLike) -> Raster:
        """The probability of each cell. What is missing from 1 lies off the grid."""
        x_m, y_m = (axis_m - origin_m for axis_m, origin_m in zip(grid.axes_m(), np.asarray(start_m), strict=True))
        values = self.density_per_m2(np.hypot(x_m, y_m[:, None])) * grid.cell_area_m2
        near_x, near_y = (np.abs(axis_m) < _EXACT_CELLS * grid.cell_m for axis_m in (x_m, y_m))
        values[np.ix_(near_y, near_x)] = self._integrate(x_m[near_x] + 1j * y_m[near_y, None], grid.cell_m)
        return Raster(grid, values)

    def _integrate(self, centres_m: np.ndarray, cell_m: float) -> Floats:
        """By Green's theorem a cell's mass is the integral of cdf(r) d(angle) / 2 pi round its edge."""
        corners = pairwise([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
        outline = np.concatenate([np.linspace(a, b, _STEPS_PER_SIDE, endpoint=False) for a, b in corners])
        here_m = centres_m[..., None] + outline * cell_m / 2
        next_m = np.roll(here_m, -1, axis=-1)
        product = here_m.conj() * next_m
        turned = np.angle(product)
        # Each step counts as the slice of a disc that has its angle and its area.
        radius_m = np.sqrt(np.abs(product.imag) / np.maximum(np.abs(turned), 1e-12))
        return np.asarray((self.cdf(radius_m) * turned).sum(axis=-1) / (2 * np.pi))


def rings(category: str, terrain: str, table: CategoryTable | None = None) -> Rings:
    """The distances for a category. A terrain with no figures takes those of flat, temperate ground."""
    table = table or default_table()
    row, terrain = table.category(category), table.terrain(terrain)
    if terrain in row.quantiles_m:
        return Rings(row.quantiles_m[terrain], "" if row in table.rows else "These are the medians of all categories.")
    stand_in = USUAL_TERRAIN if USUAL_TERRAIN in row.quantiles_m else next(iter(row.quantiles_m))
    return Rings(row.quantiles_m[stand_in], f"There are no {terrain} figures for {row.name}; these are {stand_in}.")


def ring_probability(
    grid: Grid, start_m: ArrayLike, category: str, terrain: str, table: CategoryTable | None = None
) -> Raster:
    """Where the person is found, by distance alone. What is missing from 1 lies off the grid."""
    return rings(category, terrain, table).probability(grid, start_m)
