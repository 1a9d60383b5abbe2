"""Prices a drafted change exactly where it touches the ground, and by running sums everywhere else."""

import math
from typing import Any, cast

import numpy as np

from spana_models.air.anneal.compiled import INLINE, INNER
from spana_models.air.anneal.coverage import revalue, store_visits, touch
from spana_models.air.anneal.state import State, add_up, duration_cost, duration_s, leg_time_s
from spana_models.jit import kernel_with

_NONE, _DROPPED = cast(tuple[int, int], (np.int64(0), np.int64(-1)))


@kernel_with(**INNER)
def entry(state: State, piece: Any) -> tuple[float, float]:
    if piece.route < 0:
        return piece.x, piece.y
    node = state.nodes[piece.route, piece.high if piece.backwards else piece.low]
    return node.x, node.y


@kernel_with(**INNER)
def gain_in_time(state: State) -> float:
    """Time the draft. Return its gain if the dropped legs' finds were lost and the new legs found nothing."""
    run, pieces = state.run[0], state.pieces
    run.stamp += 1
    run.touched = run.looks = 0
    gain = time_s = 0.0
    new_legs = count = 0
    for number in range(run.pieces):
        piece = pieces[number]
        route, nodes = state.routes[piece.owner], state.nodes[piece.owner]
        if number == 0 or pieces[number - 1].owner != piece.owner:
            time_s, count, piece.leg, last = nodes[0].time_s, 0, -1, nodes[route.count - 1]
            gain += duration_cost(route, duration_s(state, piece.owner)) + run.leg_fee * route.count
            gain -= last.found * run.horizon_s - last.moment
        else:
            new_legs += 1
            piece.leg = state.free_legs[run.free_legs - new_legs]
            leg, (x, y) = state.legs[piece.leg], entry(state, piece)
            leg.from_s, leg.span_s = time_s, leg_time_s(route, x - pieces[number - 1].x, y - pieces[number - 1].y)
            leg.found, leg.moment, leg.pod = 0, 0, route.pod
            time_s += leg.span_s
        count += piece.high - piece.low + 1
        if piece.route >= 0:
            low, high = state.nodes[piece.route, piece.low], state.nodes[piece.route, piece.high]
            piece.sign = -1 if piece.backwards else 1
            piece.shift_s = time_s + high.time_s if piece.backwards else time_s - low.time_s
            gain += (high.found - low.found) * (run.horizon_s - piece.shift_s) - piece.sign * (high.moment - low.moment)
            time_s += high.time_s - low.time_s
        if number == run.pieces - 1 or pieces[number + 1].owner != piece.owner:
            if count > state.nodes.shape[1]:
                return -math.inf
            gain -= duration_cost(route, time_s - nodes[0].time_s) + run.leg_fee * count
    return gain


@kernel_with(**INNER)
def _dropped_after(state: State, piece: Any) -> range:
    """The waypoints whose legs are dropped between a kept piece and the next one of its route."""
    if piece.route < 0:
        return range(0)
    end = state.routes[piece.route].count
    for number in range(state.run[0].pieces):
        other = state.pieces[number]
        if other.route == piece.route and other.low > piece.high:
            end = min(end, other.low + 1)
    return range(piece.high + 1, end)


@kernel_with(**INNER)
def dropped_value(state: State) -> float:
    run, value = state.run[0], 0.0
    for number in range(run.pieces):
        for index in _dropped_after(state, state.pieces[number]):
            leg = state.legs[state.nodes[state.pieces[number].route, index].leg]
            value += leg.found * (run.horizon_s - leg.from_s) - leg.moment * leg.span_s
    return value


@kernel_with(**INNER)
def gain_on_ground(state: State) -> float:
    """The rest of the timed draft's gain: what changes in the tiles under its dropped and new legs."""
    run, pieces = state.run[0], state.pieces
    for number in range(run.pieces):
        for index in _dropped_after(state, pieces[number]):
            state.legs[state.nodes[pieces[number].route, index].leg].dropped = run.stamp
    for number in range(run.pieces):
        piece = pieces[number]
        for index in _dropped_after(state, piece):
            one, other = state.nodes[piece.route, index - 1], state.nodes[piece.route, index]
            touch(state, piece.route, _DROPPED, one.x, one.y, other.x, other.y)
        if piece.leg >= 0:
            x, y = entry(state, piece)
            touch(state, piece.owner, piece.leg, pieces[number - 1].x, pieces[number - 1].y, x, y)
    run.work += run.touched
    return revalue(state)


@kernel_with(**INNER)
def crosses_fence(state: State) -> bool:
    for number in range(1, state.run[0].pieces):
        if state.pieces[number].leg < 0:
            continue
        x0, y0 = state.pieces[number - 1].x, state.pieces[number - 1].y
        x1, y1 = entry(state, state.pieces[number])
        for edge in range(len(state.fence)):
            ax, ay = state.fence[edge, 0] - x0, state.fence[edge, 1] - y0
            bx, by = state.fence[edge, 2] - x0, state.fence[edge, 3] - y0
            side_a, side_b = ax * (y1 - y0) - ay * (x1 - x0), bx * (y1 - y0) - by * (x1 - x0)
            if (side_a > 0) != (side_b > 0) and 0 <= (bx * ay - by * ax) / (side_b - side_a) <= 1:
                return True
    return False


@kernel_with(**INNER)
def commit(state: State) -> None:
    """Make the priced draft the present state."""
    run, pieces = state.run[0], state.pieces
    store_visits(state)
    for number in range(run.pieces):
        run.free_legs -= pieces[number].leg >= 0
    for number in range(run.pieces):
        for index in _dropped_after(state, pieces[number]):
            state.free_legs[run.free_legs] = state.nodes[pieces[number].route, index].leg
            run.free_legs += 1
    count = _NONE
    for number in range(run.pieces):
        count = _write_piece(state, pieces[number], count)
    count = 0
    for number in range(run.pieces):
        piece = pieces[number]
        route = state.routes[piece.owner]
        if piece.leg < 0:
            route.count, route.stale = 0, True
        for _ in range(piece.high - piece.low + 1):
            state.nodes[piece.owner, route.count] = state.spare_nodes[count]
            route.count += 1
            count += 1
    for number in range(len(state.routes)):
        if state.routes[number].stale:
            add_up(state, number)


@kernel_with(**INLINE)
def _write_piece(state: State, piece: Any, count: int) -> int:
    for step in range(piece.high - piece.low + 1):
        node = state.spare_nodes[count + step]
        if piece.route < 0:
            node.x, node.y = piece.x, piece.y
        else:
            index = piece.high - step if piece.backwards else piece.low + step
            state.spare_nodes[count + step] = state.nodes[piece.route, index]
            if step and piece.backwards:
                node.leg = state.nodes[piece.route, index + 1].leg
                state.legs[node.leg].span_s *= -1
        if step == 0:
            node.leg = piece.leg
    return int(count + piece.high - piece.low + 1)
