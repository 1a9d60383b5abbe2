"""A street problem in the form that the planners work on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from spana_models.arrays import Bools, Floats, Ints
from spana_models.errors import InputError
from spana_models.landscape.network import Snap
from spana_models.streets.graph import StreetGraph, build_graph
from spana_models.streets.problem import FARTHEST_START_M, StreetProblem
from spana_models.streets.samples import sample_people
from spana_models.streets.sightings import Sightings, build_sightings

Walk = list[int]
"""The steps of one route. The last step of a route that does not return may be cut short by its range."""

_MOST_RESTING = 120_000
_MOST_WALKERS = 30_000
_USUAL_SIGHT_M = 40.0


class Fleet(NamedTuple):
    """The searchers as arrays. `home_m[searcher, node]` is the range to keep in hand at a node.

    That is the way back for one who returns. For the others it is zero, or infinite in a trap of one-way streets.
    """

    start: Ints
    range_m: Floats
    speed_m_s: Floats
    layer: Ints
    returns: Bools
    home_m: Floats


@dataclass(frozen=True, eq=False)
class Field:
    problem: StreetProblem
    snaps: list[Snap]
    graph: StreetGraph
    sightings: Sightings
    fleet: Fleet


def prepare_field(problem: StreetProblem, seed: int = 0) -> Field:
    searchers = problem.searchers
    snap_of = {start_m: _snap(problem, start_m) for start_m in {searcher.start_m for searcher in searchers}}
    snaps = [snap_of[searcher.start_m] for searcher in searchers]
    graph = build_graph(problem.network, snaps, max(searcher.range_m for searcher in searchers))

    # The table grows with the number of people times the area in sight. Wide views need fewer people.
    sights_m = sorted({searcher.sight_m for searcher in searchers})
    share = min(1.0, _USUAL_SIGHT_M / sum(sights_m)) ** 1.5
    most_resting, most_walkers = (max(int(most * share), 500) for most in (_MOST_RESTING, _MOST_WALKERS))
    sample = sample_people(problem, most_resting, most_walkers, np.random.default_rng(seed))

    trips = [(int(start), searcher.returns) for start, searcher in zip(graph.starts, searchers, strict=True)]
    home_m = {trip: _range_in_hand(graph, *trip) for trip in set(trips)}
    fleet = Fleet(
        start=graph.starts,
        range_m=np.array([searcher.range_m for searcher in searchers], dtype=np.float64),
        speed_m_s=np.array([searcher.speed_m_s for searcher in searchers], dtype=np.float64),
        layer=np.searchsorted(sights_m, [searcher.sight_m for searcher in searchers]),
        returns=np.array([searcher.returns for searcher in searchers]),
        home_m=np.array([home_m[trip] for trip in trips]),
    )
    return Field(problem, snaps, graph, build_sightings(graph.pieces, sample, sights_m, problem.duration_s), fleet)


def _snap(problem: StreetProblem, start_m: tuple[float, float]) -> Snap:
    snap = problem.network.snap(start_m)
    if snap.distance_m > FARTHEST_START_M:
        raise InputError(
            f"A start is {snap.distance_m / 1000:.1f} km from the nearest street that the {problem.network.profile} "
            "profile may use. Check that latitude comes first and that the map covers the start."
        )
    return snap


def _range_in_hand(graph: StreetGraph, start: int, returns: bool) -> Floats:
    if returns:
        return np.asarray(csgraph.dijkstra(graph.matrix.T, indices=start))
    part = csgraph.connected_components(graph.matrix, connection="strong")[1]
    reached = csgraph.breadth_first_order(graph.matrix, start, return_predecessors=False)
    main = reached[part[reached] == np.bincount(part[reached]).argmax()]
    if len(main) == 1:
        return np.zeros(graph.node_count)
    in_hand_m = np.full(graph.node_count, np.inf)
    in_hand_m[csgraph.breadth_first_order(graph.matrix.T, main[0], return_predecessors=False)] = 0
    return in_hand_m
