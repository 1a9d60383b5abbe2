"""`python -m spana.cli.train_streets`, which needs the `train` extra."""

from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from spana.cli.terminal import tell
from spana.formats.osm import extract_extent, read_landscape
from spana.geo.frame import Frame
from spana_models.streets.training.curves import draw_curves
from spana_models.streets.training.episodes import generated_towns, populate, validation_searches
from spana_models.streets.training.loop import Check, Settings, train
from spana_models.streets.training.network import export

_EXTRACT_RADIUS_M = 2500.0


def train_streets(
    out: Annotated[Path, Option("-o", "--out", help="The ONNX file to write.")],
    extracts: Annotated[list[Path] | None, Argument(help="OSM extracts to train on as well.")] = None,
    towns: Annotated[int, Option(min=1, help="How many towns to generate.")] = 16,
    updates: Annotated[int, Option(min=1)] = Settings.updates,
    curve: Annotated[Path | None, Option(help="Draw the learning curve to this PNG.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train the network of the gnn-dqn street planner."""
    torch.set_num_threads(1)
    places = generated_towns(range(towns))
    for path in extracts or []:
        extent = extract_extent(path)
        places.append(populate(read_landscape(path, Frame(extent.lat, extent.lon), _EXTRACT_RADIUS_M), seed))
    checks = []

    def report(check: Check) -> None:
        checks.append(check)
        tell(f"Update {check.update}: {check.over_best_rate:.3f} times best-rate greedy on other generated towns")

    export(train(places, validation_searches(), Settings(updates=updates, seed=seed), report), out)
    if curve:
        draw_curves({"gnn-dqn, one pass": [checks]}, curve)


if __name__ == "__main__":
    typer.run(train_streets)
