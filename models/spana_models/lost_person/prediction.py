"""From a last known point and a category to a probability map, in one call."""

from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.landscape import Landscape
from spana_models.lost_person.categories import FARTHEST_M, CategoryTable
from spana_models.lost_person.distances import Rings, rings
from spana_models.lost_person.found import where_found
from spana_models.lost_person.simulation import simulate
from spana_models.lost_person.survey import SURVEY_RADIUS_M
from spana_models.progress import Progress, unwatched

SURVEY_BOUNDS_M = (-SURVEY_RADIUS_M, -SURVEY_RADIUS_M, SURVEY_RADIUS_M, SURVEY_RADIUS_M)
"""The square round the start in which walkers heed the map and its slopes."""
MAX_CELLS_ACROSS = 4000
_USUAL_CELLS_ACROSS = 1200
_USUAL_FINEST_CELL_M = 10


def prediction_grid(
    its_rings: Rings, start_m: ArrayLike, *, radius_m: float | None = None, cell_m: float | None = None
) -> Grid:
    """A square with the start at the centre of its middle cell. By default it holds the 95% ring."""
    radius_m = min(1.05 * its_rings.quantiles_m[-1], FARTHEST_M) if radius_m is None else radius_m
    if not 0 < radius_m <= FARTHEST_M:
        raise InputError(f"The radius must be above 0 and at most {FARTHEST_M / 1000:g} km.")
    cell_m = max(_USUAL_FINEST_CELL_M, ceil(2 * radius_m / _USUAL_CELLS_ACROSS)) if cell_m is None else cell_m
    finest_m = max(1, ceil(2 * radius_m / MAX_CELLS_ACROSS))
    if not finest_m <= cell_m <= FARTHEST_M:
        raise InputError(f"For a radius of {radius_m / 1000:g} km, cells must be {finest_m} m to 150 km across.")
    across = 2 * ceil(radius_m / cell_m) + 1
    west_m, south_m = (np.asarray(start_m) - across * cell_m / 2).tolist()
    return Grid(west_m, south_m, cell_m, across, across)


def predict(
    landscape: Landscape | None,
    start_m: ArrayLike,
    category: str,
    terrain: str,
    grid: Grid,
    *,
    hours: float | None = None,
    count: int = 100_000,
    seed: int = 0,
    elevation: Raster | None = None,
    heading_deg: float | None = None,
    table: CategoryTable | None = None,
    progress: Progress = unwatched,
) -> Raster:
    """Where the person is found or, given `hours`, where they are that long after they were last seen.

    With nothing to go on but the category, that is the rings.
    """
    if all(known is None for known in (landscape, hours, elevation, heading_deg)):
        return rings(category, terrain, table).probability(grid, start_m)
    simulation = simulate(
        landscape,
        start_m,
        category,
        terrain,
        hours=hours or 0,
        count=count,
        seed=seed,
        elevation=elevation,
        heading_deg=heading_deg,
        table=table,
        progress=progress,
    )
    return where_found(simulation, grid, None if hours is None else 3600 * hours)
