"""The job that proposes sectors along the lines that searchers can see on the ground."""

from typing import Annotated

import numpy as np
import shapely
from pydantic import Field

from spana.jobs.running import Attempt
from spana.log.state import IncidentState
from spana.sectors.service import add_grounds
from spana.server.fields import Area, Model
from spana.situation.prior import START_M
from spana.situation.replay import replayer_of
from spana.situation.terrain import landscape_of
from spana_models.errors import InputError
from spana_models.landscape import propose_sectors
from spana_models.lost_person import rings
from spana_models.sectors import mend

DEFAULT_SHARE = 0.75
DEFAULT_RADIUS_M = (1000.0, 2500.0)
SMALLEST_SHARE = 0.05
"""Gaps between sectors that are smaller than this share of a sector are left to ROW."""


class ProposalRequest(Model):
    size_km2: Annotated[float, Field(ge=0.02, le=50)] = 1.25
    radius_m: Annotated[float, Field(ge=100, le=15_000)] | None = None
    """Round the last known point. Left out, it is the 75% ring, but from 1 to 2.5 km."""
    area: Area | None = None
    """In place of a radius."""


def _free_ground_m(state: IncidentState, request: ProposalRequest) -> shapely.Geometry:
    ring_m = rings(state.subject.category, state.subject.terrain).quantile(DEFAULT_SHARE)
    disc_m = shapely.Point(START_M).buffer(request.radius_m or float(np.clip(ring_m, *DEFAULT_RADIUS_M)), quad_segs=6)
    wanted_m = mend(state.metres(request.area)) if request.area else disc_m
    parts = shapely.get_parts(wanted_m - shapely.union_all(list(state.ground_m.values())))
    free_m = shapely.union_all(parts[shapely.area(parts) >= SMALLEST_SHARE * request.size_km2 * 1e6])
    if free_m.is_empty:
        raise InputError("That ground already has sectors, or is far smaller than one. Give a larger radius.")
    return free_m


def make_sectors(attempt: Attempt) -> None:
    request = ProposalRequest.model_validate(attempt.job.request)
    attempt.report(0, "Reading the map")
    with attempt.runtime.transaction() as db:
        state = IncidentState.load(db, attempt.job.incident_id)
        frame, landscape = state.frame, landscape_of(db, state, replayer_of(state.incident_id).memo)
    grounds_m = propose_sectors(landscape, _free_ground_m(state, request), request.size_km2 * 1e6, attempt.report)
    # Letters run from north to south and west to east, as a map is read.
    band_m = 1000 * request.size_km2**0.5
    grounds_m.sort(key=lambda ground_m: (-round(ground_m.centroid.y / band_m), ground_m.centroid.x))
    with attempt.finishing(message=f"Added {len(grounds_m)} sectors") as log:
        if log.state.frame != frame:
            raise InputError("The last known point moved meanwhile. Propose sectors again.")
        add_grounds(log, frame, grounds_m)
