"""One walker's state, and the single steps that it can take: along a route, across country, or back.

These are kernels; see spana_models.jit.
"""

from math import atan2, ceil, cos, exp, isnan, log, pi, sin, sqrt
from typing import Any, NamedTuple

import numpy as np

from spana_models.arrays import Floats
from spana_models.lost_person.ground import (
    STRUCTURE,
    UNMAPPED,
    WATER,
    Ground,
    cover_at,
    entry_at,
    height_at,
    lean_kernel,
)

ROUTE, DIRECTION, WANDER, BACKTRACK, REST = range(5)
OFF_PATH_PACE = 0.6
_STEP_M = 20.0
_LONGEST_STEP_M = 150.0
_TURNS = 12
_TRAIL_STEPS = 64
_STEEPEST_SLOPE = 0.85
_STEEPEST_STREET = 0.3
_STRAIGHT_ON = 1.5
_TOWARDS_AIM = 1.5
"""The log odds by which a street gains at a junction from leading straight on, and from leading towards the aim."""

WALKER = np.dtype(
    [
        *((name, np.float64) for name in ("x_m", "y_m", "height_m", "time_s", "speed_mps", "walked_m", "bout_m")),
        # The distance from the start now, the greatest so far, and the one at which this walker will stop.
        *((name, np.float64) for name in ("out_m", "farthest_m", "reach_m")),
        # How far it had walked when it last got farther out.
        ("stalled_from_m", np.float64),
        # The bearing that it means to keep, the way that it last moved, and the hand on which it rounds obstacles.
        *((name, np.float64) for name in ("aim", "aim_x", "aim_y", "heading_x", "heading_y", "hand")),
        *(
            (name, np.int64)
            for name in ("number", "sample", "strategy", "node", "came_from", "trail_top", "trail_size")
        ),
        ("random", np.uint64),
        # Only someone who started in the water, and has not yet met a route, may move through it.
        ("afloat", np.bool_),
        ("trail", np.float64, (_TRAIL_STEPS, 3)),
    ],
    align=True,
)
Walker = Any
"""A record of type WALKER."""


class Record(NamedTuple):
    """Where the positions go: `xy_m[sample, walker]` is the position at `time_s[sample]`."""

    time_s: Floats
    xy_m: Floats


