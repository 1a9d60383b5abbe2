"""What air and street planning share: the map that they plan on."""

from collections.abc import Sequence

import numpy as np
import shapely
from sqlalchemy.orm import Session

from spana.jobs.running import Attempt
from spana.log.entries import LastKnownPoint, Sector
from spana.log.state import IncidentState
from spana.server.fields import Place
from spana.server.tables import Incident
from spana.situation.replay import Replayed, replayer_of
from spana_models.errors import InputError


def current_map(db: Session, attempt: Attempt, ahead_s: float = 0.0) -> tuple[Replayed, float]:
    """The incident's map with walkers recorded `ahead_s` into the future, and the time now."""
    attempt.report(0, "Reading the map")
    incident, replayer = db.get_one(Incident, attempt.job.incident_id), replayer_of(attempt.job.incident_id)
    now_s = incident.now
    return replayer.replay(db, IncidentState.load(db, incident.id, incident.revision), now_s + ahead_s), now_s


def prepare_planning(attempt: Attempt) -> None:
    """Leaves the map among this worker's checkpoints, where the next plan finds it."""
    with attempt.runtime.transaction() as db:
        current_map(db, attempt)
    attempt.finish({})


def start_m(state: IncidentState, place: Place | None) -> tuple[float, float]:
    point = state.latest(LastKnownPoint)
    start = place or (point.body if point else None)
    if start is None:
        raise InputError("There is nowhere to start from. Place the last known point, or give a starting point.")
    x_m, y_m = state.frame.to_metres(start.lon_lat).tolist()
    return x_m, y_m


def chosen_ground_m(state: IncidentState, sector_ids: Sequence[int]) -> shapely.Geometry:
    ground_m = shapely.union_all([state.ground_m[state.find(Sector, sector_id).id] for sector_id in sector_ids])
    if ground_m.is_empty:
        raise InputError("The chosen sectors lie wholly inside others, so they have no ground to search.")
    return ground_m


def rounded(values: object, decimals: int) -> list[float]:
    numbers: list[float] = np.round(np.asarray(values, dtype=np.float64), decimals).tolist()
    return numbers
