"""The streets that one means of travel can use, as edges from junction to junction."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse import csgraph

from spana_models.arrays import Bools, Floats, Ints
from spana_models.errors import InputError
from spana_models.landscape.access import find_profile
from spana_models.landscape.model import Landscape, Shapes, is_bridge, is_tunnel, polylines, run_of_each
from spana_models.landscape.turns import Run, TurnGraph, banned_runs, build_turn_graph

_SHORTEST_EDGE_M = 0.001
_ISLAND_M = 2000.0
"""A part of the network shorter than this is an island, unless it is the largest."""
_DETOUR_M = 100.0
"""How much farther a start may be moved to keep it off an island."""


class Snap(NamedTuple):
    edge: int
    along_m: float
    distance_m: float


@dataclass(frozen=True, eq=False)
class StreetNetwork:
    """Edge e runs through `points_m[offsets[e]:offsets[e + 1]]`, from junction `ends[e, 0]` to `ends[e, 1]`.

    Arc 2e travels it that way and arc 2e + 1 the other; `allowed[e]` says which of the two are legal. Each of
    `banned_turns` is a run of arcs that may not follow one another. Nothing on the surface is in sight from a tunnel.
    """

    profile: str
    junction_xy_m: Floats
    ends: Ints
    length_m: Floats
    allowed: Bools
    tunnel: Bools
    bridge: Bools
    names: NDArray[np.object_]
    kinds: NDArray[np.object_]
    points_m: Floats
    offsets: Ints
    banned_turns: list[Run]

    @property
    def arc_tails(self) -> Ints:
        return self.ends.ravel()

    @property
    def arc_heads(self) -> Ints:
        return self.ends[:, ::-1].ravel()

    @cached_property
    def lines(self) -> Shapes:
        return polylines(self.points_m, self.offsets)

    @cached_property
    def on_island(self) -> Bools:
        """The edges of small parts that nothing joins to the rest, such as a courtyard path."""
        size = len(self.junction_xy_m)
        links = sparse.csr_array((self.length_m, self.ends.T), shape=(size, size))
        part = csgraph.connected_components(links, directed=False)[1][self.ends[:, 0]]
        part_length_m = np.bincount(part, self.length_m)
        return np.asarray(part_length_m[part] < min(_ISLAND_M, part_length_m.max()))

    def turn_graph(self) -> TurnGraph:
        return build_turn_graph(self.ends, self.allowed, self.length_m, self.banned_turns)

    def snap(self, xy_m: ArrayLike) -> Snap:
        """The nearest place on a street, passing over tunnels and islands when there is a better street close by."""
        point = shapely.Point(xy_m)
        distance_m = shapely.distance(self.lines, point)
        edge = int(np.argmin(distance_m + _DETOUR_M * (self.tunnel | self.on_island)))
        return Snap(edge, float(self.lines[edge].project(point)), float(distance_m[edge]))

    def reachable(self, edge: int, *, and_back: bool = False) -> Bools:
        """The edges that can legally be reached from `edge` and, with `and_back`, left again to return to it."""
        arcs, successors = self.turn_graph()
        starts = np.flatnonzero((arcs // 2 == edge) & self.allowed.ravel()[arcs])
        reached: Bools = np.isfinite(csgraph.dijkstra(successors, indices=starts, min_only=True))
        if and_back:
            reached &= np.isfinite(csgraph.dijkstra(successors.T, indices=starts, min_only=True))
        return np.isin(np.arange(len(self.ends)), arcs[reached] // 2)


def street_network(landscape: Landscape, profile: str) -> StreetNetwork:
    """Cut the ways that `profile` (foot, bike, car or ugv) may use at every junction."""
    rules, ways = find_profile(profile), landscape.ways
    directions = np.array([rules.directions(tags) for tags in ways.tags], dtype=bool).reshape(-1, 2)
    way_of = run_of_each(ways.offsets)
    usable = directions[way_of].any(axis=1)
    nodes, way_of = ways.nodes[usable], way_of[usable]
    if not len(nodes):
        raise InputError(f"The map has no streets that the {profile} profile may use. Check that it covers the area.")

    blocked = np.isin(nodes, [node for node, tags in ways.barriers.items() if not rules.may_pass(tags)])
    first, last = _cut(nodes, way_of, blocked)
    offsets = np.concatenate([[0], np.cumsum(last - first + 1)])
    edge_of = run_of_each(offsets)
    points_m = ways.node_xy_m[nodes[np.arange(offsets[-1]) + (first - offsets[:-1])[edge_of]]]
    step_m = np.hypot(*np.diff(points_m, axis=0).T) * (np.diff(edge_of) == 0)

    # Every street that meets a barrier gets a dead end of its own there.
    spans = np.column_stack([first, last])
    end_nodes = np.where(blocked[spans], len(ways.node_xy_m) + np.arange(spans.size).reshape(-1, 2), nodes[spans])
    _, example, ends = np.unique(end_nodes.ravel(), return_index=True, return_inverse=True)
    way = way_of[first]
    return StreetNetwork(
        profile=profile,
        junction_xy_m=ways.node_xy_m[nodes[spans.ravel()[example]]],
        ends=ends.reshape(-1, 2),
        length_m=np.maximum(np.bincount(edge_of[1:], step_m), _SHORTEST_EDGE_M),
        allowed=directions[way],
        tunnel=np.array([is_tunnel(tags) for tags in ways.tags])[way],
        bridge=np.array([is_bridge(tags) for tags in ways.tags])[way],
        names=np.array([tags.get("name") or tags.get("ref", "") for tags in ways.tags], dtype=object)[way],
        kinds=np.array([tags["highway"] for tags in ways.tags], dtype=object)[way],
        points_m=points_m,
        offsets=offsets,
        banned_turns=banned_runs(ways.restrictions, rules, end_nodes, directions[way], ways.ids[way]),
    )


def _cut(nodes: Ints, way_of: Ints, blocked: Bools) -> tuple[Ints, Ints]:
    """Where in `nodes` each edge begins and ends: at the ends of ways, at shared nodes and at barriers."""
    way_end = (np.diff(way_of, prepend=-1) != 0) | (np.diff(way_of, append=-1) != 0)
    cuts = np.flatnonzero(way_end | blocked | (np.bincount(nodes)[nodes] > 1))
    same_way = way_of[cuts[:-1]] == way_of[cuts[1:]]
    return cuts[:-1][same_way], cuts[1:][same_way]
