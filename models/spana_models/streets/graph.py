"""The streets within range, cut into short pieces, as a directed graph in which every walk is legal.

One-way streets are missing steps. A junction with banned turns has a node of its own for each restricted way in,
which lacks the banned ways out. So no planner needs to know the traffic rules.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from spana_models.arrays import Bools, Floats, Ints
from spana_models.landscape import StreetNetwork
from spana_models.landscape.model import run_of_each
from spana_models.landscape.network import Snap

_GAP_M = 1.0
"""Keeps one street's end apart from the next one's beginning on the common axis."""


class Steps(NamedTuple):
    """Step s leads from node `tail[s]` to `head[s]`; `first[n]:first[n + 1]` are the steps that leave node n.

    `lane` is twice the piece that a step travels, plus one if it goes against the street's own direction.
    """

    first: Ints
    tail: Ints
    head: Ints
    lane: Ints
    length_m: Floats


@dataclass(frozen=True, eq=False)
class Pieces:
    """All streets lie end to end on one axis. Piece p is the span `span_m[p]` of it, and part of street `edge[p]`."""

    network: StreetNetwork
    axis_m: Floats
    edge: Ints
    span_m: Floats

    def point_at(self, along_m: Floats) -> Floats:
        return np.stack([np.interp(along_m, self.axis_m, column) for column in self._columns], axis=-1)

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.network.points_m.T)

    @cached_property
    def segments(self) -> tuple[Floats, Ints]:
        """The straight parts of the pieces in order: their ends, shape (n, 2, 2), and the piece each belongs to."""
        marks_m = np.union1d(self.axis_m, self.span_m)
        middle_m = (marks_m[:-1] + marks_m[1:]) / 2
        piece = np.searchsorted(self.span_m[:, 0], middle_m) - 1
        inside = (piece >= 0) & (middle_m < self.span_m[piece, 1])
        return self.point_at(np.column_stack([marks_m[:-1], marks_m[1:]])[inside]), piece[inside]


@dataclass(frozen=True, eq=False)
class StreetGraph:
    """`starts` holds the node of each searcher's start, and `at_junction` marks the nodes where streets end."""

    pieces: Pieces
    steps: Steps
    starts: Ints
    at_junction: Bools

    @property
    def node_count(self) -> int:
        return len(self.steps.first) - 1

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """The length of the shortest step from each node to each neighbour."""
        steps, by_length = self.steps, np.argsort(self.steps.length_m)
        pair = steps.tail.astype(np.int64) * self.node_count + steps.head
        kept = by_length[np.unique(pair[by_length], return_index=True)[1]]
        entries = steps.length_m[kept], (steps.tail[kept], steps.head[kept])
        return sparse.csr_array(entries, shape=(self.node_count,) * 2)


