"""Shortest paths to the nearest nodes, and the probability to be seen along them."""

from typing import NamedTuple

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel_with
from spana_models.streets.field import Fleet
from spana_models.streets.graph import Steps
from spana_models.streets.sightings import HOT, INLINED, Sightings, Tally, count_pass, slot_at

_STEP_BITS = 28
_MM = 1000


class Tree(NamedTuple):
    """Entry k is the k-th nearest `node`, reached by `step` from entry `parent`. Entry 0 is the root.

    `gain` is the new probability seen on that step. The other arrays are working space.
    """

    node: Ints
    step: Ints
    parent: Ints
    away_m: Floats
    gain: Floats
    entry_of: Ints
    heap: Ints
    child: Ints
    sibling: Ints


def new_tree(steps: Steps) -> Tree:
    node, step, parent, entry_of, child, sibling = np.zeros((6, len(steps.first)), np.int32)
    away_m, gain = np.zeros((2, len(steps.first)))
    return Tree(node, step, parent, away_m, gain, entry_of, np.zeros(len(steps.head) + 2, np.int64), child, sibling)


@kernel_with(**INLINED)
def _push(heap: Ints, size: int, key: int) -> None:
    while size and heap[(size - 1) >> 1] > key:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = key


@kernel_with(**INLINED)
def _pop(heap: Ints, size: int) -> int:
    """Remove and return the least key, leaving `size` keys."""
    least, key, at = heap[0], heap[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[at], at = heap[child], child
    heap[at] = key
    return int(least)


@kernel_with(**INLINED)
def _holds(tree: Tree, count: int, node: int) -> bool:
    return bool(tree.entry_of[node] < count and tree.node[tree.entry_of[node]] == node)


@kernel_with(**HOT)
def grow_tree(steps: Steps, tree: Tree, root: int, most: int) -> int:
    """Dijkstra's search from `root`, stopped at `most` nodes. Returns the number of entries."""
    tree.node[0], tree.step[0], tree.away_m[0], tree.entry_of[root] = root, -1, 0.0, 0
    count, waiting, node = 1, 0, root
    while count < most:
        for step in range(steps.first[node], steps.first[node + 1]):
            if not _holds(tree, count, steps.head[step]):
                _push(
                    tree.heap, waiting, int((tree.away_m[count - 1] + steps.length_m[step]) * _MM) << _STEP_BITS | step
                )
                waiting += 1
        while _holds(tree, count, node):
            if not waiting:
                return count
            waiting -= 1
            step = _pop(tree.heap, waiting) & ((1 << _STEP_BITS) - 1)
            node = steps.head[step]
        parent = tree.entry_of[steps.tail[step]]
        tree.node[count], tree.step[count], tree.parent[count], tree.entry_of[node] = node, step, parent, count
        tree.away_m[count] = tree.away_m[parent] + steps.length_m[step]
        count += 1
    return count


@kernel_with(**INLINED)
def count_step(
    steps: Steps, sightings: Sightings, fleet: Fleet, tally: Tally, searcher: int, step: int, from_m: float, change: int
) -> float:
    """`count_pass` for a searcher who begins `step` when `from_m` along their route."""
    slot = slot_at(sightings, (from_m + steps.length_m[step] / 2) / fleet.speed_m_s[searcher])
    return count_pass(sightings, tally, fleet.layer[searcher], steps.lane[step] >> 1, slot, change)


@kernel_with(**INLINED)
def may_take(steps: Steps, fleet: Fleet, searcher: int, step: int, from_m: float) -> bool:
    """Whether the range allows a step. One who does not return may begin a step that they cannot finish."""
    needed_m = fleet.home_m[searcher, steps.head[step]] + steps.length_m[step] * fleet.returns[searcher]
    return bool(from_m + needed_m < fleet.range_m[searcher])


@kernel_with(**HOT)
def weigh_tree(
    steps: Steps, sightings: Sightings, fleet: Fleet, tally: Tally, tree: Tree, count: int, searcher: int, used_m: float
) -> None:
    """Fill in `gain`, counting nobody twice on any one path from the root. Steps out of range gain nothing."""
    for entry in range(count):
        tree.child[entry], tree.gain[entry] = 0, 0.0
    for entry in range(1, count):
        parent = tree.parent[entry]
        if may_take(steps, fleet, searcher, tree.step[entry], used_m + tree.away_m[parent]):
            tree.sibling[entry], tree.child[parent] = tree.child[parent], entry
    entry, change = tree.child[0], 1
    while entry:
        from_m = used_m + tree.away_m[tree.parent[entry]]
        gain = count_step(steps, sightings, fleet, tally, searcher, tree.step[entry], from_m, change)
        if change > 0:
            tree.gain[entry] = gain
            entry, change = (tree.child[entry], 1) if tree.child[entry] else (entry, -1)
        else:
            entry, change = (tree.sibling[entry], 1) if tree.sibling[entry] else (tree.parent[entry], -1)


def path_to(tree: Tree, entry: int) -> list[int]:
    path = []
    while entry:
        path.append(int(tree.step[entry]))
        entry = int(tree.parent[entry])
    return path[::-1]
