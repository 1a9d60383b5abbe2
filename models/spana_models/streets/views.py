"""What the network sees at a junction: a small graph of the streets ahead. Training and planning share this code.

Row 0 is the searcher. Each street they could take is a row that points to it, and the nearest streets beyond point
to the street before them. Probabilities are given in metres of good street, so views of all towns look alike.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spana_models.arrays import Bools, Floats, Ints
from spana_models.jit import kernel_with
from spana_models.streets.field import Fleet, Walk
from spana_models.streets.graph import Steps
from spana_models.streets.patrol import Patrol
from spana_models.streets.sightings import HOT, INLINED, Sightings, Tally, rows_seen, slot_at
from spana_models.streets.trees import Tree, count_step, grow_tree, weigh_tree

FEATURES = (
    *("best path 100 m", "best path 400 m", "best path 1500 m", "all paths 400 m", "best rate", "best long rate"),
    *("found", "found per metre", "length", "distance", "towards 400 m", "towards 2 km", "level 400 m", "level 2 km"),
    *("passes", "ways out", "range left", "turns back", "is a choice"),
)
_MOST_CHOICES = 8
_STREETS_BEYOND = 3
MOST_ROWS = 1 + _MOST_CHOICES * (1 + _STREETS_BEYOND)

_TREE_NODES = 400
_HORIZONS_M = (100.0, 400.0, 1500.0, 400.0)
_FAR_HORIZONS_M = (400.0, 2000.0)
_FAR_CELL_M = 150.0
_OUTLOOKS = 6
_MOST_EXTRA_PASSES = 2


class View(NamedTuple):
    """A row of `features` per street, and the `parent` row that each points to. Those that point to 0 are `streets`."""

    features: Floats
    parent: Ints
    streets: list[Walk]


class _Scene(NamedTuple):
    """`far[horizon, node]` is minus the log of the best unseen density anywhere, discounted by the way there."""

    at_junction: Bools
    rate: float
    far: Floats
    outlook: Floats
    features: Floats
    parent: Ints


class Lookout:
    """Describes the choices in a patrol. `rate` is the probability per metre of the best streets at the outset."""

    def __init__(self, patrol: Patrol) -> None:
        self.patrol, graph = patrol, patrol.field.graph
        self._length_m = np.diff(graph.pieces.span_m).ravel()
        self.piece_m = graph.pieces.point_at(graph.pieces.span_m.mean(axis=1))
        self._cell = np.unique(np.floor(self.piece_m / _FAR_CELL_M) @ [1, 1j], return_inverse=True)[1]
        self._node_cell = np.zeros(graph.node_count, np.int64)
        self._node_cell[graph.steps.head] = self._cell[graph.steps.lane // 2]
        # One search from an extra node, which has a link to every other, finds the best target for all nodes at once.
        back = sparse.csr_array(graph.matrix.T)
        self._links = sparse.vstack([back, np.ones((1, graph.node_count))], format="csr")
        self._links.resize(graph.node_count + 1, graph.node_count + 1)

        density, range_m = self._density(0), patrol.fleet.range_m.sum()
        order = np.argsort(-density)
        best = order[: np.searchsorted(np.cumsum(self._length_m[order]), range_m) + 1]
        self.rate = max(float(np.average(density[best], weights=self._length_m[best])), 1e-15)
        self._refresh_m, self._refreshed_m = max(400.0, float(range_m) / 100), -np.inf
        self._scene = _Scene(
            graph.at_junction,
            self.rate,
            np.zeros((len(_FAR_HORIZONS_M), graph.node_count)),
            np.zeros((_TREE_NODES, _OUTLOOKS)),
            np.zeros((MOST_ROWS, len(FEATURES)), np.float32),
            np.zeros(MOST_ROWS, np.int64),
        )

    def watch(self, patrol: Patrol) -> None:
        """Turn to another patrol in the same field."""
        self.patrol, self._refreshed_m = patrol, -np.inf

    def view(self, searcher: int) -> View | None:
        """The searcher's choices, or None when the range allows no street."""
        patrol, scene = self.patrol, self._scene
        streets = patrol.streets_ahead(searcher)
        if not streets:
            return None
        if patrol.used_m.sum() > self._refreshed_m + self._refresh_m:
            self._look_far(searcher)
        # Leaving out well-trodden streets guarantees that no policy paces the same two streets for ever.
        passes = [_passes(*patrol.state, searcher, street[0]) for street in streets]
        streets = [each for each, n in zip(streets, passes, strict=True) if n <= min(passes) + _MOST_EXTRA_PASSES]
        last = patrol.paths[searcher][-1] if patrol.paths[searcher] else -1
        scene.features[:], rows = 0, 1
        for street in streets[:_MOST_CHOICES]:
            path = np.array(street, np.int32)
            rows = _describe(*patrol.state, patrol.tree, scene, searcher, patrol.used_m[searcher], last, path, rows)
        return View(scene.features[:rows].copy(), scene.parent[:rows].copy(), streets[:_MOST_CHOICES])

    def _density(self, searcher: int) -> Floats:
        """Unseen probability per metre of each piece. A piece sees past its ends, which a long street would not add."""
        patrol, unseen = self.patrol, np.zeros(len(self._length_m))
        time_s = patrol.used_m[searcher] / patrol.fleet.speed_m_s[searcher]
        _count_unseen(patrol.field.sightings, patrol.tally, patrol.fleet.layer[searcher], time_s, unseen)
        return np.asarray(unseen / (self._length_m + 2 * patrol.field.problem.searchers[searcher].sight_m))

    def _look_far(self, searcher: int) -> None:
        worth_m = np.bincount(self._cell, self._density(searcher) * self._length_m) / self.rate
        density = (worth_m / (np.bincount(self._cell, self._length_m) + _FAR_CELL_M))[self._node_cell]
        nodes, ceiling = len(density), 10.0
        for far, horizon_m in zip(self._scene.far, _FAR_HORIZONS_M, strict=True):
            self._links.data[-nodes:] = horizon_m * (ceiling - np.log(density + 1e-9).clip(max=ceiling - 1))
            far[:] = csgraph.dijkstra(self._links, indices=nodes)[:nodes] / horizon_m - ceiling
        self._refreshed_m = self.patrol.used_m.sum()


