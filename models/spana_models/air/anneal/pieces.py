"""Drafts routes out of stretches of the present ones and new waypoints. Points are complex numbers here."""

import math
from typing import cast

import numpy as np

from spana_models.air.anneal.compiled import INNER
from spana_models.air.anneal.state import State, uniform
from spana_models.jit import kernel_with

Cut = tuple[int, int, float, float]
"""A gap in a route: the route, the waypoint that ends the cut leg, and the shares of that leg at which the gap opens
and closes. A share of 0 or 1 puts that side of the gap at a waypoint."""

# numba compiles a kernel afresh for each Python constant that it is called with, but not for numpy's.
FORWARDS, BACKWARDS = cast(tuple[bool, bool], (np.False_, np.True_))
START, NO_ROUTE = cast(tuple[int, int], (np.int64(0), np.int64(-1)))

WHOLE_LEG = 1e9


@kernel_with(**INNER)
def at(state: State, route: int, index: int) -> complex:
    return complex(state.nodes[route, index].x, state.nodes[route, index].y)


@kernel_with(**INNER)
def go_to(state: State, owner: int, point: complex) -> None:
    run = state.run[0]
    piece = state.pieces[run.pieces]
    piece.owner, piece.route, piece.low, piece.high, piece.x, piece.y = owner, -1, 0, 0, point.real, point.imag
    run.pieces += 1


@kernel_with(**INNER)
def keep(state: State, owner: int, route: int, low: int, high: int, backwards: bool) -> None:
    if low <= high:
        piece = state.pieces[state.run[0].pieces]
        go_to(state, owner, at(state, route, low if backwards else high))
        piece.route, piece.low, piece.high, piece.backwards = route, low, high, backwards


@kernel_with(**INNER)
def norm(vector: complex) -> float:
    return math.sqrt(vector.real**2 + vector.imag**2) + 1e-9


@kernel_with(**INNER)
def along(state: State, route: int, index: int, share: float) -> complex:
    return at(state, route, index - 1) * (1 - share) + at(state, route, index) * share


@kernel_with(**INNER)
def heading(state: State, route: int, index: int) -> complex:
    leg = at(state, route, index) - at(state, route, index - 1)
    return leg * (1 / norm(leg))


@kernel_with(**INNER)
def random_direction(state: State) -> complex:
    vector = complex(uniform(state.run[0]) - 0.5, uniform(state.run[0]) - 0.5)
    return vector * (1 / norm(vector))


@kernel_with(**INNER)
def stretch(state: State, owner: int, after: Cut, before: Cut, backwards: bool) -> None:
    """Draft the part of a route between two of its cuts."""
    route = after[0]
    opening, closing = (after[1], after[3]), (before[1], before[2])
    index, share = closing if backwards else opening
    if 0 < share < 1:
        go_to(state, owner, along(state, route, index, share))
    keep(state, owner, route, after[1], before[1] - 1, backwards)
    index, share = opening if backwards else closing
    if 0 < share < 1:
        go_to(state, owner, along(state, route, index, share))


@kernel_with(**INNER)
def head(state: State, cut: Cut) -> None:
    stretch(state, cut[0], (cut[0], START, 0.0, 1.0), cut, FORWARDS)


@kernel_with(**INNER)
def tail(state: State, owner: int, cut: Cut) -> None:
    stretch(state, owner, cut, (cut[0], state.routes[cut[0]].count, 0.0, 1.0), FORWARDS)


@kernel_with(**INNER)
def cut_at(state: State, route: int, index: int, point: complex, gap: float) -> Cut:
    """Cut a leg where it passes a point. A stub shorter than half a radius goes with the gap."""
    leg = at(state, route, index) - at(state, route, index - 1)
    length, stub = norm(leg), state.routes[route].radius / 2
    middle = min(max(((point - at(state, route, index - 1)) * leg.conjugate()).real / length, 0.0), length)
    opens, closes = middle - gap / 2, middle + gap / 2
    return route, index, opens / length if opens > stub else 0.0, closes / length if closes < length - stub else 1.0


@kernel_with(**INNER)
def cut_near(state: State, route: int, point: complex, gap: float) -> Cut:
    """Cut some leg of the route's kind about a lane away from a point. The route is -1 if there is none."""
    run = state.run[0]
    place = point + random_direction(state) * state.routes[route].radius * (1.5 + 2 * uniform(run))
    if 0 <= place.imag < state.tiles.shape[0] and 0 <= place.real < state.tiles.shape[1]:
        row, col = int(place.imag), int(place.real)
        count = state.tiles[row, col].count
        if count > 0:
            leg = state.legs[state.passes[row, col, int(uniform(run) * count)].leg]
            if state.routes[leg.route].kind == state.routes[route].kind and not state.routes[leg.route].frozen:
                return cut_at(state, leg.route, leg.index, point, gap)
    return NO_ROUTE, START, 0.0, 1.0


@kernel_with(**INNER)
def random_gap(state: State, route: int) -> float:
    return WHOLE_LEG if uniform(state.run[0]) < 0.5 else 2.0 * state.routes[route].radius
