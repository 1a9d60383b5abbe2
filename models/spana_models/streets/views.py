"""What the network sees at a junction: a small graph of the streets ahead. Training and planning share this code.

Row 0 is the searcher. Each street they could take is a row that points to it, and the nearest streets beyond point
to the street before them. Probabilities are given in metres of good street, so views of all towns look alike.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from spana_models.arrays import Bools, Floats, Ints
from spana_models.jit import kernel_with
from spana_models.streets.field import Fleet, Walk
from spana_models.streets.graph import Steps
from spana_models.streets.patrol import Patrol, passes_along
from spana_models.streets.sightings import HOT, INLINED, Sightings, Tally, rows_seen, slot_at
from spana_models.streets.trees import Tree, count_step, grow_tree, weigh_tree

FEATURES = (
    *("best path 100 m", "best path 400 m", "best path 1500 m", "all paths 400 m", "best rate", "best long rate"),
    *("found", "found per metre", "length", "distance", "towards 400 m", "towards 2 km", "level 400 m", "level 2 km"),
    *("passes", "ways out", "range left", "turns back", "is a choice"),
    *("cheap side trips", "cheap tour", "dear side trips", "dear tour"),
    *("district 200 m", "district 600 m", "slope 200 m", "slope 600 m"),
    *("long range left", "way home", "rate left", "reach"),
)
_MOST_CHOICES = 8
_STREETS_BEYOND = 6
MOST_ROWS = 1 + _MOST_CHOICES * (1 + _STREETS_BEYOND)

_TREE_NODES = 400
_HORIZONS_M = (100.0, 400.0, 1500.0, 400.0)
_FAR_HORIZONS_M = (400.0, 2000.0)
_FAR_CELL_M = 150.0
_OUTLOOKS = 6
_TOUR_PRICES = (0.3, 0.7)
"""What a metre of a tour costs, as a share of what a metre of the best streets finds."""
_DISTRICTS_M = (200.0, 600.0)
_DISTRICT_CELL_M = 100.0
_MOST_DISTRICT_CELLS = 200
_MOST_EXTRA_PASSES = 2


class View(NamedTuple):
    """A row of `features` per street, and the `parent` row that each points to. Those that point to 0 are `streets`."""

    features: Floats
    parent: Ints
    streets: list[Walk]

    @property
    def choices(self) -> Ints:
        """The row of each of `streets`."""
        return np.flatnonzero(self.parent == 0)[1:]


class _Scene(NamedTuple):
    """`far[horizon, node]` is minus the log of the best unseen density anywhere, discounted by the way there.

    `district[width, node]` is the unseen probability around a node, over that of the best district at the outset.
    """

    at_junction: Bools
    rate: float
    rate_left: float
    far: Floats
    district: Floats
    tours: Floats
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

        node_m = np.zeros((graph.node_count, 2))
        node_m[graph.steps.head] = graph.pieces.point_at(graph.pieces.span_m.ravel()[graph.steps.lane ^ 1])
        corner_m = self.piece_m.min(axis=0)
        self._grid_m = max(_DISTRICT_CELL_M, float((self.piece_m - corner_m).max()) / _MOST_DISTRICT_CELLS)
        self._piece_at = np.rint((self.piece_m - corner_m) / self._grid_m).astype(np.int64).T
        self._node_at = ((node_m - corner_m) / self._grid_m).T

        density, range_m = self._density(0), float(patrol.fleet.range_m.sum())
        self.rate = max(self._best_rate(density, range_m), 1e-15)
        self._best_district = self._districts(density).max(axis=1, keepdims=True).clip(1e-15)
        self._refresh_m, self._refreshed_m = max(400.0, range_m / 100), -np.inf
        self._scene = _Scene(
            graph.at_junction,
            self.rate,
            1.0,
            np.zeros((len(_FAR_HORIZONS_M), graph.node_count)),
            np.zeros((len(_DISTRICTS_M), graph.node_count)),
            np.zeros((_TREE_NODES, len(_TOUR_PRICES), 2)),
            np.zeros((_TREE_NODES, _OUTLOOKS)),
            np.zeros((MOST_ROWS, len(FEATURES)), np.float32),
            np.zeros(MOST_ROWS, np.int64),
        )

    def watch(self, patrol: Patrol) -> None:
        """Turn to another patrol in the same field."""
        self.patrol, self._refreshed_m = patrol, -np.inf

    def view(self, searcher: int) -> View | None:
        """The searcher's choices, or None when the range allows no street worth taking."""
        patrol = self.patrol
        streets = patrol.streets_ahead(searcher)
        if not streets:
            return None
        if patrol.used_m.sum() > self._refreshed_m + self._refresh_m:
            self._look_far(searcher)
        # Leaving out well-trodden streets guarantees that no policy paces the same two streets for ever.
        passes = [passes_along(*patrol.state, searcher, street[0]) for street in streets]
        streets = [each for each, n in zip(streets, passes, strict=True) if n <= min(passes) + _MOST_EXTRA_PASSES]
        last = patrol.paths[searcher][-1] if patrol.paths[searcher] else -1
        scene, rows = self._scene, 1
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

    def _best_rate(self, density: Floats, range_m: float) -> float:
        """The mean density of the best pieces that add up to `range_m`, wherever they lie."""
        order = np.argsort(-density)
        best = order[: np.searchsorted(np.cumsum(self._length_m[order]), range_m) + 1]
        return float(np.average(density[best], weights=self._length_m[best]))

    def _districts(self, density: Floats) -> Floats:
        """The probability around each node, blurred over each of the widths."""
        grid = np.zeros(self._piece_at.max(axis=1) + 1)
        np.add.at(grid, tuple(self._piece_at), density * self._length_m)
        blurred = (ndimage.gaussian_filter(grid, width_m / self._grid_m, mode="constant") for width_m in _DISTRICTS_M)
        return np.array([ndimage.map_coordinates(each, self._node_at, order=1, mode="nearest") for each in blurred])

    def _look_far(self, searcher: int) -> None:
        unseen, left_m = self._density(searcher), (self.patrol.fleet.range_m - self.patrol.used_m).sum()
        self._scene = self._scene._replace(
            rate_left=self._best_rate(unseen, left_m) / self.rate,
            district=self._districts(unseen) / self._best_district,
        )
        worth_m = np.bincount(self._cell, unseen * self._length_m) / self.rate
        density = (worth_m / (np.bincount(self._cell, self._length_m) + _FAR_CELL_M))[self._node_cell]
        nodes, ceiling = len(density), 10.0
        for far, horizon_m in zip(self._scene.far, _FAR_HORIZONS_M, strict=True):
            self._links.data[-nodes:] = horizon_m * (ceiling - np.log(density + 1e-9).clip(max=ceiling - 1))
            far[:] = csgraph.dijkstra(self._links, indices=nodes)[:nodes] / horizon_m - ceiling
        self._refreshed_m = self.patrol.used_m.sum()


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