def network_inputs(features: Floats, parent: Ints, rows: Ints) -> dict[str, Floats | Ints]:
    """Join views that are stacked in `features` and `parent`, with `rows` rows each, into one graph.

    `edges` and `choices` have shape (2, n): a street's row, and the row it points to.
    """
    first = np.repeat(np.cumsum(rows) - rows, rows)
    street = np.flatnonzero(np.arange(len(first)) != first)
    edges = np.stack([street, (first + parent)[street]])
    return {"features": features, "edges": edges, "choices": edges[:, parent[street] == 0]}


@kernel_with(**INLINED)
def _passes(steps: Steps, sightings: Sightings, fleet: Fleet, tally: Tally, searcher: int, step: int) -> int:
    return int(tally.passes[rows_seen(sightings, fleet.layer[searcher], steps.lane[step] >> 1, 0).start])


@kernel_with(**HOT)
def _count_unseen(sightings: Sightings, tally: Tally, layer: int, time_s: float, unseen: Floats) -> None:
    for piece in range(len(unseen)):
        for row in rows_seen(sightings, layer, piece, slot_at(sightings, time_s)):
            for entry in range(sightings.first[row], sightings.first[row + 1]):
                group = sightings.group[entry]
                unseen[piece] += sightings.weight[group] * (tally.views[group] == 0)


