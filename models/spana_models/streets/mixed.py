"""One plan for searchers who travel in different ways, such as a car and two teams on foot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from spana_models.landscape import StreetNetwork
from spana_models.progress import Progress, unwatched
from spana_models.streets.gnn_dqn import WEIGHTS
from spana_models.streets.planners import PLANNERS, plan_streets
from spana_models.streets.problem import People, Searcher, StreetPlan, StreetProblem, StreetRoute
from spana_models.streets.samples import sample_people
from spana_models.streets.scoring import MOST_SCORED, sightings_along, tally

_MOST_RESTRICTED_FIRST = ("car", "ugv", "bike", "foot")
_WORTH_ONCE_SEEN = 1e-6
"""Above zero, so that a later group still has a problem to solve when the earlier ones see everybody."""


def plan_mixed(
    networks: Sequence[StreetNetwork],
    people: People,
    searchers: tuple[Searcher, ...],
    start_time_s: float = 0.0,
    *,
    planner: str = PLANNERS[0],
    effort: float = 1.0,
    seed: int = 0,
    network_file: Path = WEIGHTS,
    progress: Progress = unwatched,
) -> StreetPlan:
    """`plan_streets` with a network for each searcher.

    Those who share a profile are planned together, for the people whom the groups before them do not see. Cars go
    first, since those on foot can go wherever a car has not. `unreachable` holds what any one group cannot get to.
    """
    profiles = [name for name in _MOST_RESTRICTED_FIRST if any(network.profile == name for network in networks)]
    everybody = StreetProblem(networks[0], people, searchers, start_time_s)
    plan_group = partial(plan_streets, planner=planner, effort=effort, seed=seed, network_file=network_file)
    if len(profiles) == 1:
        return plan_group(everybody, progress=progress)

    def report(turn: int, share_done: float, doing: str) -> None:
        progress((turn + share_done) / len(profiles), doing)

    sample = sample_people(everybody, MOST_SCORED, MOST_SCORED, np.random.default_rng([0, 1]))
    weights = np.concatenate([sample.resting_weights, sample.walker_weights])
    seen_s = np.full((len(searchers), len(weights)), np.inf)
    routes: dict[int, StreetRoute] = {}
    unreachable: list[shapely.LineString] = []
    for turn, profile in enumerate(profiles):
        members = [index for index, network in enumerate(networks) if network.profile == profile]
        problem = replace(everybody, network=networks[members[0]], searchers=tuple(searchers[i] for i in members))
        if np.isfinite(seen_s).any():
            worth = weights * np.where(np.isfinite(seen_s).any(axis=0), _WORTH_ONCE_SEEN, 1)
            resting, walking = np.split(worth, [len(sample.resting_weights)])
            problem = replace(
                problem, people=People(sample.resting_m, resting, sample.walkers, walking), start_time_s=0
            )
        plan = plan_group(problem, progress=partial(report, turn))
        unreachable += plan.unreachable.geoms
        for index, route in zip(members, plan.routes, strict=True):
            routes[index] = route
            seen_s[index] = sightings_along(route.xy_m, route.time_s, route.sees, searchers[index].sight_m, sample)

    shares, curve_time_s, curve_pos = tally(seen_s, weights, everybody.duration_s)
    in_order = tuple(replace(routes[index], pos=float(share)) for index, share in enumerate(shares))
    return StreetPlan(in_order, float(shares.sum()), curve_time_s, curve_pos, shapely.MultiLineString(unreachable))
