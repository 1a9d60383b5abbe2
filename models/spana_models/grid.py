"""Square cells over the ground, and values on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spana_models.arrays import Bools, Floats, Ints

Bounds = tuple[float, float, float, float]
"""West, south, east and north."""


@dataclass(frozen=True)
class Grid:
    """Square cells in a local metric frame. Row 0 is the southernmost; flat indices run row by row."""

    west_m: float
    south_m: float
    cell_m: float
    rows: int
    cols: int

    @classmethod
    def covering(cls, bounds_m: Bounds, cell_m: float) -> Self:
        """The smallest grid that holds the bounds and has its edges on multiples of the cell size."""
        west, south, east, north = (int(np.floor(edge_m / cell_m)) for edge_m in bounds_m)
        return cls(west * cell_m, south * cell_m, cell_m, north - south + 1, east - west + 1)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.cols

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def cell_area_m2(self) -> float:
        return self.cell_m**2

    @property
    def bounds_m(self) -> Bounds:
        return self.west_m, self.south_m, self.west_m + self.cols * self.cell_m, self.south_m + self.rows * self.cell_m

    def axes_m(self) -> tuple[Floats, Floats]:
        """The x of each column's centre and the y of each row's."""
        return (
            self.west_m + (np.arange(self.cols) + 0.5) * self.cell_m,
            self.south_m + (np.arange(self.rows) + 0.5) * self.cell_m,
        )

    def centres_m(self) -> Floats:
        """Cell centres in flat order, shape (size, 2)."""
        return np.stack(np.meshgrid(*self.axes_m()), axis=-1).reshape(-1, 2)

    def index(self, xy_m: Floats) -> Ints:
        """The flat index of the cell under each point of shape (..., 2), or -1 off the grid."""
        col = np.floor((xy_m[..., 0] - self.west_m) / self.cell_m)
        row = np.floor((xy_m[..., 1] - self.south_m) / self.cell_m)
        inside = (col >= 0) & (col < self.cols) & (row >= 0) & (row < self.rows)
        return np.where(inside, row * self.cols + col, -1).astype(np.int64)

    def histogram(self, xy_m: Floats, weights: Floats) -> Floats:
        """The summed weight in each cell, shape (rows, cols). Points off the grid are left out."""
        totals = np.bincount(self.index(xy_m) + 1, weights, self.size + 1)
        return totals[1:].astype(np.float64).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Raster:
    """One value per cell, shape (rows, cols): a probability per cell, or an elevation in metres (NaN: unknown)."""

    grid: Grid
    values: Floats

    def at(self, xy_m: Floats, outside: float = 0.0) -> Floats:
        """The value of the cell under each point."""
        index = self.grid.index(xy_m)
        return np.where(index >= 0, self.values.ravel()[index], outside)

    def cropped(self, keep: Bools) -> Raster:
        """Zero outside the kept cells, and no larger than holds them."""
        grid, rows, cols = self.grid, np.flatnonzero(keep.any(axis=1)), np.flatnonzero(keep.any(axis=0))
        window = np.s_[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
        values = self.values[window] * keep[window]
        west_m, south_m = grid.west_m + int(cols[0]) * grid.cell_m, grid.south_m + int(rows[0]) * grid.cell_m
        return Raster(Grid(west_m, south_m, grid.cell_m, *values.shape), values)