@kernel_with(**INLINED)
def _look_ahead(tree: Tree, count: int, outlook: Floats, found: float, length_m: float) -> None:
    """For each entry, the discounted probability beyond it and the best rates through it, from the searcher.

    The root lies `length_m` away, after `found`. Afterwards `tree.gain` holds the total from the searcher.
    """
    tree.gain[0] = found
    for entry in range(count):
        tree.gain[entry] += tree.gain[tree.parent[entry]] if entry else 0.0
        outlook[entry, 0] = outlook[entry, 1] = outlook[entry, 2] = outlook[entry, 3] = 0.0
        outlook[entry, 4] = tree.gain[entry] / (length_m + tree.away_m[entry] + 50)
        outlook[entry, 5] = tree.gain[entry] / (length_m + tree.away_m[entry] + 400)
    for entry in range(count - 1, 0, -1):
        parent = tree.parent[entry]
        gain, step_m = tree.gain[entry] - tree.gain[parent], tree.away_m[entry] - tree.away_m[parent]
        for k in range(4):
            value = (gain / _HORIZONS_M[k] + outlook[entry, k]) / (1 + step_m / _HORIZONS_M[k])
            outlook[parent, k] = max(outlook[parent, k], value) if k < 3 else outlook[parent, k] + value
        for k in range(4, _OUTLOOKS):
            outlook[parent, k] = max(outlook[parent, k], outlook[entry, k])


@kernel_with(**HOT)
def _describe(
    steps: Steps,
    sightings: Sightings,
    fleet: Fleet,
    tally: Tally,
    tree: Tree,
    scene: _Scene,
    searcher: int,
    used_m: float,
    last_step: int,
    street: Ints,
    first_row: int,
) -> int:
    """Write the rows of one choice and of the streets beyond it. Returns the next free row."""
    found, length_m, here = 0.0, 0.0, steps.tail[street[0]]
    for step in street:
        found += count_step(steps, sightings, fleet, tally, searcher, step, used_m + length_m, 1)
        length_m += steps.length_m[step]
    count = grow_tree(steps, tree, steps.head[street[-1]], _TREE_NODES)
    weigh_tree(steps, sightings, fleet, tally, tree, count, searcher, used_m + length_m)
    along_m = 0.0
    for step in street:
        count_step(steps, sightings, fleet, tally, searcher, step, used_m + along_m, -1)
        along_m += steps.length_m[step]
    _look_ahead(tree, count, scene.outlook, found, length_m)

    row, row_of = first_row, tree.child
    for entry in range(count):
        if entry and not scene.at_junction[tree.node[entry]]:
            continue
        if row > first_row + _STREETS_BEYOND:
            break
        step, own, own_m, scene.parent[row], row_of[entry] = street[0], found, length_m, 0, row
        if entry:
            before = tree.parent[entry]
            while before and not scene.at_junction[tree.node[before]]:
                before = tree.parent[before]
            step, scene.parent[row] = tree.step[entry], row_of[before]
            own, own_m = tree.gain[entry] - tree.gain[before], tree.away_m[entry] - tree.away_m[before]
        node, away_m, features = tree.node[entry], length_m + tree.away_m[entry], scene.features[row]
        for k in range(_OUTLOOKS):
            value = scene.outlook[entry, k]
            value = (own / _HORIZONS_M[k] + value) / (1 + own_m / _HORIZONS_M[k]) if k < 4 else value
            features[k] = 2 * math.log1p(2 * value / scene.rate)
        features[6] = math.log1p(own / scene.rate / 50)
        features[7] = math.log1p(2 * own / scene.rate / (own_m + 5))
        features[8], features[9] = math.log1p(own_m / 30), math.log1p(away_m / 100)
        for k in range(2):
            nearer_m = (scene.far[k, here] - scene.far[k, node]) * _FAR_HORIZONS_M[k]
            features[10 + k] = max(nearer_m / (away_m + 20), -1.0)
            features[12 + k] = math.log1p(4 * math.exp(-scene.far[k, node]))
        features[14] = min(_passes(steps, sightings, fleet, tally, searcher, step), 4) / 2
        features[15] = (steps.first[node + 1] - steps.first[node] - 3) / 2
        left_m = fleet.range_m[searcher] - used_m - away_m - fleet.home_m[searcher, node]
        features[16] = math.exp(-max(left_m, 0.0) / 800)
        features[17] = entry == 0 and last_step >= 0 and steps.lane[step] == steps.lane[last_step] ^ 1
        features[18] = entry == 0
        row += 1
    return row
