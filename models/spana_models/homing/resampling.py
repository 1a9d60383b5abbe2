"""The four resamplers of the thesis's appendix A. Each returns how many copies of each particle survive."""

from collections.abc import Callable

import numpy as np

from spana_models.arrays import Floats, Ints

Resampler = Callable[[Floats, int, np.random.Generator], Ints]
"""Takes weights that sum to 1, the number of draws and a source of chance."""


def multinomial(weights: Floats, draws: int, rng: np.random.Generator) -> Ints:
    """Independent draws."""
    return rng.multinomial(draws, weights)


def stratified(weights: Floats, draws: int, rng: np.random.Generator) -> Ints:
    """One draw from each of `draws` equal slices of the cumulative weight."""
    return _copies(weights, rng.random(draws))


def systematic(weights: Floats, draws: int, rng: np.random.Generator) -> Ints:
    """One draw from each slice, at the same place in all of them."""
    return _copies(weights, np.broadcast_to(rng.random(), draws))


def residual(weights: Floats, draws: int, rng: np.random.Generator) -> Ints:
    """The whole part of each particle's share for certain, and the rest by independent draws."""
    rest, whole = np.modf(weights * draws)
    copies = whole.astype(np.int64)
    left = draws - int(copies.sum())
    return copies + multinomial(rest / rest.sum(), left, rng) if left else copies


def _copies(weights: Floats, place_in_slice: Floats) -> Ints:
    draws = len(place_in_slice)
    reach = np.cumsum(weights) * draws
    last_slice = np.minimum(reach.astype(np.int64), draws - 1)
    drawn_so_far = last_slice + (place_in_slice[last_slice] < reach - last_slice)
    drawn_so_far[-1] = draws
    return np.diff(drawn_so_far, prepend=0)


RESAMPLERS: dict[str, Resampler] = {
    "multinomial": multinomial,
    "stratified": stratified,
    "systematic": systematic,
    "residual": residual,
}
