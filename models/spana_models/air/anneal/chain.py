"""The loops that run on the books: laying routes down, growing them greedily, and annealing."""

import cmath
import math

from spana_models.air.anneal.compiled import INNER, OUTER
from spana_models.air.anneal.coverage import revalue, store_visits, touch
from spana_models.air.anneal.draft import commit, crosses_fence, dropped_value, gain_in_time, gain_on_ground
from spana_models.air.anneal.moves import draft_move
from spana_models.air.anneal.pieces import FORWARDS, NO_ROUTE, START, at, go_to, keep
from spana_models.air.anneal.state import State, add_up, duration_s, leg_time_s, uniform
from spana_models.jit import kernel_with

_MOVE_WORK = 6
"""What drafting and timing a move cost, in tiles visited."""

_TRIES = 64
_TURN_RADII = 3.0
"""The flight that a turn counts as when legs are chosen greedily."""


@kernel_with(**OUTER)
def lay_routes(state: State) -> None:
    """Enter the legs between the routes' waypoints in empty books."""
    run = state.run[0]
    for number in range(len(state.routes)):
        route = state.routes[number]
        for index in range(1, route.count):
            one, other = state.nodes[number, index - 1], state.nodes[number, index]
            run.stamp, run.touched, run.looks, run.free_legs = run.stamp + 1, 0, 0, run.free_legs - 1
            other.leg = state.free_legs[run.free_legs]
            leg = state.legs[other.leg]
            leg.from_s, leg.span_s, leg.pod = one.time_s, leg_time_s(route, other.x - one.x, other.y - one.y), route.pod
            other.time_s = one.time_s + leg.span_s
            touch(state, number, other.leg, one.x, one.y, other.x, other.y)
            revalue(state)
            store_visits(state)
    for number in range(len(state.routes)):
        add_up(state, number)


@kernel_with(**INNER)
def _draft_onwards(state: State, number: int, point: complex) -> float:
    state.run[0].pieces = 0
    keep(state, number, number, START, state.routes[number].count - 1, FORWARDS)
    go_to(state, number, point)
    gain = gain_in_time(state)
    return gain + gain_on_ground(state) if gain > -math.inf else gain


@kernel_with(**OUTER)
def grow(state: State) -> None:
    """Extend open routes, the one that is furthest behind first, each time by the leg with the best rate of finding.

    A route that finds nothing more has its budget set to 0.
    """
    while True:
        number, earliest_s = NO_ROUTE, math.inf
        for other in range(len(state.routes)):
            time_s = state.nodes[other, state.routes[other].count - 1].time_s
            if duration_s(state, other) < state.routes[other].budget_s and time_s < earliest_s:
                number, earliest_s = other, time_s
        if number < 0:
            return
        leg = _best_leg(state, number)
        if leg == 0:
            state.routes[number].budget_s = 0
        else:
            _draft_onwards(state, number, at(state, number, state.routes[number].count - 1) + leg)
            commit(state)


@kernel_with(**INNER)
def _best_leg(state: State, number: int) -> complex:
    """Try near and far ends for the next leg, then variations on the best. Returns 0 if none finds anything."""
    run, route = state.run[0], state.routes[number]
    here, best, best_rate = at(state, number, route.count - 1), 0j, 0.0
    for attempt in range(2 * _TRIES):
        if attempt >= _TRIES and best_rate > 0:
            leg = best * complex(0.7 + 0.6 * uniform(run), 0.4 * (uniform(run) - 0.5) * uniform(run))
        elif attempt % 8 == 0 or attempt >= _TRIES:
            leg = complex(uniform(run) * state.tiles.shape[1], uniform(run) * state.tiles.shape[0]) - here
        else:
            leg = cmath.rect(2 * route.radius * 15 ** uniform(run), 2 * math.pi * uniform(run))
        rate = _draft_onwards(state, number, here + leg) / (abs(leg) + _TURN_RADII * route.radius)
        if rate > best_rate and not crosses_fence(state):
            best, best_rate = leg, rate
    return best


@kernel_with(**OUTER)
def anneal(state: State, work: int) -> None:
    """Make Metropolis moves at the run's temperature until that much more work is done."""
    run = state.run[0]
    until = run.work + work
    while run.work < until:
        run.work += 1
        rewired = draft_move(state)
        if run.pieces == 0:
            continue
        run.work += _MOVE_WORK
        needed, gain = run.temperature * math.log(uniform(run) + 1e-15), gain_in_time(state)
        # New links between lanes seldom find much more than the old ones did, so most rewirings fail on time alone.
        if gain == -math.inf or (rewired and gain + dropped_value(state) + run.unit < needed):
            continue
        if gain + gain_on_ground(state) > needed and not crosses_fence(state):
            commit(state)
            run.work += 4 * _MOVE_WORK
