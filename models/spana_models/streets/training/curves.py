"""A learning curve as a picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from spana_models.streets.training.loop import Check


def draw_curve(checks: Sequence[Check], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(1, color="grey", linestyle="--", label="best-rate greedy")
    axes.plot(*np.array(checks).T, marker="o", label="gnn-dqn, one pass")
    axes.set(xlabel="Updates", ylabel="Found, as a multiple of best-rate greedy")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
