"""The `spana` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import atexit
import gc
import io
import sys

import typer

from spana.cli import (
    admin,
    batch,
    consensus,
    convert,
    link,
    locate,
    plan_air,
    plan_streets,
    predict,
    serve,
    train_streets,
)
from spana_models.errors import InputError

app = typer.Typer(
    help="Plan and run searches for missing people.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
plan = typer.Typer(help="Plan routes for drones, vehicles and teams.", no_args_is_help=True)

for module in (serve, consensus, convert, predict, locate, link, batch, admin):
    app.add_typer(module.commands)
for module in (plan_air, plan_streets):
    plan.add_typer(module.commands)
app.add_typer(plan, name="plan")
app.add_typer(train_streets.commands, name="train", help="Train a network.", no_args_is_help=True)


def main() -> None:
    # numba loads so many objects that searching them for garbage, as they load and again at exit, takes a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"spana: {error}")
