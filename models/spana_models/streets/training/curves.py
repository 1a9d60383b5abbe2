"""Learning curves as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from spana_models.streets.training.loop import Check


def draw_curves(runs: Mapping[str, Sequence[Sequence[Check]]], path: Path) -> None:
    """A line for the mean of each label's runs, in a band from the worst run to the best."""
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(1, color="grey", linestyle="--", label="best-rate greedy")
    for label, curves in runs.items():
        updates, scores = np.array(curves).T
        axes.plot(updates[:, 0], scores.mean(axis=1), marker="o", label=label)
        axes.fill_between(updates[:, 0], scores.min(axis=1), scores.max(axis=1), alpha=0.15)
    axes.set(xlabel="Updates", ylabel="Found, as a multiple of best-rate greedy")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
