"""Fits each behaviour so that its walkers stop at the published distances and in the published kinds of place."""

from collections import defaultdict

import numpy as np

from spana_models.arrays import Floats
from spana_models.landscape import generate_town
from spana_models.lost_person.behaviours import BEHAVIOURS, PLACES
from spana_models.lost_person.categories import default_table
from spana_models.lost_person.distances import RING_SHARES, Rings, rings
from spana_models.lost_person.fitted import Fit, balance, fit_name
from spana_models.lost_person.ground import Ground
from spana_models.lost_person.simulation import Simulation, first_draws, person_for
from spana_models.lost_person.survey import survey
from spana_models.progress import Progress, unwatched

_MOST_PULL = 8.0
_STARTS_M = {"urban": [(-800.0, 0.0), (0.0, 300.0)], "country": [(200.0, -400.0), (900.0, 0.0)]}
"""In a generated town: the centre and a suburb; the town's edge and the woods."""

Case = tuple[Ground, Floats, str, Rings]


def fit_behaviours(
    *, towns: int = 3, walkers: int = 600, rounds: int = 3, progress: Progress = unwatched
) -> dict[str, Fit]:
    """Fit every behaviour, in town and in the country, on generated towns and every row of the default table."""
    landscapes = [generate_town(seed) for seed in range(towns)]
    grounds = {
        setting: [(survey(town, start_m), start_m) for town in landscapes for start_m in np.array(starts_m)]
        for setting, starts_m in _STARTS_M.items()
    }
    table = default_table()
    cases: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for row in table.rows:
        for terrain in table.terrains:
            its_rings = rings(row.name, terrain)
            cases[row.behaviour, fit_name(row.behaviour, terrain)] += [
                (*place, terrain, its_rings) for place in grounds["urban" if terrain == "urban" else "country"]
            ]
    fits = {}
    for number, ((behaviour, name), its_cases) in enumerate(cases.items()):
        progress(number / len(cases), f"Fitting {name}")
        fits[name] = Fit((1.0,) * len(RING_SHARES), (1.0,) * len(PLACES))
        for _ in range(rounds):
            fits[name] = _improve(fits[name], behaviour, its_cases, walkers)
    return fits


def _improve(fit: Fit, behaviour: str, cases: list[Case], walkers: int) -> Fit:
    """One fixed-point step: stretch each quantile by what it fell short, and balance the kinds of place."""
    log_shortfalls, at_hand = [], []
    for seed, (ground, start_m, terrain, its_rings) in enumerate(cases):
        person = person_for(start_m, behaviour, terrain, its_rings, fit)
        ends = Simulation.run(ground, its_rings, person, first_draws(walkers, seed), np.zeros(0)).ends
        reached_m = np.quantile(np.hypot(*(ends.xy_m - start_m).T), RING_SHARES)
        log_shortfalls.append(np.log(its_rings.quantiles_m / reached_m))
        at_hand.append(ends.at_hand)
    percentages = BEHAVIOURS[behaviour].places_in(cases[0][2])
    weights = balance(np.concatenate(at_hand), percentages, np.ones(len(PLACES)), _MOST_PULL)
    stretch = np.exp(np.log(fit.stretch) + np.mean(log_shortfalls, axis=0))
    return Fit(tuple(stretch.round(3).tolist()), tuple(weights.round(3).tolist()))
