"""Turns any description of people into samples of a size that scoring and planning can afford."""

from typing import NamedTuple

import numpy as np

from spana_models.arrays import Floats, Ints
from spana_models.sampling import systematic
from spana_models.streets.problem import FARTHEST_START_M, StreetProblem
from spana_models.walkers import Walkers

_EVEN_SPREAD = np.array([0.7548776662466927, 0.5698402909980532])
"""Multiples of this pair (the R2 sequence) fill the unit square more evenly than random points."""


class Sample(NamedTuple):
    """Those who keep still during the search, and those who move, on a clock that starts with the search."""

    resting_m: Floats
    resting_weights: Floats
    walkers: Walkers
    walker_weights: Floats


def sample_people(problem: StreetProblem, most_resting: int, most_walkers: int, rng: np.random.Generator) -> Sample:
    """The people whom a searcher could come near. Those beyond the given numbers are thinned without bias."""
    people = problem.people
    weights: Floats = people.resting_weights * _in_range(problem, people.resting_m, people.resting_cell_m)
    if people.resting_cell_m and weights.any():
        cells = systematic(weights, most_resting, rng.random())
        within = (rng.random(2) + np.arange(most_resting)[:, None] * _EVEN_SPREAD) % 1 - 0.5
        resting_m: Floats = people.resting_m[cells] + people.resting_cell_m * within
        weights = np.full(most_resting, weights.sum() / most_resting)
    else:
        resting_m = people.resting_m

    time_s, tracks_m, track_weights = _tracks_during_search(problem)
    travel_m = np.abs(tracks_m - tracks_m[0]).max(axis=0).sum(axis=1)
    track_weights = track_weights * _in_range(problem, tracks_m[0], travel_m)
    still = travel_m < 0.01
    resting_m = np.concatenate([resting_m, tracks_m[0, still]])
    resting, weights = _thin(np.concatenate([weights, track_weights[still]]), most_resting, rng)
    moving, track_weights = _thin(track_weights * ~still, most_walkers, rng)
    walkers = Walkers(time_s, np.ascontiguousarray(tracks_m[:, moving], dtype=np.float32))
    return Sample(resting_m[resting].astype(np.float64), weights, walkers, track_weights)


def _tracks_during_search(problem: StreetProblem) -> tuple[Floats, Floats, Floats]:
    walkers, weights = problem.people.walkers, problem.people.walker_weights
    if walkers is None or weights is None:
        return np.zeros(1), np.empty((1, 0, 2), dtype=np.float32), np.empty(0)
    time_s = walkers.time_s - problem.start_time_s
    during = (time_s > 0) & (time_s < problem.duration_s)
    first_m, last_m = (walkers.at(problem.start_time_s + at_s)[None] for at_s in (0, problem.duration_s))
    tracks_m = np.concatenate([first_m, walkers.xy_m[during], last_m], dtype=np.float32)
    return np.concatenate([[0], time_s[during], [problem.duration_s]]), tracks_m, weights


def _in_range(problem: StreetProblem, xy_m: Floats, slack_m: Floats | float) -> Floats:
    """1 for the points that may come into a searcher's sight, allowing for a start that is moved to its street."""
    near = np.zeros(len(xy_m))
    for searcher in set(problem.searchers):
        reach_m = searcher.range_m + searcher.sight_m + FARTHEST_START_M + slack_m
        near[np.hypot(*(xy_m - searcher.start_m).T) <= reach_m] = 1
    return near


def _thin(weights: Floats, most: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """At most `most` indices, with weights of the same sum."""
    kept = np.flatnonzero(weights)
    if len(kept) <= most:
        return kept, weights[kept].astype(np.float64)
    kept, copies = np.unique(systematic(weights, most, rng.random()), return_counts=True)
    return kept, copies * (float(weights.sum()) / most)
