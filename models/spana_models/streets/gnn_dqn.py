"""The planner that follows the trained network, junction by junction."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from spana_models.arrays import Floats
from spana_models.errors import InputError
from spana_models.networks import load_network
from spana_models.progress import Progress, unwatched
from spana_models.streets.field import Field, Walk
from spana_models.streets.patrol import Patrol
from spana_models.streets.views import FEATURES, Lookout, View

WEIGHTS = Path(__file__).with_name("gnn_dqn.onnx")

_DECISIONS = 2500
"""The junctions that one unit of effort pays for."""
_NUDGE_M = (200.0, 1200.0)
_NUDGE_PER_M = 0.008

Policy = Callable[[View], Floats]
"""Rates each of a view's streets."""


def network_policy(weights: Path = WEIGHTS) -> Policy:
    try:
        network = load_network(weights)
        network(features=np.zeros((2, len(FEATURES)), np.float32), parent=np.zeros(2, np.int64))
    except Exception as error:  # onnxruntime's errors have no other base in common.
        raise InputError(f"{weights} cannot be read as a network from `spana train streets`.") from error
    return lambda view: network(features=view.features, parent=view.parent)[view.choices]


def follow_policy(field: Field, policy: Policy, progress: Progress = unwatched) -> Patrol:
    """Every searcher takes the best-rated street at each junction, knowing whom all of them have seen so far."""
    lookout = Lookout(Patrol(field))
    _play(lookout, policy, np.zeros(2), 0.0, progress)
    return lookout.patrol


def best_of_rollouts(field: Field, policy: Policy, effort: float, seed: int, progress: Progress = unwatched) -> Patrol:
    """Follow the policy, then replay one route at a time from some junction with a nudge, and keep what finds more.

    The network looks about a kilometre ahead, so on its own it can follow a good street away from a better district.
    """
    rng, budget = np.random.default_rng(seed), _DECISIONS * effort
    lookout = Lookout(Patrol(field))
    spent = _play(lookout, policy, np.zeros(2), 0.0, lambda _, doing: progress(0, doing))
    best = lookout.patrol
    while spent < budget and best.found > 0:
        progress(spent / budget, "Trying other ways")
        searcher, patrol = int(rng.integers(len(best.paths))), Patrol(field)
        for other, path in enumerate(best.paths):
            patrol.move(other, _up_to_a_junction(field, path, rng) if other == searcher else path)
            if other != searcher:
                patrol.finish(other)
        lookout.watch(patrol)
        bearing, until_m = rng.uniform(0, 2 * np.pi), patrol.used_m[searcher] + rng.uniform(*_NUDGE_M)
        nudge = _NUDGE_PER_M * np.array([np.sin(bearing), np.cos(bearing)])
        spent += 10 + _play(lookout, policy, nudge, until_m, unwatched)
        best = max(best, patrol, key=lambda each: each.found)
    return best


def _up_to_a_junction(field: Field, path: Walk, rng: np.random.Generator) -> Walk:
    ends = np.append(0, 1 + np.flatnonzero(field.graph.at_junction[field.graph.steps.head[path]]))
    return path[: ends[max(int(rng.uniform(-0.1, 0.95) * len(ends)), 0)]]


def _play(lookout: Lookout, policy: Policy, nudge: Floats, until_m: float, progress: Progress) -> int:
    """Finish a patrol. Up to `until_m` along a route, streets that lead along `nudge` rate higher. Counts decisions."""
    patrol, decisions = lookout.patrol, 0
    for searcher in patrol.turns(progress):
        view, decisions = lookout.view(searcher), decisions + 1
        if not view:
            patrol.finish(searcher)
            continue
        ratings = policy(view)
        if patrol.used_m[searcher] < until_m:
            ratings = ratings + lookout.piece_m[patrol.steps.lane[[street[-1] for street in view.streets]] // 2] @ nudge
        patrol.move(searcher, view.streets[int(np.argmax(ratings))])
    return decisions
