"""From a path for each slot to a scored and checked plan."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spana_models.air import paths
from spana_models.air.bound import pos_bound
from spana_models.air.feasibility import violations
from spana_models.air.fleet import Fleet, hidden_by
from spana_models.air.flight import Flight, Slot
from spana_models.air.plan import AirPlan, PosCurve, Sortie
from spana_models.air.problem import FULL_COVERAGE, MAX_SORTIES
from spana_models.air.scoring import Score, Track, score_tracks
from spana_models.arrays import Floats
from spana_models.grid import Raster

Searches = list[Floats]
"""A path for each slot of a fleet, from its start and without the way home. A single point means no search."""

_CURVE_POINTS = 200


@dataclass(frozen=True, eq=False)
class Scheduled:
    slot: Slot
    flight: Flight
    takeoff_s: float
    track: Track


def schedule(fleet: Fleet, searches: Searches) -> list[Scheduled]:
    """The flights in order of take-off. Each drone takes off again as soon as its battery is changed."""
    ready_s, flown_m = np.zeros((2, len(fleet.problem.drones)))
    flights = []
    for slot, search_m in zip(fleet.slots, searches, strict=True):
        if len(search_m) > 1 or slot.in_flight:
            flight, takeoff_s = slot.fly(slot.closed(search_m)), float(ready_s[slot.index])
            track = Track(flight.waypoints_m, takeoff_s + flight.times_s, slot.sensor, flown_m[slot.index])
            flights.append(Scheduled(slot, flight, takeoff_s, track))
            ready_s[slot.index] += flight.duration_s + slot.drone.battery_change_s
            flown_m[slot.index] += paths.length_m(flight.waypoints_m)
    return sorted(flights, key=lambda scheduled: scheduled.takeoff_s)


def score(fleet: Fleet, flights: list[Scheduled]) -> Score:
    """Score each layer of the probability against the flights that can find it, and put the finds in order of time."""
    steps, missed = [np.empty((4, 0))], fleet.probability.values.copy()
    for part, slots in fleet.layers:
        finders = np.flatnonzero([scheduled.slot in slots for scheduled in flights])
        if len(finders):
            each = score_tracks(part, [flights[number].track for number in finders])
            steps.append(np.array([finders[each.track], each.found, each.time_s, each.flown_m]))
            missed = missed - part.values + each.missed.values
    joined = np.hstack(steps)
    track, found, time_s, flown_m = joined[:, np.argsort(joined[2], kind="stable")]
    return Score(track.astype(int), found, time_s, flown_m, Raster(fleet.probability.grid, missed.clip(min=0)))


def assemble(fleet: Fleet, searches: Searches, planner: str) -> AirPlan | None:
    """The plan, or None if it would find nothing."""
    flights = schedule(fleet, searches)
    if not flights:
        return None
    scored = score(fleet, flights)
    if scored.pos == 0:
        return None
    pos = np.bincount(scored.track, scored.found, len(flights))
    time_s = np.linspace(0, max(each.takeoff_s + each.flight.duration_s for each in flights), _CURVE_POINTS)
    plan = AirPlan(
        planner=planner,
        sorties=tuple(_sortie(number + 1, each, float(pos[number])) for number, each in enumerate(flights)),
        pos=scored.pos,
        poa=float(fleet.problem.probability.values.sum(dtype=np.float64)),
        curve=PosCurve(time_s, np.interp(time_s, scored.time_s, scored.found.cumsum(), 0), pos_bound(fleet, time_s)),
        mean_distance_to_detection_m=float(scored.found @ scored.flown_m / scored.pos),
        mean_time_to_detection_s=float(scored.found @ scored.time_s / scored.pos),
        terrain_known=fleet.problem.elevation is not None,
        warnings=tuple(_warnings(fleet, flights, scored.pos)),
    )
    if faults := violations(fleet, plan):
        raise RuntimeError(f"The {planner} planner made a plan that cannot be flown. {' '.join(faults)}")
    return plan


def _sortie(number: int, scheduled: Scheduled, pos: float) -> Sortie:
    slot, flight = scheduled.slot, scheduled.flight
    # A drone that is to stay where it is still gets a line, which every map and file can hold.
    keep = np.arange(max(2, len(flight.times_s))) % len(flight.times_s)
    return Sortie(
        number=number,
        drone=slot.index,
        waypoints_m=flight.waypoints_m[keep],
        heights_m=flight.heights_m[keep],
        times_s=scheduled.track.times_s[keep],
        height_above_ground_m=slot.height_m,
        sensor=slot.sensor,
        takeoff_s=scheduled.takeoff_s,
        flight_time_s=flight.duration_s,
        length_m=paths.length_m(flight.waypoints_m),
        pos=pos,
    )


def _warnings(fleet: Fleet, flights: list[Scheduled], pos: float) -> Iterator[str]:
    if fleet.problem.elevation is None:
        yield "Terrain is unknown: heights are above the launch point, and rising ground is not allowed for."
    hidden = fleet.hidden
    if hidden >= 0.001:
        yield f"{hidden:.1%} of the probability is {hidden_by(fleet.problem)}. Search that ground another way."
    beyond = 1 - hidden - fleet.poa / fleet.problem.probability.values.sum()
    if beyond >= 0.001:
        yield f"{beyond:.1%} of the probability is out of range. Launch closer to search it."
    short = pos < FULL_COVERAGE * fleet.poa
    if short and fleet.problem.silent is not None:
        if fleet.unlimited or fleet.open_ended:
            yield f"The drones find {pos / fleet.poa:.1%} of the probability in range. A silent phone needs a camera."
    elif short and fleet.unlimited:
        yield f"The routes cover only {pos / fleet.poa:.1%} of the probability in sight."
    elif short and fleet.open_ended:
        cause = (
            f"A plan holds at most {MAX_SORTIES} sorties for each drone: fly these, then plan again."
            if fleet.turns == MAX_SORTIES
            else "The rest is hard to reach once climb, wind and detours are counted. Launch closer to search it."
        )
        yield f"The sorties cover only {pos / fleet.poa:.1%} of the probability in range. {cause}"
    flying = {each.slot.index: each.slot for each in flights}
    for index, drone in enumerate(fleet.problem.drones):
        name = _name(fleet.slots[index])
        if index not in flying:
            yield f"{name} stays on the ground: it has nothing useful in range."
        elif flying[index].height_m < drone.height_m:
            yield f"{name} flies at {flying[index].height_m:.0f} m, lower than asked, to fit under the ceiling."
    yield from reserve_warnings(fleet.slots[: len(fleet.problem.drones)])


def reserve_warnings(first: list[Slot]) -> Iterator[str]:
    for slot in first:
        if slot.home_time_s > slot.budget_s:
            yield f"{_name(slot)} cannot land without using its reserve. Bring it down now."


def _name(slot: Slot) -> str:
    return slot.drone.name or f"Drone {slot.index + 1}"
