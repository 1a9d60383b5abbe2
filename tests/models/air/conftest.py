import numpy as np
import pytest
import shapely

from spana_models.grid import Grid, Raster


@pytest.fixture(scope="session")
def even():
    """Makes a map with the same probability all over a shape."""

    def make(shape, cell_m=20.0, poa=1.0):
        grid = Grid.covering(shape.bounds, cell_m)
        inside = shapely.contains_xy(shape, *grid.centres_m().T).reshape(grid.shape)
        return Raster(grid, poa * inside / inside.sum())

    return make


@pytest.fixture(scope="session")
def hills():
    """A tall peak north-east of the origin, and a lower, wider one to the west."""
    grid = Grid(-1500.0, -1500.0, 25.0, 120, 120)
    x, y = grid.centres_m().T
    values = np.exp(-(np.hypot(x - 600, y - 500) ** 2) / 2e5) + 0.3 * np.exp(-(np.hypot(x + 700, y) ** 2) / 4e5)
    return Raster(grid, 0.9 * values.reshape(grid.shape) / values.sum())