@lean_kernel
def uniform(walker: Walker) -> float:
    """SplitMix64. Each walker has its own stream, so its track depends neither on the others nor on threads."""
    walker.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (walker.random ^ (walker.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (float(bits >> np.uint64(12)) + 0.5) / 2.0**52


@lean_kernel
def normal(walker: Walker) -> float:
    return sqrt(-2 * log(uniform(walker))) * cos(2 * pi * uniform(walker))


@lean_kernel
def take_aim(walker: Walker, aim: float) -> None:
    walker.aim, walker.aim_x, walker.aim_y = aim, cos(aim), sin(aim)


@lean_kernel
def spend(walker: Walker, record: Record, x_m: float, y_m: float, duration_s: float) -> None:
    """Go to a point at an even pace, recording the positions that fall due on the way."""
    while walker.sample < len(record.time_s) and record.time_s[walker.sample] < walker.time_s + duration_s:
        share = max(record.time_s[walker.sample] - walker.time_s, 0.0) / max(duration_s, 1e-9)
        record.xy_m[walker.sample, walker.number, 0] = walker.x_m + share * (x_m - walker.x_m)
        record.xy_m[walker.sample, walker.number, 1] = walker.y_m + share * (y_m - walker.y_m)
        walker.sample += 1
    walker.x_m, walker.y_m = x_m, y_m
    walker.time_s += duration_s


@lean_kernel
def walk_to(walker: Walker, ground: Ground, record: Record, x_m: float, y_m: float, pace: float) -> None:
    """Walk in a straight line, slowed by slope as in Tobler's hiking function."""
    east_m, north_m = x_m - walker.x_m, y_m - walker.y_m
    length_m = max(sqrt(east_m**2 + north_m**2), 0.01)
    height_m = height_at(ground, x_m, y_m)
    slope, walker.height_m = (height_m - walker.height_m) / length_m, height_m
    # A bridge or a tunnel does not follow the ground, and a street is graded where the elevation model is rough.
    if not isnan(slope) and (walker.node < 0 or not ground.routes.enclosed[walker.node]):
        steepest = _STEEPEST_SLOPE if walker.node < 0 else _STEEPEST_STREET
        pace *= exp(-3.5 * (abs(min(max(slope, -steepest), steepest) + 0.05) - 0.05))
    walker.heading_x, walker.heading_y = east_m / length_m, north_m / length_m
    walker.walked_m += length_m
    walker.bout_m -= length_m
    spend(walker, record, x_m, y_m, length_m / (walker.speed_mps * pace))


@lean_kernel
def _remember(walker: Walker) -> None:
    walker.trail_top = (walker.trail_top + 1) % _TRAIL_STEPS
    walker.trail_size = min(walker.trail_size + 1, _TRAIL_STEPS)
    top = walker.trail_top
    walker.trail[top, 0], walker.trail[top, 1], walker.trail[top, 2] = walker.x_m, walker.y_m, walker.node


@lean_kernel
def step_back(walker: Walker, ground: Ground, record: Record) -> None:
    if walker.trail_size == 0:
        walker.bout_m = 0.0
        return
    top = walker.trail_top
    walker.trail_top, walker.trail_size = (top - 1) % _TRAIL_STEPS, walker.trail_size - 1
    walker.came_from, walker.node = walker.node, int(walker.trail[top, 2])
    pace = 1.0 if walker.node >= 0 else OFF_PATH_PACE
    walk_to(walker, ground, record, walker.trail[top, 0], walker.trail[top, 1], pace)


@lean_kernel
def _choose_link(walker: Walker, ground: Ground) -> int:
    """A link onward, or -1 at a dead end."""
    routes = ground.routes
    first, last = routes.first_link[walker.node], routes.first_link[walker.node + 1]
    if last - first == 2 and routes.link_to[first] != routes.link_to[first + 1]:
        for link in range(first, last):
            if routes.link_to[link] == walker.came_from:
                return int(first + last - 1 - link)
    pull_x = _STRAIGHT_ON * walker.heading_x + _TOWARDS_AIM * walker.aim_x
    pull_y = _STRAIGHT_ON * walker.heading_y + _TOWARDS_AIM * walker.aim_y
    chosen, total = -1, 0.0
    for link in range(first, last):
        if routes.link_to[link] != walker.came_from:
            weight = exp(routes.link[link, 0] * pull_x + routes.link[link, 1] * pull_y + routes.link[link, 3])
            total += weight
            if uniform(walker) * total < weight:
                chosen = link
    return chosen


@lean_kernel
def step_along(walker: Walker, ground: Ground, record: Record, start_m: Floats) -> None:
    """Follow the route to its next node, or as far as the walker's reach."""
    routes, link = ground.routes, _choose_link(walker, ground)
    if link < 0:
        # At a dead end some press on and some turn round.
        if walker.came_from < 0 or (not routes.enclosed[walker.node] and uniform(walker) < 0.3):
            walker.node, walker.strategy = -1, DIRECTION
        walker.came_from = -1
        return
    _remember(walker)
    walker.came_from, walker.node = walker.node, routes.link_to[link]
    x_m, y_m = routes.xy_m[walker.node, 0], routes.xy_m[walker.node, 1]
    out_m = sqrt((x_m - start_m[0]) ** 2 + (y_m - start_m[1]) ** 2)
    if walker.out_m < walker.reach_m < out_m and not routes.enclosed[walker.node]:
        share = min((walker.reach_m + 1 - walker.out_m) / (out_m - walker.out_m), 1.0)
        x_m, y_m = walker.x_m + share * (x_m - walker.x_m), walker.y_m + share * (y_m - walker.y_m)
        walker.reach_m = 0.0
    walk_to(walker, ground, record, x_m, y_m, 1.0)


@lean_kernel
def _open_m(walker: Walker, ground: Ground, east: float, north: float, length_m: float, barrier: int) -> float:
    """How far the walker gets in a direction before meeting water or `barrier`. Someone who is indoors can get out."""
    here = cover_at(ground, walker.x_m, walker.y_m)
    probes = 1 if here == UNMAPPED else max(ceil(length_m / ground.cover_lattice.cell_m), 1)
    probe_m = length_m / probes
    for probe in range(1, probes + 1):
        cover = cover_at(ground, walker.x_m + east * probe * probe_m, walker.y_m + north * probe * probe_m)
        if (cover == WATER and not (here == WATER and walker.afloat)) or (cover == barrier and here != barrier):
            return (probe - 1) * probe_m
        here = cover
    return length_m


@lean_kernel
def join_route(walker: Walker, ground: Ground, record: Record) -> bool:
    """Step onto a route, if there is one at hand and no water in between."""
    node = entry_at(ground.routes, walker.x_m, walker.y_m)
    if node < 0:
        return False
    x_m, y_m = ground.routes.xy_m[node, 0], ground.routes.xy_m[node, 1]
    east_m, north_m = x_m - walker.x_m, y_m - walker.y_m
    length_m = max(sqrt(east_m**2 + north_m**2), 0.01)
    if _open_m(walker, ground, east_m / length_m, north_m / length_m, length_m, WATER) < length_m:
        return False
    _remember(walker)
    walk_to(walker, ground, record, x_m, y_m, OFF_PATH_PACE)
    walker.node, walker.came_from, walker.afloat = node, -1, False
    walker.heading_x = walker.heading_y = 0.0
    return True


@lean_kernel
def step_across(walker: Walker, ground: Ground, record: Record) -> None:
    """Take a step off the routes, turning by one hand until no water, wall or cliff is in the way."""
    unmapped = cover_at(ground, walker.x_m, walker.y_m) == UNMAPPED
    # Far from the start steps are longer, but not for someone who must not stride past a route.
    longest_m = 2 * _STEP_M if walker.strategy == ROUTE else _LONGEST_STEP_M
    step_m = max(_STEP_M, 0.04 * walker.out_m if unmapped else min(0.025 * walker.out_m, longest_m))
    step_m = min(step_m, max(walker.reach_m - walker.out_m, 0.0) + 4)
    if walker.strategy == WANDER:
        angle = atan2(walker.heading_y, walker.heading_x) + 3.0 * (uniform(walker) - 0.5)
    else:
        angle = walker.aim + 0.8 * (uniform(walker) - 0.5)
    east, north = cos(angle), sin(angle)
    for turn in range(_TURNS):
        length_m = _open_m(walker, ground, east, north, step_m, STRUCTURE)
        x_m, y_m = walker.x_m + length_m * east, walker.y_m + length_m * north
        room = length_m >= min(step_m, _STEP_M)
        if room and not abs(height_at(ground, x_m, y_m) - walker.height_m) > _STEEPEST_SLOPE * length_m:
            if turn:
                take_aim(walker, walker.aim + 0.03 * turn * walker.hand)
            _remember(walker)
            walker.node, walker.came_from = -1, -1
            # Beyond the map there are routes too; we only do not know where.
            walk_to(walker, ground, record, x_m, y_m, 1.0 if unmapped and walker.strategy == ROUTE else OFF_PATH_PACE)
            return
        along, aside = cos(2 * pi / _TURNS), walker.hand * sin(2 * pi / _TURNS)
        east, north = along * east - aside * north, along * north + aside * east
    walker.walked_m += step_m
    walker.strategy = ROUTE if walker.node >= 0 else BACKTRACK
