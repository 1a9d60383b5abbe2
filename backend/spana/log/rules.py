"""What must hold of an incident after every change: its size, its spread and its names."""

from collections import Counter

import numpy as np
import shapely

from spana.log.entries import Body, Clue, NoFlyZone, Sector, Task
from spana.log.state import IncidentState, Record
from spana.server.errors import ConflictError, TooLargeError
from spana_models.consensus import ROW
from spana_models.errors import InputError

REACH_M = 100_000.0
MAX_AREAS = 1000
MAX_TOTAL_VERTICES = 500_000


def check_amount(areas: int, vertices: int) -> None:
    if areas > MAX_AREAS or vertices > MAX_TOTAL_VERTICES:
        raise TooLargeError(
            f"That makes {areas:,} areas with {vertices:,} corners. "
            f"An incident holds up to {MAX_AREAS:,} areas with {MAX_TOTAL_VERTICES:,} corners in all."
        )


def check_rules(state: IncidentState) -> None:
    _check_names(state)
    _check_reach(state)
    _check_bookings(state)


def _check_names(state: IncidentState) -> None:
    names = [sector.body.name for sector in state.all(Sector)]
    uses = Counter(name.casefold() for name in [ROW, *names])
    for name in names:
        if uses[name.casefold()] > 1:
            raise ConflictError(f"The name {name!r} is in use. Every sector needs its own, and ROW is reserved.")


def _check_bookings(state: IncidentState) -> None:
    booked: dict[int, Task] = {}
    for task in state.open_tasks:
        first = booked.setdefault(task.body.resource_id, task.body)
        if first is not task.body:
            raise ConflictError(f"{first.resource.name} is on task {first.number}. Debrief or cancel that first.")


def _check_reach(state: IncidentState) -> None:
    """Refuse a change that leaves anything too far from the last known point to be part of the same search."""
    areas: list[Record[Sector | NoFlyZone]] = [*state.all(Sector), *state.all(NoFlyZone)]
    corners = [shapely.get_coordinates(area.body.geometry.shape()) for area in areas]
    check_amount(len(areas), sum(map(len, corners)))
    clues, tasks = state.all(Clue), state.all(Task)
    placed: list[Record[Body]] = [*areas, *clues, *tasks]
    corners += [np.array([clue.body.lon_lat]) for clue in clues]
    corners += [shapely.get_coordinates(task.body.geometry.shape()) for task in tasks]
    if state.frame_if_placed is None:
        return
    for record, lon_lat in zip(placed, corners, strict=True):
        distance_m = np.hypot(*state.frame.to_metres(lon_lat).T).max()
        if not distance_m <= REACH_M:
            raise InputError(
                f"{record.body.summary()} would be {distance_m / 1000:,.0f} km from the last known point, and the "
                f"limit is {REACH_M / 1000:.0f} km. Check that latitude and longitude are not swapped."
            )
