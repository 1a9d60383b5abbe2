"""The fitted parameters of each behaviour, and the rule by which find locations are balanced."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spana_models.arrays import Floats

SHIPPED = Path(__file__).with_name("fitted.json")


class Fit(NamedTuple):
    """`stretch` scales the four quantiles of the reach; `place_weights` is the pull of each kind of place."""

    stretch: Sequence[float]
    place_weights: Sequence[float]


def fit_name(behaviour: str, terrain: str) -> str:
    return f"{behaviour} in {'town' if terrain == 'urban' else 'country'}"


@cache
def shipped_fits() -> dict[str, Fit]:
    return {name: Fit(**fit) for name, fit in json.loads(SHIPPED.read_text()).items()}


def balance(at_hand: Floats, percentages: tuple[float, ...], weights: Floats, most: float) -> Floats:
    """Rescale the weights, by `most` times at most, until walkers choose each kind of place in the given shares.

    `at_hand` says how near each kind is to each walker, shape (walkers, kinds). The bound keeps a lone pond from
    drawing everyone who passes, and leaves a harbour town with more than the average share in water.
    """
    at_hand, factors = at_hand[at_hand.any(axis=1)].astype(np.float64), np.ones(len(weights))
    wanted = np.maximum(percentages, 0.5)
    for _ in range(40 if len(at_hand) else 0):
        pull = at_hand * (weights * factors)
        chosen = (pull / pull.sum(axis=1, keepdims=True)).mean(axis=0)
        factors = factors * wanted / np.maximum(chosen, 1e-9)
        # Only ratios matter. The bound is centred on the kinds that are chosen.
        factors = np.clip(factors / np.exp(chosen @ np.log(factors)), 1 / most, most)
    return np.asarray(weights * factors)
