"""Generated maps for `benchmarks.air`, centred on the origin."""

import numpy as np
import shapely
from scipy import ndimage

from benchmarks.mdp import THESIS_AREA_M2
from spana_models.air.problem import Point
from spana_models.arrays import Floats
from spana_models.grid import Grid, Raster

SECTORS = 10
LANDSCAPE_RADIUS_M = 1800.0
_LAND_CELL_M = 30.0


def _smooth_noise(rng: np.random.Generator, grid: Grid, scale_m: float) -> Floats:
    noise = ndimage.gaussian_filter(rng.normal(size=grid.shape), scale_m / grid.cell_m, mode="wrap")
    return np.asarray(noise.ravel() / noise.std())


def rated_sectors(seed: int, area_m2: float = THESIS_AREA_M2) -> tuple[Raster, Point]:
    """Ten unequal sectors in a ragged outline, rated 1 to 9 with one place favoured, and a launch point among them."""
    rng, side_m = np.random.default_rng(seed), float(np.sqrt(area_m2))
    grid = Grid.covering((-side_m, -side_m, side_m, side_m), 20.0)
    xy_m = grid.centres_m()
    rim = np.hypot(*xy_m.T) / side_m + 0.06 * _smooth_noise(rng, grid, side_m / 8)
    inside = np.argsort(rim)[: round(area_m2 / grid.cell_area_m2)]
    ground = xy_m[inside] @ np.array([1, 1j])
    favoured, launch, *middles = rng.choice(ground, SECTORS + 2, replace=False)
    for _ in range(3):
        sector = np.abs(ground[:, None] - middles).argmin(axis=1)
        middles = [ground[sector == number].mean() for number in range(SECTORS)]
    ratings = np.clip(np.round(9 - 9 * np.abs(favoured - np.array(middles)) / side_m + rng.normal(size=SECTORS)), 1, 9)
    values = np.zeros(grid.size)
    values[inside] = (ratings / ratings.sum() / np.bincount(sector))[sector]
    return Raster(grid, values.reshape(grid.shape)), (launch.real, launch.imag)


def landscape(seed: int) -> Raster:
    """A log-normal distance from the last known point, weighted by woods, fields, lakes and paths."""
    rng, reach_m = np.random.default_rng(seed), LANDSCAPE_RADIUS_M
    grid = Grid.covering((-reach_m, -reach_m, reach_m, reach_m), _LAND_CELL_M)
    xy_m = grid.centres_m()
    cover = _smooth_noise(rng, grid, rng.uniform(100, 500)) + 0.2 * _smooth_noise(rng, grid, 40)
    weights = np.where(cover > rng.uniform(-1, 0.5), 1.0, rng.uniform(0.1, 0.7))
    weights[_smooth_noise(rng, grid, rng.uniform(40, 200)) > rng.uniform(0.8, 2.5)] = 0
    for _ in range(rng.integers(2, 14)):
        bearings = rng.uniform(0, 2 * np.pi) + rng.normal(0, 0.3, rng.integers(4, 20)).cumsum()
        steps_m = 150 * np.column_stack([np.cos(bearings), np.sin(bearings)])
        path = shapely.LineString(rng.uniform(-0.7 * reach_m, 0.7 * reach_m, 2) + steps_m.cumsum(axis=0))
        weights[shapely.contains_xy(path.buffer(0.6 * _LAND_CELL_M), *xy_m.T)] = rng.uniform(1, 2)
    away_m = np.hypot(*xy_m.T)
    values = weights * (away_m < reach_m) * np.exp(-(np.log(away_m / 1500) ** 2) / 2 / 1.2**2) / away_m
    return Raster(grid, values.reshape(grid.shape) / values.sum())
