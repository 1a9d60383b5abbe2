"""The patterns that pilots know, and how one long path is shared out among sorties."""

import math

import numpy as np

from spana_models.air import paths
from spana_models.air.assembly import Searches, schedule, score
from spana_models.air.fleet import Fleet
from spana_models.air.lanes import best_ground, lay_lanes, link_lanes
from spana_models.arrays import Floats

COVERAGE_AIM = 0.993
"""A little over the promised coverage, so that the promise also holds on a finer map than the planner's."""

_MAX_EXTRA_PASSES = 120
_GOLDEN_ANGLE_RAD = 2.39996


def share_out(fleet: Fleet, path_m: Floats) -> Searches:
    """Cut a path into consecutive stretches, one for each slot, so that the drones finish at about the same time."""
    searches = []
    for number, slot in enumerate(fleet.slots):
        rest_m = paths.length_m(path_m)
        if not len(path_m) or (number and rest_m == 0):
            searches.append(slot.start_m[None])
            continue
        speeds = [other.drone.speed_m_s for other in fleet.slots[number:] if other.turn == slot.turn]
        spare_m = sum(other.reach_m / 2 for other in fleet.slots[number + 1 :] if other.turn == slot.turn)
        fair_m = max(rest_m * speeds[0] / sum(speeds), rest_m - spare_m)
        stretch_m = slot.airspace.thread(paths.split(path_m, min(fair_m, slot.reach_m))[0])
        transit_m = slot.airspace.thread(np.array([slot.start_m, stretch_m[0]]))
        search_m = slot.fitted(np.vstack([transit_m, stretch_m[1:]]))
        searches.append(search_m)
        left_m = paths.length_m(transit_m) + paths.length_m(stretch_m) - paths.length_m(search_m)
        path_m = paths.split(path_m, max(0.0, min(fair_m, slot.reach_m) - left_m))[1]
    return searches


def _threaded(fleet: Fleet, path_m: Floats) -> Floats:
    return fleet.slots[0].airspace.thread(path_m)


def lawn_mower_path(fleet: Fleet, heading_rad: float, offset: float = 0.0) -> Floats:
    """Back and forth over as much of the best ground as the fleet can cover, from its nearer side."""
    swath_m, start_m = 2 * fleet.radius_m, fleet.slots[0].start_m
    area_m2 = 0.9 * swath_m * sum(slot.reach_m for slot in fleet.slots)
    lanes_m = lay_lanes(
        fleet.probability, swath_m=swath_m, heading_rad=heading_rad, offset=offset, area_m2=area_m2, share=0.998
    )
    if not len(lanes_m):
        return start_m[None]
    outer_m = lanes_m[[0, -1]].reshape(-1, 2)
    return _threaded(fleet, link_lanes(lanes_m, outer_m[np.hypot(*(outer_m - start_m).T).argmin()]))


def datum_m(fleet: Fleet) -> Floats:
    """The middle of the ground that the fleet would cover first."""
    values, grid = fleet.probability.values, fleet.probability.grid
    weights = values * best_ground(values, fleet.swath_area_m2 / grid.cell_area_m2, 0.5)
    x_m, y_m = grid.axes_m()
    return np.asarray(np.array([weights.sum(axis=0) @ x_m, weights.sum(axis=1) @ y_m]) / float(weights.sum()))


def spiral(centre_m: Floats, *, inner_m: float, outer_m: float, pitch_m: float, sides: int, phase_rad: float) -> Floats:
    """A polygonal spiral whose parallel sides are `pitch_m` apart, from an inner to an outer radius."""
    side = np.arange(max(3, math.ceil((outer_m - inner_m) / pitch_m * sides) + 2))
    bearing, away_m = phase_rad + 2 * np.pi * side / sides, inner_m + pitch_m * side / sides
    cos, sin = np.cos(bearing), np.sin(bearing)
    east, north = away_m[:-1] * sin[1:] - away_m[1:] * sin[:-1], away_m[1:] * cos[:-1] - away_m[:-1] * cos[1:]
    return np.asarray(centre_m + np.column_stack([east, north]) / math.sin(2 * np.pi / sides))


def outer_radius_m(fleet: Fleet, centre_m: Floats) -> float:
    """How far from a centre a spiral must go to cover the map, or can go before the fleet is spent."""
    x_m, y_m = fleet.probability.grid.axes_m()
    wanted = best_ground(fleet.probability.values, math.inf, 0.998)
    farthest_m = np.hypot(x_m[None] - centre_m[0], y_m[:, None] - centre_m[1])[wanted].max()
    return float(min(farthest_m, math.sqrt(fleet.swath_area_m2))) + 2 * fleet.radius_m


def expanding_square(fleet: Fleet) -> Searches:
    """Legs north, east, south and west that grow by one swath every second turn, outwards from the datum."""
    centre_m, swath_m = datum_m(fleet), 2 * fleet.radius_m
    leg = np.arange(4 * math.ceil(outer_radius_m(fleet, centre_m) / swath_m))
    legs_m = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])[leg % 4] * swath_m * (leg[:, None] // 2 + 1)
    return share_out(fleet, _threaded(fleet, np.vstack([centre_m, legs_m]).cumsum(axis=0)))


def complete(fleet: Fleet, searches: Searches) -> Searches:
    """Let the drones that have no limit fly lanes over what is left, until the promised coverage is reached."""
    searches = list(searches)
    free = [number for number, slot in enumerate(fleet.slots) if not slot.drone.limited]
    for extra_pass in range(_MAX_EXTRA_PASSES if free else 0):
        nudged = [
            np.vstack([search_m, search_m[-1:]]) if n in free else search_m for n, search_m in enumerate(searches)
        ]
        missed = score(fleet, schedule(fleet, nudged)).missed
        wanted = missed.values.sum() - (1 - COVERAGE_AIM) * fleet.poa
        if wanted <= 0:
            break
        sensor = min((fleet.slots[number].sensor for number in free), key=lambda sensor: sensor.radius_m)
        lanes_m = lay_lanes(
            missed,
            swath_m=sensor.swath_m,
            heading_rad=_GOLDEN_ANGLE_RAD * extra_pass,
            offset=0.5,
            area_m2=math.inf,
            share=min(0.99, float(1.1 * wanted / missed.values.sum() / sensor.pass_pod)),
        )
        for part_m, number in zip(np.array_split(lanes_m, len(free)), free, strict=True):
            more_m = np.vstack([searches[number][-1], link_lanes(part_m, searches[number][-1])])
            searches[number] = np.vstack([searches[number], fleet.slots[number].airspace.thread(more_m)[1:]])
    return searches
