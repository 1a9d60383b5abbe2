"""Everywhere the person may be, and the grid that holds it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike

from spana_models.arrays import Bools, Floats, Ints
from spana_models.grid import Bounds, Grid
from spana_models.walkers import Walkers

MAX_CELLS = 200_000
CELL_SIZES_M = (10.0, 20.0, 25.0, 40.0, 50.0, 62.5, 100.0, 125.0, 200.0, 250.0, 500.0, 1000.0)
MARGIN_M = 1000.0


def grid_holding(bounds_m: Iterable[Bounds]) -> Grid:
    """The finest grid that holds all the boxes with a margin. Its edges are whole kilometres, so it seldom changes."""
    boxes = np.array(list(bounds_m))
    west, south = (np.floor(boxes[:, :2].min(axis=0) / MARGIN_M) - 1) * MARGIN_M
    east, north = (np.ceil(boxes[:, 2:].max(axis=0) / MARGIN_M) + 1) * MARGIN_M
    cell_m = next(size for size in CELL_SIZES_M if (east - west) * (north - south) / size**2 <= MAX_CELLS)
    return Grid(float(west), float(south), cell_m, round((north - south) / cell_m), round((east - west) / cell_m))


def cells_in(grid: Grid, ground_m: shapely.Geometry) -> Ints:
    """The cells whose centres lie in an area."""
    if ground_m.is_empty:
        return np.zeros(0, np.int64)
    (x_m, y_m), (west, south, east, north) = grid.axes_m(), ground_m.bounds
    cols, rows = np.flatnonzero((x_m >= west) & (x_m <= east)), np.flatnonzero((y_m >= south) & (y_m <= north))
    shapely.prepare(ground_m)
    return np.asarray((rows[:, None] * grid.cols + cols)[_holds(ground_m, x_m[cols], y_m[rows, None])])


def _holds(grounds_m: ArrayLike, x_m: Floats, y_m: Floats) -> Bools:
    """The nudge gives a centre that lies on a shared border to exactly one side."""
    return np.asarray(shapely.contains_xy(grounds_m, x_m + 1.3e-3, y_m + 0.7e-3))


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """First the *places* where the person may rest, then the walkers.

    The places are the grid's cells, then a spot for each area too small to hold a cell's centre, and last the
    remainder off the map. A walker is at any time in the place under it.
    """

    grid: Grid
    spots_m: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    spot_areas_m2: Floats = field(default_factory=lambda: np.zeros(0))
    walkers: Walkers | None = None

    @classmethod
    def for_areas(cls, grid: Grid, grounds_m: Iterable[shapely.Geometry], walkers: Walkers | None = None) -> Self:
        """Hypotheses in which each of these areas has at least one place."""
        grounds = np.array([ground for ground in grounds_m if not ground.is_empty], dtype=object)
        # Nearly every area holds the centre of the cell under its own middle, which is quick to see.
        under = grid.index(shapely.get_coordinates(shapely.centroid(grounds)))
        x_m, y_m = grid.axes_m()
        holds = _holds(grounds, x_m[under % grid.cols], y_m[under // grid.cols])
        small = [ground for ground in grounds[~holds] if not len(cells_in(grid, ground))]
        spots_m = shapely.get_coordinates(shapely.point_on_surface(small)) if small else np.zeros((0, 2))
        first = np.unique(spots_m.round(1), axis=0, return_index=True)[1]
        return cls(grid, spots_m[first], np.array([small[index].area for index in first]), walkers)

    @property
    def off_map(self) -> int:
        """The index of the remainder off the map."""
        return self.grid.size + len(self.spots_m)

    @property
    def places(self) -> int:
        return self.off_map + 1

    @property
    def count(self) -> int:
        return self.places + (self.walkers.count if self.walkers else 0)

    @cached_property
    def resting_m(self) -> Floats:
        """Where the places on the map are, shape (off_map, 2)."""
        return np.vstack([self.grid.centres_m(), self.spots_m])

    def walkers_m(self, time_s: float) -> Floats:
        return self.walkers.at(time_s) if self.walkers else np.zeros((0, 2))

    def place_at(self, time_s: float) -> Ints:
        """The place that each hypothesis is in. The array is shared, and must not be changed."""
        return self._place_at(time_s)

    @cached_property
    def _place_at(self) -> Callable[[float], Ints]:
        grid, walkers, off_map = self.grid, self.walkers, self.off_map

        @lru_cache(maxsize=4)
        def place_at(time_s: float) -> Ints:
            cells = grid.index(walkers.at(time_s)) if walkers else np.zeros(0, np.int64)
            return np.concatenate([np.arange(off_map + 1), np.where(cells < 0, off_map, cells)])

        return place_at

    def places_in(self, ground_m: shapely.Geometry) -> Ints:
        spots = np.flatnonzero(shapely.contains_xy(ground_m, *self.spots_m.T))
        return np.concatenate([cells_in(self.grid, ground_m), self.grid.size + spots])

    def area_of_place(self, grounds_m: Iterable[shapely.Geometry]) -> Ints:
        """For each place, which of these disjoint areas holds it. ROW is the number after the last."""
        inside = [self.places_in(ground_m) for ground_m in grounds_m]
        area = np.full(self.places, len(inside))
        for number, places in enumerate(inside):
            area[places] = number
        return area
