"""Where the person may be before any evidence: published distances and, given map data or a time, walkers."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from spana.log.entries import LastKnownPoint, MapFile
from spana.log.state import IncidentState
from spana.situation.memo import Memo
from spana.situation.terrain import LANDSCAPE_RADIUS_M, elevation_of, landscape_of
from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.grid import Bounds, Grid
from spana_models.landscape import Landscape
from spana_models.lost_person import Rings, Simulation, ring_probability, rings, simulate, where_found
from spana_models.walkers import Walkers

WALKERS = 30_000
WALKED_HOURS = 72
"""Nearly everyone has stopped by then. Later, the map is that of where people are found."""
HORIZON_STEP_H = 6
SHOWN_SHARE = 0.75
SHOWN_RADIUS_M = (1000.0, 8000.0)
START_M = (0.0, 0.0)
"""The frame is centred on the last known point."""


@dataclass(frozen=True, eq=False)
class Prior:
    """With no last known point there are no rings, and every cell is as likely as any other."""

    category: str
    terrain: str
    rings: Rings | None = None
    landscape: Landscape | None = None
    simulation: Simulation | None = None
    seen_s: float | None = None
    """When the walkers set out, if the person may still be walking."""

    @property
    def bounds_m(self) -> Bounds:
        radius_m = float(np.clip(self.rings.quantile(SHOWN_SHARE), *SHOWN_RADIUS_M)) if self.rings else 0.0
        return -radius_m, -radius_m, radius_m, radius_m

    def on_clock(self, simulation: Simulation | None) -> Walkers | None:
        """A simulation's walkers, in the incident's time."""
        if simulation is None or self.seen_s is None:
            return None
        return Walkers(simulation.walkers.time_s + self.seen_s, simulation.walkers.xy_m)

    def cells(self, grid: Grid) -> Floats:
        if self.rings is None:
            return np.full(grid.shape, 0.9 / grid.size)
        if self.simulation and self.landscape:
            return where_found(self.simulation, grid).values
        return ring_probability(grid, START_M, self.category, self.terrain).values


def prior_of(db: Session, state: IncidentState, memo: Memo, until_s: float) -> Prior:
    """The prior, with its walkers recorded until at least `until_s`."""
    subject, point = state.subject, state.latest(LastKnownPoint)
    seen_s = point.body.seen_at.timestamp() if point and point.body.seen_at else None
    hours = 0 if seen_s is None else math.ceil(max(until_s - seen_s, 1) / 3600 / HORIZON_STEP_H) * HORIZON_STEP_H
    hours = min(hours, WALKED_HOURS)

    def make() -> Prior:
        if point is None:
            return Prior(subject.category, subject.terrain)
        landscape, simulation, elevation = landscape_of(db, state, memo), None, None
        if landscape or seen_s is not None:
            # Walkers keep their pace on the flat where the elevation files end.
            with suppress(InputError):
                elevation = elevation_of(db, state, (-LANDSCAPE_RADIUS_M,) * 2 + (LANDSCAPE_RADIUS_M,) * 2)
            simulation = simulate(
                landscape, START_M, subject.category, subject.terrain, hours=hours, count=WALKERS, elevation=elevation
            )
        its_rings = rings(subject.category, subject.terrain)
        return Prior(subject.category, subject.terrain, its_rings, landscape, simulation, seen_s)

    files = [file.body.file_id for file in state.all(MapFile) if file.body.role != "tiles"]
    return memo.get("prior", (point and point.body, subject.category, subject.terrain, files, hours), make)
