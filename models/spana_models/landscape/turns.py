"""Turn restrictions as banned runs of arcs, and the graph in which every walk obeys them.

Arc 2e runs along edge e and arc 2e + 1 against it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from spana_models.arrays import Bools, Floats, Ints
from spana_models.landscape.access import Profile
from spana_models.landscape.model import Restriction

Run = tuple[int, ...]
"""Arcs travelled one after another."""

_LONGEST_RUN = 30


class TurnGraph(NamedTuple):
    """State s is "having travelled arc `arcs[s]`"; `successors[s, t]` is the length of the arc that t enters.

    The first states are the arcs themselves. Further states are copies that remember being part of the way through
    a restriction that spans several streets.
    """

    arcs: Ints
    successors: sparse.csr_array


def _leaving(tails: Ints, usable: Bools) -> sparse.csr_array:
    """A row for each junction, marking the usable arcs that leave it."""
    arcs = np.flatnonzero(usable)
    return sparse.csr_array((np.ones(len(arcs)), (tails[arcs], arcs)), shape=(tails.max() + 1, len(tails)))


def _row(matrix: sparse.csr_array, row: int) -> list[int]:
    columns: list[int] = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()
    return columns


def banned_runs(
    restrictions: list[Restriction], profile: Profile, end_nodes: Ints, allowed: Bools, way_ids: Ints
) -> list[Run]:
    """Translate restrictions, given each edge's end nodes, directions and way. Those that do not fit are ignored."""
    binding = [(each, rule) for each in restrictions if (rule := profile.turn_rule(each.tags))]
    if not binding:
        return []
    heads, way_of = end_nodes[:, ::-1].ravel().tolist(), np.repeat(way_ids, 2).tolist()
    leaving = _leaving(end_nodes.ravel(), allowed.ravel())
    arcs_of = defaultdict(list)
    for arc in np.flatnonzero(allowed.ravel()).tolist():
        arcs_of[way_of[arc]].append(arc)

    def complete(run: Run, restriction: Restriction) -> Iterator[Run]:
        through = {way_of[arc] for arc in run[1:]} == set(restriction.via_ways)
        for arc in _row(leaving, heads[run[-1]]):
            if way_of[arc] == restriction.to_way and through:
                yield (*run, arc)
            elif way_of[arc] in restriction.via_ways and len(run) < _LONGEST_RUN and not {arc, arc ^ 1} & set(run):
                yield from complete((*run, arc), restriction)

    banned: set[Run] = set()
    for restriction, rule in binding:
        firsts = [arc for arc in arcs_of[restriction.from_way] if restriction.via_node in (None, heads[arc])]
        runs = [run for arc in firsts for run in complete((arc,), restriction)]
        if rule.endswith("u_turn") and restriction.from_way == restriction.to_way:
            runs = [run for run in runs if run[-1] == run[0] ^ 1]
        if rule.startswith("no_"):
            banned.update(runs)
        elif rule.startswith("only_"):
            begun = {run[:length] for run in runs for length in range(1, len(run))}
            onward = {(*run, arc) for run in begun for arc in _row(leaving, heads[run[-1]])}
            banned.update(onward - begun - set(runs))
    return sorted(banned)


def build_turn_graph(ends: Ints, allowed: Bools, length_m: Floats, banned: list[Run]) -> TurnGraph:
    """Match the banned runs as Aho and Corasick match words: a state is the longest begun run that ends here."""
    heads, arc_count = ends[:, ::-1].ravel(), ends.size
    leaving = _leaving(ends.ravel(), allowed.ravel())
    begun = sorted({run[:length] for run in banned for length in range(2, len(run))})
    state_of = {run: arc_count + number for number, run in enumerate(begun)}
    arcs = np.concatenate([np.arange(arc_count), [run[-1] for run in begun]]).astype(np.int64)

    plain = leaving[heads[arcs]]
    sources, targets = np.repeat(np.arange(len(arcs)), np.diff(plain.indptr)), plain.indices.astype(np.int64)
    keep, forbidden = allowed.ravel()[arcs[sources]], set(banned)
    for run, state in ({run[:1]: run[0] for run in banned} | state_of).items():
        for slot in range(plain.indptr[state], plain.indptr[state + 1]):
            endings = [(*run[start:], int(targets[slot])) for start in range(len(run))]
            keep[slot] &= forbidden.isdisjoint(endings)
            targets[slot] = next((state_of[ending] for ending in endings if ending in state_of), targets[slot])
    entries = length_m[arcs[targets[keep]] // 2], (sources[keep], targets[keep])
    return TurnGraph(arcs, sparse.csr_array(entries, shape=(len(arcs), len(arcs))))
