"""Plans street routes with any planner, and scores them all alike."""

from pathlib import Path

import numpy as np
import shapely

from spana_models.errors import InputError
from spana_models.landscape import generate_town, street_network
from spana_models.progress import Progress, unwatched
from spana_models.streets.directions import turn_list
from spana_models.streets.field import Field, Walk, prepare_field
from spana_models.streets.gnn_dqn import WEIGHTS, best_of_rollouts, network_policy
from spana_models.streets.optimiser import optimise
from spana_models.streets.patrol import next_street_greedy
from spana_models.streets.problem import People, Searcher, StreetPlan, StreetProblem, StreetRoute
from spana_models.streets.samples import sample_people
from spana_models.streets.scoring import MOST_SCORED, first_sightings, tally, trace

PLANNERS = ("optimiser", "gnn-dqn", "greedy")
"""The first measures best and is the default."""

_EFFORTS = (0.01, 20.0)


def plan_streets(
    problem: StreetProblem,
    *,
    planner: str = PLANNERS[0],
    effort: float = 1.0,
    seed: int = 0,
    network_file: Path = WEIGHTS,
    progress: Progress = unwatched,
) -> StreetPlan:
    """Routes that see as much probability as possible, then as early as possible.

    The optimiser and the network work for about ten seconds times `effort`. The same problem, effort and seed give
    the same plan. gnn-dqn follows the network in `network_file`.
    """
    check_options(planner, effort, seed)
    progress(0, "Finding who is in sight of each street")
    field = prepare_field(problem, seed)
    if planner == "optimiser":
        paths = optimise(field, effort, seed, progress)
    elif planner == "gnn-dqn":
        paths = best_of_rollouts(field, network_policy(network_file), effort, seed, progress).paths
    else:
        paths = next_street_greedy(field, progress).paths
    progress(1, "Scoring the routes")
    return describe_plan(field, paths)


def check_options(planner: str, effort: float, seed: int) -> None:
    if planner not in PLANNERS:
        raise InputError(f"{planner!r} is not a street planner. Choose one of {', '.join(PLANNERS)}.")
    if not _EFFORTS[0] <= effort <= _EFFORTS[1]:
        raise InputError(f"The effort must be from {_EFFORTS[0]:g} to {_EFFORTS[1]:g}, not {effort:g}.")
    if seed < 0:
        raise InputError("The seed must not be negative.")


def describe_plan(field: Field, paths: list[Walk], people: People | None = None) -> StreetPlan:
    """Check and score routes, against the problem's own people or against others whom the planner has not seen."""
    problem = field.problem
    scored = StreetProblem(problem.network, people or problem.people, problem.searchers, problem.start_time_s)
    tracks = [trace(field, searcher, path) for searcher, path in enumerate(paths)]
    sample = sample_people(scored, MOST_SCORED, MOST_SCORED, np.random.default_rng([0, 1]))
    shares, curve_time_s, curve_pos = tally(*first_sightings(field, tracks, sample), problem.duration_s)
    routes = tuple(
        StreetRoute(
            xy_m=track.xy_m,
            time_s=track.along_m / searcher.speed_m_s,
            sees=~problem.network.tunnel[track.edge],
            length_m=float(track.along_m[-1]),
            pos=float(share),
            turns=turn_list(problem.network, track, searcher.speed_m_s),
        )
        for searcher, track, share in zip(problem.searchers, tracks, shares, strict=True)
    )
    return StreetPlan(routes, float(shares.sum()), curve_time_s, curve_pos, _unreachable(field))


def _unreachable(field: Field) -> shapely.MultiLineString:
    """The streets that are in range as the crow flies but to which there is no legal way, or for some no way back."""
    network, searchers = field.problem.network, field.problem.searchers
    reached, near = np.zeros((2, len(network.ends)), bool)
    for edge, returns in {(snap.edge, each.returns) for snap, each in zip(field.snaps, searchers, strict=True)}:
        reached |= network.reachable(edge, and_back=returns)
    for searcher in set(searchers):
        away_m = np.hypot(*(network.junction_xy_m - searcher.start_m).T)
        near |= away_m[network.ends].min(axis=1) <= searcher.range_m / (2 if searcher.returns else 1)
    return shapely.MultiLineString(list(network.lines[near & ~reached]))


def warm_up() -> None:
    """Compile the kernels, or load them from the cache, so that the first real plan does not wait for that."""
    network = street_network(generate_town(0, size_m=1000), "foot")
    problem = StreetProblem(network, People.at_rest(network.junction_xy_m), (Searcher((0.0, 0.0), 1.0, 500.0, 25.0),))
    for planner in PLANNERS:
        plan_streets(problem, planner=planner, effort=_EFFORTS[0])
