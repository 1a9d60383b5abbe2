"""The annealer's books: routes, the passes that their legs make over tiles, and a drafted change.

The annealer maximises the sum, over all that is found, of probability times (horizon - time found), less a fee for
each leg and a price on each route's duration. Lengths are in tiles and times in seconds.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from spana_models.air.anneal.compiled import INNER
from spana_models.air.anneal.tiles import Table
from spana_models.arrays import Floats
from spana_models.jit import kernel_with


def _record(floats: str = "", integers: str = "") -> np.dtype[Any]:
    return np.dtype([(name, "f8") for name in floats.split()] + [(name, "i8") for name in integers.split()])


ROUTE = _record("radius pod pace wind_x wind_y turn_s budget_s price stiffness", "count closed kind stale frozen")
"""Wind is a share of the speed. `price` is per second, and rises by `stiffness` for each second over budget. Routes
of one `kind` may trade legs. A `frozen` route is another thread's to change."""

NODE = _record("x y time_s found moment", "leg")
"""A waypoint, the leg that leads to it, and running sums of probability found and of that times the time."""

LEG = _record("from_s span_s new_from_s new_span_s found moment pod", "route index dropped stamp")
"""Its passes happen at `from_s + share * span_s`; the span is negative when it is flown backwards. `moment` sums
probability times share. The `new_` times are those in the draft."""

PASS = np.dtype([("mask", "u8"), ("leg", "i4"), ("share", "f4"), ("found", "f4"), ("time_s", "f4")], align=True)
"""One leg over one tile. Each tile lists its passes in order of time."""

LOOK = np.dtype([("mask", "u8"), ("leg", "i4"), ("share", "f4"), ("scratch", "i8")], align=True)
"""A pass of a new leg, and the visit to its tile."""

PIECE = _record("x y sign shift_s", "owner route low high backwards leg")
"""Part of a drafted route `owner`: the waypoints `low` to `high` of a present `route`, or a new waypoint if that is
-1. `leg` is the new leg that leads to it. Its times become `sign * time + shift_s`."""

RUN = _record("horizon_s leg_fee temperature unit", "certain random stamp pieces touched looks free_legs work")
"""Settings, and how much of each list is in use. `stamp` numbers the draft, and marks the legs and tiles it has met."""

VISIT = _record(integers="row col count")
"""A tile that the draft touches. Its drafted passes are in the same row of `scratch`."""

MAX_PIECES = 24


class State(NamedTuple):
    """`nodes` is by route and waypoint, `tiles` and `passes` by row and column. No leg may cross the `fence`."""

    run: Table
    routes: Table
    nodes: Table
    legs: Table
    free_legs: Table
    tiles: Table
    passes: Table
    pieces: Table
    visits: Table
    looks: Table
    scratch: Table
    spare_nodes: Table
    half_planes: Table
    discs: Table
    fence: Floats


@kernel_with(**INNER)
def uniform(run: Any) -> float:
    """The next number in [0, 1) from a 64-bit linear congruential generator, mixed as in PCG."""
    run.random = run.random * 6364136223846793005 + 1442695040888963407
    mixed = (run.random ^ run.random >> 29) * 2685821657736338717
    share: float = (mixed >> 24 & 0xFFFFFFFFFF) / 2.0**40
    return share


@kernel_with(**INNER)
def leg_time_s(route: Any, east: float, north: float) -> float:
    """The mean of flying a leg one way and the other, so that reversing a stretch leaves its duration alone."""
    length = math.sqrt(east**2 + north**2)
    if route.wind_x or route.wind_y:
        along, spare = abs(east * route.wind_x + north * route.wind_y), 1 - route.wind_x**2 - route.wind_y**2
        root = math.sqrt(along**2 + spare * length**2)
        length = ((root + along) / spare + max((root - along) / spare, length)) / 2
    time_s: float = length * route.pace + route.turn_s
    return time_s


@kernel_with(**INNER)
def duration_cost(route: Any, duration_s: float) -> float:
    """The augmented Lagrangian of the route's budget."""
    if route.stiffness == 0:
        return float(route.price * duration_s)
    price = max(0.0, route.price + route.stiffness * (duration_s - route.budget_s))
    return float(price**2 / (2 * route.stiffness))


@kernel_with(**INNER)
def duration_s(state: State, number: int) -> float:
    return float(state.nodes[number, state.routes[number].count - 1].time_s - state.nodes[number, 0].time_s)


@kernel_with(**INNER)
def add_up(state: State, number: int) -> None:
    """Bring a route's running sums, and its legs' places and times, up to date."""
    nodes, time_s, found, moment = state.nodes[number], state.nodes[number, 0].time_s, 0.0, 0.0
    for index in range(1, state.routes[number].count):
        node = nodes[index]
        leg = state.legs[node.leg]
        leg.route, leg.index, leg.from_s = number, index, time_s - min(leg.span_s, 0.0)
        time_s += abs(leg.span_s)
        found += leg.found
        moment += leg.found * leg.from_s + leg.moment * leg.span_s
        node.time_s, node.found, node.moment = time_s, found, moment
    state.routes[number].stale = False