def build_graph(network: StreetNetwork, starts: list[Snap], range_m: float) -> StreetGraph:
    """Cut the streets within `range_m` of the starts finely enough to turn round, or stop, part-way along one."""
    pieces, start_pieces = _cut(network, starts, range_m)
    lane, tail, head, first_inner = _link(pieces, start_pieces)
    nodes, renumbered = np.unique(np.concatenate([tail, head]), return_inverse=True)
    order = np.argsort(tail, kind="stable")
    tail, head = renumbered.astype(np.int32).reshape(2, -1)[:, order]
    steps = Steps(
        first=np.searchsorted(tail, np.arange(len(nodes) + 1)).astype(np.int32),
        tail=np.ascontiguousarray(tail),
        head=np.ascontiguousarray(head),
        lane=lane[order].astype(np.int32),
        length_m=np.diff(pieces.span_m).ravel()[lane[order] // 2],
    )
    return StreetGraph(pieces, steps, np.searchsorted(nodes, first_inner + start_pieces), nodes < first_inner)


def _edges_in_range(network: StreetNetwork, starts: list[Snap], range_m: float) -> Ints:
    # The shortest of parallel streets must count, so each street is a node of its own between its junctions.
    junctions, edges = len(network.junction_xy_m), np.arange(len(network.ends))
    halves = np.repeat(network.length_m / 2, 2), (junctions + np.repeat(edges, 2), network.ends.ravel())
    links = sparse.csr_array(halves, shape=(junctions + len(edges),) * 2)
    origins = network.ends[[start.edge for start in starts]].ravel()
    away_m = csgraph.dijkstra(links, directed=False, indices=origins, min_only=True, limit=range_m)
    return np.asarray(edges[np.isfinite(away_m[network.ends]).any(axis=1)])


def _cut(network: StreetNetwork, starts: list[Snap], range_m: float) -> tuple[Pieces, Ints]:
    """The pieces, and for each start the piece that ends there."""
    within_street = np.diff(run_of_each(network.offsets)) == 0
    stride_m = np.where(within_street, np.hypot(*np.diff(network.points_m, axis=0).T).clip(1e-3), _GAP_M)
    axis_m = np.concatenate([[0], np.cumsum(stride_m)])
    begin_m = axis_m[network.offsets[:-1]]
    length_m = axis_m[network.offsets[1:] - 1] - begin_m

    edges = _edges_in_range(network, starts, range_m)
    counts = np.ceil(length_m[edges] / np.clip(range_m / 250, 20, 150)).astype(np.int64)
    edge, number = np.repeat(edges, counts + 1), _count_within(counts + 1)
    cuts_m = begin_m[edge] + length_m[edge] * number / np.repeat(counts, counts + 1)

    # A start is a node inside its street. It keeps clear of junctions where turning there could dodge a ban.
    start_edges = np.array([start.edge for start in starts])
    margin_m = np.minimum(5.0 if network.banned_turns else 0.01, length_m[start_edges] / 2)
    along_m = np.clip([start.along_m for start in starts], margin_m, length_m[start_edges] - margin_m)
    starts_m = begin_m[start_edges] + along_m

    cuts_m, example = np.unique(np.concatenate([cuts_m, starts_m]).round(4), return_index=True)
    edge = np.concatenate([edge, start_edges])[example]
    same = edge[:-1] == edge[1:]
    span_m = np.column_stack([cuts_m[:-1], cuts_m[1:]])[same]
    return Pieces(network, axis_m.round(4), edge[1:][same], span_m), np.searchsorted(span_m[:, 1], starts_m.round(4))


def _link(pieces: Pieces, start_pieces: Ints) -> tuple[Ints, Ints, Ints, int]:
    """Each step's lane, tail and head, and the number of the node after piece 0.

    Nodes are numbered: junctions, restricted ways into junctions, the ends of pieces, and nodes of one direction only.
    """
    network = pieces.network
    arcs, successors = network.turn_graph()
    junctions, plain = len(network.junction_xy_m), np.arange(len(arcs)) < network.ends.size
    ways_out = np.bincount(network.arc_tails[network.allowed.ravel()], minlength=junctions)
    restricted = successors.astype(bool) @ plain.astype(np.int64) != ways_out[network.arc_heads[arcs]]
    arrival = np.where(restricted, junctions + np.arange(len(arcs)), network.arc_heads[arcs])

    first_piece = np.searchsorted(pieces.edge, np.arange(len(network.ends) + 1))
    counts = np.diff(first_piece)[arcs // 2] * network.allowed.ravel()[arcs]
    state, number = np.repeat(np.arange(len(arcs)), counts), _count_within(counts)
    edge, backward = np.divmod(arcs[state], 2)
    piece = np.where(backward, first_piece[edge + 1] - 1 - number, first_piece[edge] + number)
    lane = 2 * piece + backward

    # Sharing the nodes inside a street between its two directions is what allows turning back there. Cars may not.
    first_inner, behind = junctions + len(arcs), piece - backward
    shared = plain[state] & ((network.profile != "car") | np.isin(behind, start_pieces))
    head = first_inner + np.where(shared, behind, len(pieces.edge) + np.arange(len(state)))
    head = np.where(number == counts[state] - 1, arrival[state], head)
    tail = np.where(number == 0, network.arc_tails[arcs[state]], np.roll(head, 1))
    ordinary = np.flatnonzero(plain[state] | (number > 0))

    source, target = successors.nonzero()
    onward = restricted[source] & (counts[source] > 0) & (counts[target] > 0)
    rows = np.concatenate([ordinary, (np.cumsum(counts) - counts)[target[onward]]])
    return lane[rows], np.concatenate([tail[ordinary], arrival[source[onward]]]), head[rows], first_inner


def _count_within(counts: Ints) -> Ints:
    """0 to count - 1 for each count in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
