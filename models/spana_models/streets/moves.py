"""The changes that the optimiser tries on a set of routes.

A move replaces one span in each of one or two routes. It names the legs that the new span must travel: parts of
existing routes, in either direction, or single steps. Shortest paths join them, so every result is a legal walk.
"""

from typing import NamedTuple

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel_with
from spana_models.streets.field import Fleet
from spana_models.streets.graph import Steps
from spana_models.streets.sightings import HOT, INLINED
from spana_models.streets.trees import Tree, grow_tree, new_tree

_NEIGHBOURS = 512
_SLOTS = 2 * _NEIGHBOURS
_MOST_CACHED = 16_000
_PASSED_OVER = _NEIGHBOURS // 3
_LEGS = 3
_SINGLE_STEP = -1


class Routes(NamedTuple):
    """A row per searcher. Step k leads from `node[k]`, `along_m[k]` into the route, and is counted in `slot[k]`.

    As many rows again hold the routes of a rival run, to borrow from. `place[node]` packs the route and the index
    at which a searcher was last known to pass that node.
    """

    step: Ints
    slot: Ints
    node: Ints
    along_m: Floats
    count: Ints  # type: ignore[assignment]
    place: Ints


class Draft(NamedTuple):
    """A row per edit: its `span` (route, begin, end), its `legs` (route, from, to), and the steps they come to."""

    span: Ints
    legs: Ints
    step: Ints
    slot: Ints
    count: Ints  # type: ignore[assignment]


class Neighbours(NamedTuple):
    """Shortest-path trees, grown when first needed. Row `row_of[root]` holds the `nearest` nodes in order of distance
    and `way_in`, a hash table of the last step on the way to each of them.
    """

    row_of: Ints
    root_of: Ints
    rows_used: Ints
    nearest: Ints
    way_in: Ints
    tree: Tree


def new_draft(capacity: int) -> Draft:
    step, slot = np.zeros((2, 2, capacity), np.int32)
    return Draft(np.zeros((2, 3), np.int64), np.zeros((2, _LEGS, 3), np.int64), step, slot, np.zeros(2, np.int64))


def new_neighbours(steps: Steps) -> Neighbours:
    nodes = len(steps.first) - 1
    rows = min(nodes, _MOST_CACHED)
    nearest, way_in = np.empty((rows, _NEIGHBOURS), np.int32), np.empty((rows, _SLOTS), np.int32)
    row_of, root_of = np.zeros(nodes, np.int32), np.full(rows, -1, np.int32)
    return Neighbours(row_of, root_of, np.zeros(1, np.int64), nearest, way_in, new_tree(steps))


