"""Searches to learn from: a town, simulated people in it, and one searcher."""

import math
from dataclasses import dataclass, replace

import numpy as np

from spana_models.arrays import Floats
from spana_models.landscape import Landscape, StreetNetwork, generate_town, street_network
from spana_models.landscape.model import run_of_each
from spana_models.landscape.town import STYLES
from spana_models.lost_person import simulate
from spana_models.streets.field import Field, prepare_field
from spana_models.streets.patrol import Patrol
from spana_models.streets.problem import People, Searcher, StreetProblem
from spana_models.streets.views import Lookout

_PEOPLE = 6000
_HORIZON_S = 1500.0
_PRICE = 0.5
"""What a metre costs, as a share of what a metre of the best streets finds."""
_DECISION_M = 1.0
"""What a decision costs. Without it, pacing the shortest streets would be all but free."""
_REWARD_UNIT_M = 100.0


@dataclass(frozen=True, eq=False)
class Town:
    """Streets, and where simulated people are some hours after leaving a place among them."""

    network: StreetNetwork
    people_m: Floats


def populate(landscape: Landscape, seed: int) -> Town:
    network = street_network(landscape, "foot")
    start_m = network.junction_xy_m[
        np.argmin(np.hypot(*(network.junction_xy_m - np.median(network.junction_xy_m, 0)).T))
    ]
    simulation = simulate(landscape, tuple(start_m), "dementia", "urban", hours=2, count=_PEOPLE, seed=seed)
    return Town(network, np.concatenate([simulation.walkers.at(1200.0), simulation.end_m]))


def generated_towns(seeds: range) -> list[Town]:
    styles = (None, *STYLES)
    return [populate(generate_town(seed, size_m=4000, style=styles[seed % len(styles)]), seed) for seed in seeds]


def validation_searches(count: int, first_town: int = 1_000_000) -> list[Field]:
    """The same searches every time, eight to a town, in towns whose seeds training never reaches."""
    towns, rng = generated_towns(range(first_town, first_town + math.ceil(count / 8))), np.random.default_rng(0)
    return [random_search(towns[number % len(towns)], rng) for number in range(count)]


def random_search(town: Town, rng: np.random.Generator) -> Field:
    """A new search in a town. Shrinking it gives the short blocks and overlapping views of a city's footways."""
    scale, network = float(np.exp(rng.uniform(np.log(0.3), np.log(1.2)))), town.network
    network = replace(
        network,
        junction_xy_m=network.junction_xy_m * scale,
        points_m=network.points_m * scale,
        length_m=network.length_m * scale,
    )
    # As evidence would: some districts gain and others lose. In half the searches people are spread over all streets.
    people_m = town.people_m * scale if rng.random() < 0.5 else _along_streets(network, rng)
    waves = np.sin(people_m @ rng.normal(0, 1 / rng.uniform(150, 800), (2, 6)) + rng.uniform(0, 2 * np.pi, 6))
    weights = np.exp(waves.sum(axis=1) * rng.uniform(0, 0.7))
    centre_m = people_m[rng.choice(len(weights), p=weights / weights.sum())]
    centre_m = (centre_m + np.median(people_m, axis=0)) / 2
    start_m = network.junction_xy_m[np.argmin(np.hypot(*(network.junction_xy_m - centre_m).T))]
    range_m = rng.uniform(4000, 14_000) * min(scale + 0.2, 1)
    searcher = Searcher((start_m[0], start_m[1]), 1.0, range_m, rng.uniform(15, 35), returns=rng.random() < 0.15)
    return prepare_field(StreetProblem(network, People(people_m, weights / weights.sum()), (searcher,)))


def _along_streets(network: StreetNetwork, rng: np.random.Generator) -> Floats:
    """People beside streets of uneven appeal."""
    edge = run_of_each(network.offsets)
    stride_m = np.diff(network.points_m, axis=0)
    appeal = (
        np.hypot(*stride_m.T)
        * (np.diff(edge) == 0)
        * rng.lognormal(0, rng.uniform(0.3, 1.5), len(network.ends))[edge[1:]]
    )
    segment = rng.choice(len(appeal), _PEOPLE, p=appeal / appeal.sum())
    on_street_m = network.points_m[segment] + stride_m[segment] * rng.random((_PEOPLE, 1))
    return np.asarray(on_street_m + rng.normal(0, rng.uniform(2, 15), (_PEOPLE, 2)))


class Episode:
    """One searcher, one street at a time. `view` is None once the search is over."""

    def __init__(self, field: Field) -> None:
        self.patrol = Patrol(field)
        self._lookout = Lookout(self.patrol)
        self.view = self._lookout.view(0)

    def step(self, street: list[int]) -> tuple[float, float]:
        """Take a street. Returns the reward, for people found less distance gone, and the discount for the time."""
        patrol = self.patrol
        before_m, found = patrol.used_m[0], patrol.move(0, street)
        length_m = patrol.used_m[0] - before_m
        self.view = self._lookout.view(0)
        elapsed = length_m / patrol.fleet.speed_m_s[0] / _HORIZON_S
        reward = (found / self._lookout.rate - _PRICE * length_m - _DECISION_M) / _REWARD_UNIT_M
        return float(reward * np.exp(-elapsed / 2)), float(np.exp(-elapsed) if self.view else 0)