@kernel_with(**INLINED)
def _price_tours(tree: Tree, count: int, tours: Floats, rate: float) -> None:
    """For each entry and price, the profit in metres of the side trips that come back to it, and of the best tour.

    A tour is a path onward with side trips along it. `tree.gain` must hold totals from the searcher.
    """
    for k in range(len(_TOUR_PRICES)):
        for entry in range(count):
            tours[entry, k, 0] = tours[entry, k, 1] = 0.0
        # Until an entry's turn comes, its second figure is only what the best tour adds to the side trips.
        for entry in range(count - 1, 0, -1):
            tours[entry, k, 1] += tours[entry, k, 0]
            parent = tree.parent[entry]
            cost_m = _TOUR_PRICES[k] * (tree.away_m[entry] - tree.away_m[parent])
            profit_m = (tree.gain[entry] - tree.gain[parent]) / rate - cost_m
            trip_m = max(profit_m - cost_m + tours[entry, k, 0], 0.0)
            tours[parent, k, 0] += trip_m
            tours[parent, k, 1] = max(tours[parent, k, 1], profit_m + tours[entry, k, 1] - trip_m)
        tours[0, k, 1] += tours[0, k, 0]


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
    _price_tours(tree, count, scene.tours, scene.rate)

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
        features[14] = min(passes_along(steps, sightings, fleet, tally, searcher, step), 4) / 2
        features[15] = (steps.first[node + 1] - steps.first[node] - 3) / 2
        left_m = fleet.range_m[searcher] - used_m - away_m - fleet.home_m[searcher, node]
        features[16] = math.exp(-max(left_m, 0.0) / 800)
        features[17] = node == here if entry else last_step >= 0 and steps.lane[step] == steps.lane[last_step] ^ 1
        features[18] = entry == 0
        for k in range(2):
            features[19 + 2 * k] = math.log1p(scene.tours[entry, k, 0] / 50) / 2
            features[20 + 2 * k] = math.log1p(scene.tours[entry, k, 1] / 50) / 2
            features[23 + k] = 2 * math.sqrt(scene.district[k, node])
            rise = math.log((scene.district[k, node] + 1e-3) / (scene.district[k, here] + 1e-3))
            features[25 + k] = math.tanh(rise * _DISTRICTS_M[k] / (away_m + 20))
        features[27] = 2 * math.exp(-max(left_m, 0.0) / 4000)
        features[28] = 2 - 2 / (1 + fleet.home_m[searcher, node] / (max(left_m, 0.0) + 1))
        features[29], features[30] = min(scene.rate_left, 3.0), math.log1p(min(tree.away_m[count - 1], 2000.0) / 300)
        row += 1
    return row
