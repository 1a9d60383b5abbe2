"""What air and street planning share."""

from collections.abc import Sequence

import numpy as np
import shapely

from spana.jobs.running import Attempt
from spana.log.entries import LastKnownPoint, Sector
from spana.log.state import IncidentState
from spana.server.fields import Place
from spana.situation.current import current_map
from spana_models.errors import InputError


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
