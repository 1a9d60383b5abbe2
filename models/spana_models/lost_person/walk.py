"""A whole walk: bouts of one strategy after another until the walker has gone its distance, then a place to stop."""

from math import cos, exp, inf, isnan, log, pi, sin, sqrt, tan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel
from spana_models.lost_person import steps
from spana_models.lost_person.ground import (
    BRUSH,
    PLACE_COUNT,
    STRUCTURE,
    UNMAPPED,
    WATER,
    Ground,
    cover_at,
    height_at,
    lean_kernel,
)
from spana_models.lost_person.steps import (
    BACKTRACK,
    DIRECTION,
    REST,
    ROUTE,
    WANDER,
    Record,
    Walker,
    normal,
    spend,
    uniform,
)

_BOUT_M = 200.0
_REST_S = 600.0
_OUTWARD_PULL = 0.25
_SPEED_SPREAD = 0.3
_OFFSET_SPREAD = 1.2
_HEADING_ERROR = np.radians(23)
_LOOK_M = 200.0
_RAYS = 12
_MOST_DETOUR = 12.0
"""Someone who is hemmed in gives up after walking this many times the distance that they would have reached."""


class Person(NamedTuple):
    """`reach_m` holds evenly spaced quantiles of the distance at which the walk ends. `heading` may be NaN."""

    start_m: Floats
    heading: float
    speed_mps: float
    offset_m: float
    strategies: Floats
    place_weights: Floats
    reach_m: Floats


class Draws(NamedTuple):
    """From `from_s[g]` on, walker i uses `seeds[g, i]` and outwalks the share `luck[g, i]` of those still going."""

    from_s: Floats
    seeds: Ints
    luck: Floats


class Ends(NamedTuple):
    """Where and when each walker stops, in what kind of place, and how near at hand each kind was (0 to 1)."""

    xy_m: Floats
    time_s: Floats
    place: Ints
    at_hand: Floats


@lean_kernel
def _pick(walker: Walker, weights: Floats) -> int:
    chosen, total = -1, 0.0
    for index in range(len(weights)):
        total += weights[index]
        if uniform(walker) * total < weights[index]:
            chosen = index
    return chosen


@lean_kernel
def _draw_reach(walker: Walker, person: Person, luck: float) -> None:
    passed = 0
    if walker.farthest_m > 0:
        passed = min(int(np.searchsorted(person.reach_m, walker.farthest_m)), len(person.reach_m) - 2)
    at = passed + luck * (len(person.reach_m) - 1 - passed)
    below = min(int(at), len(person.reach_m) - 2)
    walker.reach_m = person.reach_m[below] + (at - below) * (person.reach_m[below + 1] - person.reach_m[below])


@lean_kernel
def _set_out(walker: Walker, person: Person) -> None:
    walker.x_m, walker.y_m = person.start_m[0], person.start_m[1]
    walker.time_s = walker.walked_m = walker.bout_m = walker.out_m = walker.stalled_from_m = 0.0
    walker.sample = walker.trail_top = walker.trail_size = 0
    walker.node, walker.came_from, walker.strategy, walker.afloat = -1, -1, ROUTE, True
    walker.speed_mps = person.speed_mps * exp(_SPEED_SPREAD * min(max(normal(walker), -2.5), 2.0))
    turn = pi * (uniform(walker) - 0.5)
    steps.take_aim(walker, 2 * turn if isnan(person.heading) else person.heading + _HEADING_ERROR * tan(turn))
    walker.heading_x, walker.heading_y = walker.aim_x, walker.aim_y


@lean_kernel
def _spells_stalled(walker: Walker) -> int:
    """For how many spells of walking, each about as long as a detour, the walker has got no farther out."""
    return int((walker.walked_m - walker.stalled_from_m) / (4 * _BOUT_M + 0.4 * walker.farthest_m))


@lean_kernel
def _drift(walker: Walker, person: Person) -> None:
    """Let the aim wander between bouts."""
    turn = normal(walker) * (0.8 if walker.strategy in (WANDER, BACKTRACK) else 0.2)
    if _spells_stalled(walker) % 2 == 0:
        # Someone who is to be found farther out has, on the whole, kept going outward.
        east_m, north_m = walker.x_m - person.start_m[0], walker.y_m - person.start_m[1]
        turn += _OUTWARD_PULL * (walker.aim_x * north_m - walker.aim_y * east_m) / max(walker.out_m, _BOUT_M)
    elif walker.out_m > 0.7 * walker.farthest_m and uniform(walker) < 0.2:
        # Held up by a shore or a cliff, they try other ways for a spell.
        turn = 2 * pi * uniform(walker)
    steps.take_aim(walker, walker.aim + turn)


@lean_kernel
def _begin_bout(walker: Walker, person: Person, record: Record) -> None:
    if walker.walked_m > 0:
        _drift(walker, person)
    walker.strategy = _pick(walker, person.strategies)
    if _spells_stalled(walker) >= 2 and uniform(walker) < 0.25:
        # Paths that only lead round, as in a cemetery, are left in the end.
        walker.strategy = DIRECTION
    walker.hand = 1.0 if uniform(walker) < 0.5 else -1.0
    if walker.strategy == REST:
        spend(walker, record, walker.x_m, walker.y_m, -_REST_S * log(uniform(walker)))
    else:
        walker.bout_m = -(_BOUT_M + 0.05 * walker.out_m) * log(uniform(walker))