@kernel_with(**INLINED)
def uniform(state: Ints) -> float:
    """A number in [0, 1) from a 64-bit linear congruential generator, whose state travels with its chain."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return float((state[0] >> 11) & ((1 << 53) - 1)) / (1 << 53)


@kernel_with(**INLINED)
def _below(state: Ints, limit: int) -> int:
    return int(uniform(state) * limit)


@kernel_with(**INLINED)
def _mostly_small(state: Ints, limit: int) -> int:
    share = uniform(state)
    return int(share * share * share * limit)


@kernel_with(**HOT)
def _remember(steps: Steps, near: Neighbours, root: int) -> None:
    row, count = near.rows_used[0] % len(near.root_of), grow_tree(steps, near.tree, root, _NEIGHBOURS)
    near.row_of[root], near.root_of[row] = row, root
    near.rows_used[0] += 1
    for slot in range(_SLOTS):
        near.way_in[row, slot] = -1
    for entry in range(_NEIGHBOURS):
        near.nearest[row, entry] = near.tree.node[entry % count]
    for entry in range(1, count):
        slot = _hash(near.tree.node[entry])
        while near.way_in[row, slot] >= 0:
            slot = (slot + 1) & (_SLOTS - 1)
        near.way_in[row, slot] = near.tree.step[entry]


@kernel_with(**INLINED)
def _hash(node: int) -> int:
    return (node * 2654435761 >> 16) & (_SLOTS - 1)


@kernel_with(**INLINED)
def _row(steps: Steps, near: Neighbours, root: int) -> int:
    if near.root_of[near.row_of[root]] != root:
        _remember(steps, near, root)
    return int(near.row_of[root])


@kernel_with(**HOT)
def _passing_near(steps: Steps, routes: Routes, near: Neighbours, first: int, route: int, at: int) -> tuple[int, int]:
    """A place on any route near place `at` on this one, but not just along it, passing over the `first` nearest
    nodes. The route is -1 if there is none.
    """
    row = _row(steps, near, routes.node[route, at])
    for rank in range(first, first + 32):
        node = near.nearest[row, rank]
        other, there = routes.place[node] >> 24, routes.place[node] & 0xFFFFFF
        if (
            there <= routes.count[other]
            and routes.node[other, there] == node
            and (other != route or abs(there - at) > 6)
        ):
            return other, there
    return -1, 0


@kernel_with(**INLINED)
def _set(row: Ints, route: int, begin: int, end: int) -> None:
    row[0], row[1], row[2] = route, begin, end


@kernel_with(**INLINED)
def _slack(state: Ints) -> int:
    return _mostly_small(state, 9)


@kernel_with(**INLINED)
def _set_trimmed(leg: Ints, state: Ints, route: int, begin: int, end: int) -> None:
    """A leg that leaves out a few steps at each end, which frees the joins to take the direct way."""
    way, head, tail = 1 if end > begin else -1, _slack(state), _slack(state)
    if head + tail < abs(end - begin):
        _set(leg, route, begin + way * head, end - way * tail)


@kernel_with(**INLINED)
def _set_widened(span: Ints, routes: Routes, state: Ints, route: int, begin: int, end: int) -> None:
    _set(span, route, max(begin - _slack(state), 0), min(end + _slack(state), routes.count[route]))


@kernel_with(**HOT)
def _detour(steps: Steps, routes: Routes, near: Neighbours, draft: Draft, state: Ints, route: int) -> int:
    """Replace a span by the way through up to two nearby steps. This also makes spurs, short cuts and new endings."""
    count, length = routes.count[route], _mostly_small(state, 60)
    begin = _below(state, count + 1 + length) - length // 2
    begin, end = min(max(begin, 0), count), min(max(begin + length, 0), count)
    _set(draft.span[0], route, begin, end)
    choice = uniform(state)
    node = routes.node[route, begin + _below(state, end - begin + 1)]
    for leg in range(0 if choice < 0.08 else 1 if choice < 0.7 else 2):
        node = near.nearest[_row(steps, near, node), _mostly_small(state, _NEIGHBOURS // 2)]
        ways_out = steps.first[node + 1] - steps.first[node]
        if not ways_out:
            return 0
        _set(draft.legs[0, leg], _SINGLE_STEP, steps.first[node] + _below(state, ways_out), 0)
    return 1


@kernel_with(**HOT)
def _reconnect(steps: Steps, routes: Routes, near: Neighbours, draft: Draft, state: Ints, route: int) -> int:
    """Where routes pass near each other: reverse a loop, drop it, move it, or exchange two stretches."""
    count, choice = routes.count[route], uniform(state)
    at = count if choice < 0.02 else _below(state, count + 1)
    other, there = _passing_near(steps, routes, near, _mostly_small(state, _PASSED_OVER), route, at)
    if other < 0:
        return 0
    low, high = min(at, there), max(at, there)
    if other == route and choice < 0.5:
        _set_widened(draft.span[0], routes, state, route, low, high)
        if choice < 0.45:
            _set_trimmed(draft.legs[0, 0], state, route, high, low)
        return 1
    if other != route and choice < 0.1:
        at_too, there_too = count, routes.count[other]
    else:
        at_too = min(max(at + (_mostly_small(state, 150) + 1) * (2 * _below(state, 2) - 1), 0), count)
        third, there_too = _passing_near(steps, routes, near, _mostly_small(state, _PASSED_OVER), route, at_too)
        if choice > 0.8:
            there_too = there
        elif third != other:
            return 0
    if at > at_too:
        at, at_too, there, there_too = at_too, at, there_too, there
    return _exchange(routes, draft, state, route, at, at_too, other, there, there_too)


@kernel_with(**HOT)
def _borrow(steps: Steps, routes: Routes, near: Neighbours, draft: Draft, state: Ints, rival: int) -> int:
    """Between two places where a rival's route comes close to one of ours, go the rival's way."""
    begin = _below(state, routes.count[rival])
    end = min(begin + 3 + _mostly_small(state, 150), routes.count[rival])
    route, at = _passing_near(steps, routes, near, _slack(state), rival, begin)
    other, there = _passing_near(steps, routes, near, _slack(state), rival, end)
    if route >= 0 and end == routes.count[rival]:
        other, there = route, routes.count[route]
    if route < 0 or other != route:
        return 0
    _set(draft.span[0], route, min(at, there), max(at, there))
    _set(draft.legs[0, 0], rival, begin if at <= there else end, end if at <= there else begin)
    return 1


@kernel_with(**INLINED)
def _exchange(
    routes: Routes, draft: Draft, state: Ints, route: int, at: int, at_too: int, other: int, there: int, there_too: int
) -> int:
    """Swap the stretch from `at` up to `at_too` with the one from `there` to `there_too`, which may run backwards."""
    low, high = min(there, there_too), max(there, there_too)
    enter, leave = (at, at_too) if there <= there_too else (at_too, at)
    if other != route:
        _set_widened(draft.span[0], routes, state, route, at, at_too)
        _set_widened(draft.span[1], routes, state, other, low, high)
        _set_trimmed(draft.legs[0, 0], state, other, there, there_too)
        _set_trimmed(draft.legs[1, 0], state, route, enter, leave)
        return 2
    if at_too > low and high > at:
        return 0
    mine_first = at_too <= low
    _set_widened(draft.span[0], routes, state, route, min(at, low), max(at_too, high))
    _set_trimmed(draft.legs[0, 0 if mine_first else 2], state, route, there, there_too)
    _set_trimmed(draft.legs[0, 1], state, route, min(at_too, high), max(at, low))
    _set_trimmed(draft.legs[0, 2 if mine_first else 0], state, route, enter, leave)
    return 1


@kernel_with(**INLINED)
def _join(steps: Steps, near: Neighbours, path: Ints, count: int, node: int, target: int) -> int:
    """Append the shortest path from `node` to `target`. Returns the new count, or -1 if the target is too far."""
    if node == target:
        return count
    row, end = _row(steps, near, node), count
    while target != node:
        slot = _hash(target)
        while near.way_in[row, slot] >= 0 and steps.head[near.way_in[row, slot]] != target:
            slot = (slot + 1) & (_SLOTS - 1)
        step = near.way_in[row, slot]
        if step < 0:
            return -1
        path[end], target = step, steps.tail[step]
        end += 1
    for k in range((end - count) // 2):
        path[count + k], path[end - 1 - k] = path[end - 1 - k], path[count + k]
    return end


@kernel_with(**INLINED)
def _append_leg(steps: Steps, routes: Routes, leg: Ints, path: Ints, count: int, node: int) -> int:
    """Append a leg that begins at `node`. Returns the new count, or -1 if it may not be travelled backwards."""
    route, begin, end = leg[0], leg[1], leg[2]
    if route == _SINGLE_STEP:
        path[count] = begin
        return count + 1
    for k in range(begin, end):
        path[count + k - begin] = routes.step[route, k]
    for k in range(begin - 1, end - 1, -1):
        step, lane = steps.first[node], steps.lane[routes.step[route, k]] ^ 1
        while step < steps.first[node + 1] and steps.lane[step] != lane:
            step += 1
        if step == steps.first[node + 1]:
            return -1
        path[count + begin - 1 - k], node = step, steps.head[step]
    return int(count + abs(end - begin))


@kernel_with(**INLINED)
def _without_spurs(steps: Steps, path: Ints, count: int) -> int:
    kept = 0
    for k in range(count):
        step, last = path[k], path[max(kept - 1, 0)]
        if kept and steps.lane[last] == steps.lane[step] ^ 1 and steps.tail[last] == steps.head[step]:
            kept -= 1
        else:
            path[kept] = step
            kept += 1
    return kept


@kernel_with(**HOT)
def _assemble(
    steps: Steps, fleet: Fleet, routes: Routes, near: Neighbours, draft: Draft, edit: int, tidy: bool
) -> bool:
    """Turn an edit's legs into steps, then shrink it to the part that differs. Returns whether that can be done."""
    route, begin, end = draft.span[edit, 0], draft.span[edit, 1], draft.span[edit, 2]
    path, count, node = draft.step[edit], 0, routes.node[route, begin]
    for number in range(_LEGS):
        leg = draft.legs[edit, number]
        if leg[0] != _SINGLE_STEP and leg[1] == leg[2]:
            continue
        target = steps.tail[leg[1]] if leg[0] == _SINGLE_STEP else routes.node[leg[0], leg[1]]
        count = _join(steps, near, path, count, node, target)
        if count >= 0:
            count = _append_leg(steps, routes, leg, path, count, target)
        if count < 0:
            return False
        node = steps.head[path[count - 1]]
    if fleet.returns[route] or end < routes.count[route]:
        count = _join(steps, near, path, count, node, routes.node[route, end])
    if count < 0 or routes.count[route] + count - (end - begin) >= routes.step.shape[1]:
        return False
    if tidy:
        count = _without_spurs(steps, path, count)

    while count and end > begin and path[count - 1] == routes.step[route, end - 1]:
        count, end = count - 1, end - 1
    same = 0
    while same < min(count, end - begin) and path[same] == routes.step[route, begin + same]:
        same += 1
    for k in range(same, count if same else 0):
        path[k - same] = path[k]
    _set(draft.span[edit], route, begin + same, end)
    draft.count[edit] = count - same
    return bool(count > same or end > begin + same)


@kernel_with(**INLINED)
def propose(steps: Steps, fleet: Fleet, routes: Routes, near: Neighbours, draft: Draft, state: Ints) -> int:
    """Draft a random move. Returns the number of edits, or 0 if it came to nothing."""
    for edit in range(2):
        for leg in range(_LEGS):
            _set(draft.legs[edit, leg], 0, 0, 0)
    route = _below(state, len(fleet.start))
    choice, rival = uniform(state), route + len(fleet.start)
    if choice > 0.93 and routes.count[rival]:
        edits, tidy = _borrow(steps, routes, near, draft, state, rival), False
    elif choice < 0.55:
        edits, tidy = _detour(steps, routes, near, draft, state, route), uniform(state) < 0.8
    else:
        edits, tidy = _reconnect(steps, routes, near, draft, state, route), False
    for edit in range(edits):
        if not _assemble(steps, fleet, routes, near, draft, edit, tidy):
            return 0
    return edits


def draft_capacity(route_capacity: int) -> int:
    return route_capacity + (_LEGS + 1) * _NEIGHBOURS + _LEGS
