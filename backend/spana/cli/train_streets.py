"""`spana train streets`, which needs the `train` extra."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from spana.cli.outputs import check_outputs
from spana.cli.terminal import tell
from spana_models.errors import InputError

commands = typer.Typer()

_EXTRACT_RADIUS_M = 2500.0


@commands.command()
def streets(
    out: Annotated[Path, Option("-o", "--out", help="The ONNX file to write, for `spana plan streets --weights`.")],
    extracts: Annotated[list[Path] | None, Argument(help="OSM extracts to train on as well.")] = None,
    towns: Annotated[int, Option(min=1, max=200, help="How many towns to generate.")] = 48,
    updates: Annotated[int, Option(min=1, max=1_000_000, help="How long to learn.")] = 14_000,
    batch: Annotated[int, Option(min=8, max=16_384, help="The moves that each update learns from.")] = 128,
    actors: Annotated[int, Option(min=1, max=64, help="Processes that play searches, each on one core.")] = 1,
    curve: Annotated[Path | None, Option(help="Draw the learning curve to this PNG.")] = None,
    infomax: Annotated[bool, Option(help="Pre-train the encoder with Deep Graph Infomax.")] = True,
    priorities: Annotated[bool, Option(help="Replay surprising moves more often.")] = True,
    return_steps: Annotated[int, Option(min=1, max=20, help="The n of n-step returns.")] = 5,
    checks: Annotated[int, Option(min=1, help="How often to score the network and save both files.")] = 10,
    searches: Annotated[int, Option(min=1, max=2000, help="How many validation searches score it.")] = 16,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train the network of the gnn-dqn street planner."""
    check_outputs((out, ".onnx"), (curve, ".png"))
    try:
        import torch

        from spana_models.streets.training.curves import draw_curve
        from spana_models.streets.training.loop import Settings, train
        from spana_models.streets.training.network import export
    except ModuleNotFoundError as error:
        raise InputError(
            f"Training needs {error.name}. In Spana's folder, run: .venv/bin/pip install -e '.[train]'"
        ) from error
    from spana.formats.osm import extract_extent, read_landscape
    from spana.geo.frame import Frame
    from spana_models.streets.training.episodes import generated_towns, populate, validation_searches

    torch.set_num_threads(1)
    tell("Preparing the towns")
    places, scores = [], []
    for path in extracts or []:
        extent = extract_extent(path)
        places.append(populate(read_landscape(path, Frame(extent.lat, extent.lon), _EXTRACT_RADIUS_M), seed))
    places += generated_towns(range(towns))

    settings = Settings(updates, batch, actors, infomax, priorities, return_steps, checks, seed)
    for check, network in train(places, validation_searches(searches), settings):
        scores.append(check)
        export(network, out)
        if curve:
            draw_curve(scores, curve)
        tell(f"Update {check.update}: {check.over_best_rate:.3f} times best-rate greedy on other generated towns")
