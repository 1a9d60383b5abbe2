"""The one check that every air plan passes, made on the finished plan and not on a planner's own books."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import shapely

from spana_models.air import paths
from spana_models.air.airspace import no_fly_area
from spana_models.air.fleet import Fleet
from spana_models.air.flight import Slot
from spana_models.air.heights import ground_m
from spana_models.air.plan import AirPlan, Sortie

_SLACK = 0.01


def violations(fleet: Fleet, plan: AirPlan) -> list[str]:
    """Every way in which the plan breaks the problem's rules; none if it can be flown."""
    faults, zones = [], no_fly_area(fleet.problem.no_fly)
    for index in range(len(fleet.problem.drones)):
        slots = [slot for slot in fleet.slots if slot.index == index]
        sorties = [sortie for sortie in plan.sorties if sortie.drone == index]
        if len(sorties) > len(slots):
            faults.append(f"Drone {index + 1} flies too many sorties.")
        for slot, sortie in zip(slots, sorties, strict=False):
            faults += [f"Sortie {sortie.number} {fault}." for fault in _faults(slot, sortie, zones)]
    layers = {sortie.drone: sortie.height_above_ground_m for sortie in plan.sorties}
    if any(abs(one - other) < fleet.problem.separation_m - _SLACK for one, other in combinations(layers.values(), 2)):
        faults.append("Two drones fly too close in height.")
    return faults


def _faults(slot: Slot, sortie: Sortie, zones: shapely.Geometry) -> Iterator[str]:
    problem, path_m = slot.problem, sortie.waypoints_m
    if np.hypot(*(path_m[0] - slot.start_m)) > _SLACK:
        yield "does not begin where its drone is"
    if problem.return_to_launch and np.hypot(*(path_m[-1] - slot.drone.launch_m)) > _SLACK:
        yield "does not return to launch"
    if zones.intersects(shapely.LineString(path_m)):
        yield "enters a no-fly zone"
    spent_s = sortie.flight_time_s if slot.drone.range_m is None else paths.length_m(path_m) / slot.drone.speed_m_s
    # A drone that is already too far out is sent straight home, with a warning.
    if spent_s > max(slot.budget_s, slot.home_time_s) + _SLACK:
        yield "outlasts its battery or range"
    above_m = sortie.heights_m
    if problem.elevation is not None:
        above_m = above_m + ground_m(problem.elevation, slot.drone.launch_m) - ground_m(problem.elevation, path_m)
    if not (above_m.min() > 0 and above_m.max() <= problem.ceiling_m + _SLACK):
        yield "leaves the air between the ground and the ceiling"
