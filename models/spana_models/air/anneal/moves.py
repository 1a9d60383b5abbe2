"""Random changes to the shape of routes. A move that finds nothing to do drafts nothing."""

import math

from spana_models.air.anneal.compiled import INNER
from spana_models.air.anneal.pieces import (
    FORWARDS,
    START,
    WHOLE_LEG,
    along,
    at,
    cut_at,
    cut_near,
    go_to,
    head,
    heading,
    keep,
    random_direction,
    random_gap,
    tail,
)
from spana_models.air.anneal.rewiring import rejoin, rewire
from spana_models.air.anneal.state import State, uniform
from spana_models.jit import kernel_with

_LEAST_STEP, _MOST_STEP = 0.06, 2.0
"""In sensor radii."""


@kernel_with(**INNER)
def _step(state: State, route: int, smallest: float, largest: float) -> float:
    """A signed distance whose size, in sensor radii, is log-uniform."""
    draw = 2 * uniform(state.run[0]) - 1
    return math.copysign(
        state.routes[route].radius * smallest * math.exp(abs(draw) * math.log(largest / smallest)), draw
    )


@kernel_with(**INNER)
def _nudge(state: State, route: int, index: int) -> None:
    """Move one waypoint, often along one of its legs so that that lane stays where it is."""
    count, draw = state.routes[route].count, uniform(state.run[0])
    if draw < 0.5:
        shift = random_direction(state) * _step(state, route, _LEAST_STEP, _MOST_STEP)
    else:
        leg = min(index + (draw < 0.75), count - 1)
        shift = heading(state, route, leg) * _step(state, route, 2 * _LEAST_STEP, 2 * _MOST_STEP)
    keep(state, route, route, START, index - 1, FORWARDS)
    go_to(state, route, at(state, route, index) + shift)
    keep(state, route, route, index + 1, count - 1, FORWARDS)


@kernel_with(**INNER)
def _slide(state: State, route: int, index: int, last: int) -> None:
    """Move a leg sideways, with its ends running along the legs before and after: a lane shifts, a U-turn deepens."""
    count = state.routes[route].count
    if index + 1 > last:
        return
    aside, step = heading(state, route, index + 1) * 1j, _step(state, route, _LEAST_STEP, _MOST_STEP)
    keep(state, route, route, START, index - 1, FORWARDS)
    for end in range(2):
        rail = heading(state, route, min(index + 2 * end, count - 1))
        lean = (rail * aside.conjugate()).real
        go_to(state, route, at(state, route, index + end) + (rail * (1 / lean) if abs(lean) > 0.3 else aside) * step)
    keep(state, route, route, index + 2, count - 1, FORWARDS)


@kernel_with(**INNER)
def _bend(state: State, route: int, index: int) -> None:
    """Add a waypoint beside a leg, cut off a corner, or push out a finger two lanes wide."""
    run, radius = state.run[0], state.routes[route].radius
    point, aside, draw = along(state, route, index, uniform(run)), heading(state, route, index) * 1j, uniform(run)
    if draw < 0.3 and index + 1 < state.routes[route].count:
        size = abs(_step(state, route, 0.5, 4.0))
        head(state, cut_at(state, route, index, at(state, route, index), size))
        tail(state, route, cut_at(state, route, index + 1, at(state, route, index), size))
        return
    cut = cut_at(
        state, route, index, point, WHOLE_LEG if draw < 0.7 else radius * (2 if draw < 0.85 else 8 * uniform(run))
    )
    head(state, cut)
    if draw < 0.7:
        go_to(state, route, point + aside * _step(state, route, 0.15, 3.0))
    else:
        shift = aside * _step(state, route, 1.0, 10.0)
        go_to(state, route, along(state, route, index, cut[2]) + shift)
        go_to(state, route, along(state, route, index, cut[3]) + shift)
    tail(state, route, cut)


@kernel_with(**INNER)
def _straighten(state: State, route: int, index: int, last: int) -> None:
    """Drop a few waypoints, or put one in place of two."""
    run, count = state.run[0], state.routes[route].count
    draw = uniform(run)
    end = min(index + (0 if draw < 0.35 else 1 if draw < 0.8 else int(2 + 5 * uniform(run) ** 2)), last)
    keep(state, route, route, START, index - 1, FORWARDS)
    if end == index + 1 and draw < 0.7:
        point = along(state, route, end, 0.5)
        if end + 1 < count and draw < 0.55:
            before, after = heading(state, route, index), heading(state, route, end + 1)
            lean = (before * after.conjugate()).imag
            if abs(lean) > 0.2:
                reach = ((at(state, route, end) - at(state, route, index)) * after.conjugate()).imag / lean
                point = at(state, route, index) + before * reach
        go_to(state, route, point)
    keep(state, route, route, end + 1, count - 1, FORWARDS)


@kernel_with(**INNER)
def _work_on_end(state: State, route: int) -> None:
    """Fly on from the last waypoint, or turn an open end back into the route."""
    run, count = state.run[0], state.routes[route].count
    last = count - 1 - state.routes[route].closed
    if state.routes[route].closed or uniform(run) < 0.6:
        keep(state, route, route, START, last, FORWARDS)
        go_to(state, route, at(state, route, last) + random_direction(state) * _step(state, route, 1.0, 20.0))
        keep(state, route, route, last + 1, count - 1, FORWARDS)
        return
    cut = cut_near(state, route, at(state, route, last), random_gap(state, route))
    if cut[0] >= 0:
        rejoin(state, cut, (route, count, 0.0, 1.0))


@kernel_with(**INNER)
def draft_move(state: State) -> bool:
    """Draft a random move, and say whether it changes the order in which ground is flown."""
    run = state.run[0]
    run.pieces = 0
    route = int(uniform(run) * len(state.routes))
    if state.routes[route].frozen:
        return False
    count, draw = state.routes[route].count, uniform(run)
    last, index = count - 1 - state.routes[route].closed, 1 + int(uniform(run) * (count - 1))
    if count == 1 or draw < 0.02:
        _work_on_end(state, route)
    elif draw < 0.25:
        rewire(state, route, index)
        return True
    elif draw < 0.39:
        _bend(state, route, index)
    elif index > last:
        return False
    elif draw < 0.53:
        _straighten(state, route, index, last)
    elif draw < 0.7:
        _slide(state, route, index, last)
    else:
        _nudge(state, route, index)
    return False
