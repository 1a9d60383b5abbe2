"""What a clue or a sighting says of each hypothesis."""

from collections.abc import Sequence

import numpy as np
import shapely

from spana_models.arrays import Floats
from spana_models.lost_person import Rings
from spana_models.probability.hypotheses import Hypotheses
from spana_models.probability.map import ProbabilityMap

MOST_CREDIBLE = 0.99
STAYED_SHARE = 0.4
"""An assumption: the chance that a person now at rest stopped where they were seen, and did not go on."""
WALKER_SPREAD_M = 100.0
"""Walkers are sparse and times are seldom exact, so each stands for the ground this far round it."""


def _bell(distance_m: Floats, spread_m: float) -> Floats:
    return np.asarray(np.exp(-((distance_m / spread_m) ** 2) / 2) / (2 * np.pi * spread_m**2))


def place_likelihood(
    prior: ProbabilityMap, xy_m: Floats, time_s: float, *, uncertainty_m: float, credibility: float, onward: Rings
) -> Floats:
    """The person was within `uncertainty_m` of a place at a time, with the chance `credibility`.

    On the `prior` map, exactly that share of the probability moves to what fits the clue. Measuring against the
    prior, and not the map of the moment, keeps the order of clues and searches from mattering.
    """
    hypotheses = prior.hypotheses
    spread_m = max(uncertainty_m / 2, hypotheses.grid.cell_m)
    away_m = np.hypot(*(hypotheses.resting_m - xy_m).T)
    went_on = onward.density_per_m2(np.hypot(away_m, spread_m))
    resting = STAYED_SHARE * _bell(away_m, spread_m) + (1 - STAYED_SHARE) * went_on
    walking = _bell(np.hypot(*(hypotheses.walkers_m(time_s) - xy_m).T), float(np.hypot(spread_m, WALKER_SPREAD_M)))
    fit = np.concatenate([resting, [resting.min()], walking])
    believed = min(credibility, MOST_CREDIBLE)
    return np.asarray(1 - believed + believed * fit / (prior.probabilities() @ fit))


def letter_likelihood(
    hypotheses: Hypotheses, grounds_m: Sequence[shapely.Geometry], letters: str, time_s: float, *, authenticity: float
) -> Floats:
    """Win CASIE III's rule. `letters` has one for each area and last for ROW, from A (weight 16) to I (weight 1)."""
    weights = 2 ** (np.array([ord("I") - ord(letter) for letter in letters]) / 2 * authenticity)
    return np.asarray(weights[hypotheses.area_of_place(grounds_m)[hypotheses.place_at(time_s)]])
