"""Draws from weighted hypotheses."""

import numpy as np

from spana_models.arrays import Floats, Ints


def systematic(weights: Floats, count: int, offset: float) -> Ints:
    """`count` indices in rising order, each as often as its weight calls for. `offset` is from 0 to 1."""
    total = np.cumsum(weights, dtype=np.float64)
    marks = (np.arange(count) + offset) / count * total[-1]
    return np.asarray(np.searchsorted(total, marks, "right").clip(max=len(total) - 1))
