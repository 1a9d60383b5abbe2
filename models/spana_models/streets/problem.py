"""What a street planner is asked, and what it answers."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from spana_models.arrays import Bools, Floats
from spana_models.errors import InputError
from spana_models.landscape import StreetNetwork
from spana_models.walkers import Walkers

SEARCH_SPEED_M_S = {"foot": 3 / 3.6, "bike": 10 / 3.6, "car": 20 / 3.6, "ugv": 5 / 3.6}
"""Speeds while looking about. The one on foot is from search practice; the others are assumptions."""

MOST_SEARCHERS = 10
LONGEST_RANGE_M = 300_000.0
LONGEST_SIGHT_M = 500.0
FARTHEST_START_M = 1000.0
"""How far from a street a start may be. The route begins on the street."""


@dataclass(frozen=True)
class Searcher:
    """A team or vehicle that is sure to see a person within `sight_m` of its route."""

    start_m: tuple[float, float]
    speed_m_s: float
    time_limit_s: float
    sight_m: float
    returns: bool = False

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, self.start_m)):
            raise InputError("A searcher's start is not a position.")
        if not (self.speed_m_s > 0 and self.time_limit_s > 0):
            raise InputError("A searcher's speed, time limit and range must be above zero.")
        if not self.range_m <= LONGEST_RANGE_M:
            raise InputError(
                f"A route of {self.range_m / 1000:.0f} km is past the limit of {LONGEST_RANGE_M / 1000:.0f} km. "
                "Plan a shorter shift."
            )
        if not 1 <= self.sight_m <= LONGEST_SIGHT_M:
            raise InputError(f"The sight range must be from 1 to {LONGEST_SIGHT_M:.0f} m, not {self.sight_m:g} m.")

    @property
    def range_m(self) -> float:
        return self.speed_m_s * self.time_limit_s


@dataclass(frozen=True, eq=False)
class People:
    """Where the person may be: at rest at points (n, 2), or walking. All the weights together sum to 1 or less.

    With `resting_cell_m`, each resting point stands for a square cell of that side, anywhere in which they may be.
    """

    resting_m: Floats
    resting_weights: Floats
    walkers: Walkers | None = None
    walker_weights: Floats | None = None
    resting_cell_m: float = 0.0

    def __post_init__(self) -> None:
        walker_weights = np.empty(0) if self.walker_weights is None else self.walker_weights
        walker_count = self.walkers.count if self.walkers else 0
        if self.resting_m.shape != (len(self.resting_weights), 2) or len(walker_weights) != walker_count:
            raise InputError("Every resting point and every walker needs one weight.")
        weights = np.concatenate([self.resting_weights, walker_weights])
        if not (np.all(weights >= 0) and 0 < weights.sum() <= 1.001):
            raise InputError("The people's weights must be probabilities whose sum is above 0 and at most 1.")
        if not np.isfinite(self.resting_m).all():
            raise InputError("A resting point is not a position.")

    @classmethod
    def at_rest(cls, xy_m: Floats) -> Self:
        """Equally likely places."""
        return cls(xy_m, np.ones(len(xy_m)) / len(xy_m))

    @classmethod
    def walking(cls, walkers: Walkers) -> Self:
        """Equally likely tracks."""
        return cls(np.empty((0, 2)), np.empty(0), walkers, np.ones(walkers.count) / walkers.count)


@dataclass(frozen=True, eq=False)
class StreetProblem:
    """All searchers set out at `start_time_s`, which is on the walkers' clock."""

    network: StreetNetwork
    people: People
    searchers: tuple[Searcher, ...]
    start_time_s: float = 0.0

    def __post_init__(self) -> None:
        if not 1 <= len(self.searchers) <= MOST_SEARCHERS:
            raise InputError(f"Plan for 1 to {MOST_SEARCHERS} searchers at a time, not {len(self.searchers)}.")

    @property
    def duration_s(self) -> float:
        return max(searcher.time_limit_s for searcher in self.searchers)


@dataclass(frozen=True)
class Turn:
    """At `xy_m`, do `action` and follow `street` for `length_m`.

    The actions are start, straight, left, right, keep left, keep right, turn back and finish.
    """

    action: str
    street: str
    xy_m: tuple[float, float]
    time_s: float
    length_m: float

    @property
    def text(self) -> str:
        street = self.street or "an unnamed way"
        if self.action == "finish":
            return f"Finish on {street}"
        openings = {
            "start": "Start on",
            "straight": "Continue onto",
            "turn back": "Turn back along",
            "keep left": "Keep left onto",
            "keep right": "Keep right onto",
        }
        opening = openings.get(self.action, f"Turn {self.action} onto")
        return f"{opening} {street} and go {max(5, 5 * round(self.length_m / 5))} m"


@dataclass(frozen=True, eq=False)
class StreetRoute:
    """Points (n, 2) with their seconds since setting out. `pos` counts the people whom this route sees first."""

    xy_m: Floats
    time_s: Floats
    sees: Bools
    """For each segment between the points. False in a tunnel."""
    length_m: float
    pos: float
    turns: tuple[Turn, ...]


@dataclass(frozen=True, eq=False)
class StreetPlan:
    """A route for each searcher, their probability of success (POS) over time, and the streets none can get to."""

    routes: tuple[StreetRoute, ...]
    pos: float
    curve_time_s: Floats
    curve_pos: Floats
    unreachable: shapely.MultiLineString
