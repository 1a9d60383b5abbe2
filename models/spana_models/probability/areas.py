"""The part of a probability raster that a plan is limited to."""

import numpy as np
import shapely

from spana_models.arrays import Bools
from spana_models.grid import Grid, Raster
from spana_models.lost_person import contours
from spana_models.probability.hypotheses import cells_in

_SPECK_SHARE = 0.02


def _covered(grid: Grid, ground_m: shapely.Geometry) -> Bools:
    keep = np.zeros(grid.size, np.bool_)
    keep[cells_in(grid, ground_m)] = True
    # A part too small to hold a cell's centre still has the cell under it.
    keep[grid.index(shapely.get_coordinates(shapely.point_on_surface(shapely.get_parts(ground_m))))] = True
    return keep.reshape(grid.shape)


def within(raster: Raster, ground_m: shapely.Geometry) -> Raster:
    return raster.cropped(_covered(raster.grid, ground_m))


def likeliest_ground(raster: Raster, share: float) -> shapely.Geometry:
    """The densest ground that holds about a share of the raster's probability, less specks that repay no journey."""
    parts = shapely.get_parts(contours(raster, [share * float(raster.values.sum())])[0])
    return shapely.MultiPolygon(list(parts[shapely.area(parts) >= _SPECK_SHARE * shapely.area(parts).max(initial=0)]))
