"""Keeps each tile's passes, and what each of them finds."""

import math
from typing import Any

import numpy as np

from spana_models.air.anneal.compiled import INLINE, INNER
from spana_models.air.anneal.state import State
from spana_models.air.anneal.tiles import ANGLES, Table, angle_of, between, columns_under, in_disc, weigh
from spana_models.jit import kernel_with

U = np.uint64
"""An unsigned index spares numba its check for a negative one."""


@kernel_with(**INNER)
def touch(state: State, number: int, leg_id: int, x0: float, y0: float, x1: float, y1: float) -> None:
    """List the tiles under a leg, with what it sees of each. A `leg_id` of -1 is a dropped leg, which sees nothing."""
    run, route, tiles, visits = state.run[0], state.routes[number], state.tiles, state.visits
    radius, length = route.radius, max(math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2), 1e-9)
    east, north = (x1 - x0) / length, (y1 - y0) / length
    angle = angle_of(east, north)
    ahead, aside = state.half_planes[angle % ANGLES], state.half_planes[(angle + ANGLES // 4) % ANGLES]
    # Only a certain sensor gets round ends: they overlap, and a second look would count.
    discs, ends = state.discs[route.kind], ~np.uint64(0) if route.pod == 1 else np.uint64(0)
    stamp, touched, looks = run.stamp, run.touched, run.looks
    for row in range(int(max(min(y0, y1) - radius, 0.0)), min(int(max(y0, y1) + radius + 1), tiles.shape[0])):
        first, end = columns_under(x0, y0, x1, y1, radius, row)
        for col in range(first, min(end, tiles.shape[1])):
            tile, wanted = tiles[U(row), U(col)], True
            if leg_id >= 0:
                x, y = x0 - col - 0.5, y0 - row - 0.5
                along, across = x * east + y * north, y * east - x * north
                mask = between(aside, across - radius, across + radius) & between(ahead, along, along + length)
                mask |= ends & (in_disc(discs, radius, x, y) | in_disc(discs, radius, x + x1 - x0, y + y1 - y0))
                look, wanted = state.looks[U(looks)], mask != 0
                look.mask, look.leg, look.share = mask, leg_id, min(max(-along / length, 0.0), 1.0)
            # This is written without branches, as the processor could not foretell them.
            wanted &= tile.base + tile.step > 0
            new = wanted & (tile.stamp != stamp)
            visits[U(touched)].row, visits[U(touched)].col = row, col
            tile.scratch, tile.stamp = touched if new else tile.scratch, stamp if new else tile.stamp
            touched += new
            if leg_id >= 0:
                state.looks[U(looks)].scratch = tile.scratch
                looks += wanted
    run.touched, run.looks = touched, looks


@kernel_with(**INLINE)
def _retime(state: State, leg: Any) -> None:
    """Note when a kept leg is flown in the draft."""
    leg.stamp, leg.new_from_s, leg.new_span_s = state.run[0].stamp, leg.from_s, leg.span_s
    for number in range(state.run[0].pieces):
        piece = state.pieces[number]
        if piece.route == leg.route and piece.low < leg.index <= piece.high:
            leg.new_from_s, leg.new_span_s = piece.sign * leg.from_s + piece.shift_s, piece.sign * leg.span_s


@kernel_with(**INLINE)
def _insert(passes: Table, count: int, each: Any, time_s: float) -> None:
    """Add a pass to a list in order of time."""
    while count > 0 and passes[U(count - 1)].time_s > time_s:
        passes[U(count)] = passes[U(count - 1)]
        count -= 1
    new = passes[U(count)]
    new.mask, new.leg, new.share, new.time_s = each.mask, each.leg, each.share, time_s


@kernel_with(**INNER)
def revalue(state: State) -> float:
    """List the touched tiles' passes as drafted, and return the change in their value but for the dropped legs'."""
    run, gain, depth = state.run[0], 0.0, state.passes.shape[2]
    stamp, horizon_s = run.stamp, run.horizon_s
    for scratch in range(run.touched):
        visit = state.visits[scratch]
        count: Any = np.int64(0)
        for position in range(state.tiles[U(visit.row), U(visit.col)].count):
            old = state.passes[U(visit.row), U(visit.col), position]
            leg = state.legs[U(old.leg)]
            if leg.dropped != stamp:
                if leg.stamp != stamp:
                    _retime(state, leg)
                time_s = leg.new_from_s + old.share * leg.new_span_s
                gain -= old.found * (horizon_s - time_s)
                _insert(state.scratch[scratch], count, old, time_s)
                count += 1
        visit.count = count
    for number in range(run.looks):
        look = state.looks[number]
        visit, leg = state.visits[U(look.scratch)], state.legs[U(look.leg)]
        _insert(state.scratch[U(look.scratch)], visit.count, look, leg.from_s + look.share * leg.span_s)
        # A tile that is full forgets its latest pass, which finds the least.
        visit.count = min(visit.count + 1, depth)
    for scratch in range(run.touched):
        visit = state.visits[scratch]
        tile, seen, seen_mass, missed = state.tiles[U(visit.row), U(visit.col)], np.uint64(0), 0.0, 0.0
        for position in range(visit.count):
            each = state.scratch[scratch, position]
            found = fresh = weigh(tile, each.mask & ~seen)
            if not run.certain:
                # What earlier passes missed is taken to be spread evenly over the points that they saw.
                again = weigh(tile, each.mask & seen) * missed / max(seen_mass, 1e-30)
                found = (fresh + again) * state.legs[each.leg].pod
                seen_mass, missed = seen_mass + fresh, missed + fresh - found
            each.found = found
            gain += found * (horizon_s - each.time_s)
            seen |= each.mask
    return gain


@kernel_with(**INNER)
def store_visits(state: State) -> None:
    for scratch in range(state.run[0].touched):
        visit = state.visits[scratch]
        tile, passes = state.tiles[visit.row, visit.col], state.passes[visit.row, visit.col]
        for position in range(tile.count):
            _credit(state, passes[position], -1.0)
        for position in range(visit.count):
            passes[position] = state.scratch[scratch, position]
            _credit(state, passes[position], 1.0)
        tile.count = visit.count


@kernel_with(**INLINE)
def _credit(state: State, each: Any, sign: float) -> None:
    leg = state.legs[each.leg]
    leg.found += sign * each.found
    leg.moment += sign * each.found * each.share
    state.routes[leg.route].stale = True