@lean_kernel
def _step(walker: Walker, ground: Ground, person: Person, record: Record) -> None:
    on_route = walker.node >= 0
    if walker.bout_m <= 0:
        _begin_bout(walker, person, record)
    elif walker.strategy == BACKTRACK:
        steps.step_back(walker, ground, record)
    elif on_route and (walker.strategy == ROUTE or ground.routes.enclosed[walker.node]):
        steps.step_along(walker, ground, record, person.start_m)
    elif walker.strategy != ROUTE or not steps.join_route(walker, ground, record):
        steps.step_across(walker, ground, record)
    walker.out_m = sqrt((walker.x_m - person.start_m[0]) ** 2 + (walker.y_m - person.start_m[1]) ** 2)
    if walker.out_m > walker.farthest_m:
        walker.farthest_m, walker.stalled_from_m = walker.out_m, walker.walked_m


@lean_kernel
def _keeps_distance(walker: Walker, east_m: float, north_m: float) -> bool:
    """The last stretch must not undo the distance that was drawn."""
    return bool(abs(sqrt(east_m**2 + north_m**2) - walker.out_m) < 0.07 * walker.out_m + 15)


@lean_kernel
def _look_round(walker: Walker, ground: Ground, start_m: Floats, offset_m: float, look_m: float, spots: Floats) -> None:
    """Find the nearest spot of each kind that is in a clear line: its extra distance, x and y.

    Open ground, woods and brush count only from `offset_m` on, since people who leave a route go some way from it.
    """
    for place in range(PLACE_COUNT):
        spots[place, 0] = inf
    here = cover_at(ground, walker.x_m, walker.y_m) if walker.node < 0 else ground.routes.place[walker.node]
    spots[here, 0], spots[here, 1], spots[here, 2] = 0.0, walker.x_m, walker.y_m
    if here == WATER:
        return
    cell_m, first = ground.cover_lattice.cell_m, uniform(walker)
    for ray in range(_RAYS):
        east, north = cos(2 * pi * (ray + first) / _RAYS), sin(2 * pi * (ray + first) / _RAYS)
        away_m = cell_m * (0.2 + 0.8 * uniform(walker))
        while away_m < look_m:
            x_m, y_m = walker.x_m + east * away_m, walker.y_m + north * away_m
            place = cover_at(ground, x_m, y_m)
            if place == UNMAPPED:
                break
            extra_m = away_m - offset_m if place >= BRUSH else away_m
            if 0 <= extra_m < spots[place, 0] and _keeps_distance(walker, x_m - start_m[0], y_m - start_m[1]):
                spots[place, 0], spots[place, 1], spots[place, 2] = extra_m, x_m, y_m
            if place in (WATER, STRUCTURE):
                break
            away_m += cell_m


@lean_kernel
def _settle(walker: Walker, ground: Ground, person: Person, record: Record, at_hand: Floats, spots: Floats) -> int:
    """Go to a resting place close by, drawn by its kind's weight and its nearness. This is how water attracts."""
    if cover_at(ground, walker.x_m, walker.y_m) == UNMAPPED:
        return UNMAPPED
    farthest_m = 0.4 * walker.out_m + 20
    offset_m = min(person.offset_m * exp(_OFFSET_SPREAD * normal(walker)), 0.7 * farthest_m, 2 * _LOOK_M)
    _look_round(walker, ground, person.start_m, offset_m, min(offset_m + _LOOK_M, farthest_m), spots)
    for place in range(PLACE_COUNT):
        at_hand[place] = exp(-2 * spots[place, 0] / _LOOK_M)
        spots[place, 0] = at_hand[place] * person.place_weights[place]
    place = _pick(walker, spots[:, 0])
    walker.node = -1
    steps.walk_to(walker, ground, record, spots[place, 1], spots[place, 2], steps.OFF_PATH_PACE)
    return place


@kernel
def walk(first: int, last: int, ground: Ground, person: Person, draws: Draws, record: Record, ends: Ends) -> None:
    """Walk the walkers from `first` up to `last`, filling in `record` and `ends`."""
    walkers, spots = np.zeros(1, steps.WALKER), np.zeros((PLACE_COUNT, 3))
    for number in range(first, last):
        _walk_one(walkers, number, ground, person, draws, record, ends, spots)


@lean_kernel
def _walk_one(
    walkers: NDArray[Any],
    number: int,
    ground: Ground,
    person: Person,
    draws: Draws,
    record: Record,
    ends: Ends,
    spots: Floats,
) -> None:
    walker, generation = walkers[0], 0
    walker.number, walker.random, walker.farthest_m = number, draws.seeds[0, number], 0.0
    _set_out(walker, person)
    walker.height_m = height_at(ground, walker.x_m, walker.y_m)
    _draw_reach(walker, person, draws.luck[0, number])
    while walker.out_m < walker.reach_m or (walker.node >= 0 and ground.routes.enclosed[walker.node]):
        while generation + 1 < len(draws.from_s) and walker.time_s >= draws.from_s[generation + 1]:
            generation += 1
            walker.random = draws.seeds[generation, number]
            _draw_reach(walker, person, draws.luck[generation, number])
        if walker.walked_m > _MOST_DETOUR * walker.reach_m + 5 * _BOUT_M:
            break
        _step(walker, ground, person, record)
    ends.place[number] = _settle(walker, ground, person, record, ends.at_hand[number], spots)
    ends.xy_m[number, 0], ends.xy_m[number, 1], ends.time_s[number] = walker.x_m, walker.y_m, walker.time_s
    spend(walker, record, walker.x_m, walker.y_m, inf)
