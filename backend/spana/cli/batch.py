"""`spana batch`."""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from spana.cli.serve import DataDir, settings_with
from spana.cli.terminal import progress_bar, tell
from spana_models.errors import InputError

if TYPE_CHECKING:
    from spana.batch.results import Execute, Record

commands = typer.Typer()


@commands.command()
def batch(
    jobs: Annotated[Path, typer.Argument(help="A .toml or .json file of air, streets, predict and locate jobs.")],
    out: Annotated[Path | None, Option("-o", "--out", help="The results' folder.", show_default="JOBS-results")] = None,
    workers: Annotated[
        int | None,
        Option(min=1, max=256, help="Jobs to run at once on this machine.", show_default="one for each core"),
    ] = None,
    cluster: Annotated[bool, Option("--cluster", help="Hand the jobs to the `spana worker batch` workers.")] = False,
    data_dir: DataDir = None,
    timeout_min: Annotated[float, Option(min=0.001, max=100_000, help="Stop a job that takes longer.")] = 60,
    redo: Annotated[bool, Option("--redo", help="Run even the jobs that are done and unchanged.")] = False,
) -> None:
    """Run a file of headless jobs. Run it again to resume: only what is unfinished or changed is redone."""
    from spana.batch.jobs_file import read_batch
    from spana.batch.local import run_locally
    from spana.batch.results import Results, run_batch

    if cluster and workers:
        raise InputError("--workers counts this machine's cores. With --cluster, start more `spana worker batch`.")
    wanted, results = read_batch(jobs), Results(out or jobs.with_name(f"{jobs.stem}-results"))
    execute: Execute = partial(run_locally, timeout_s=60 * timeout_min, workers=workers or os.process_cpu_count() or 1)
    if cluster:
        from spana.batch.cluster import run_on_cluster
        from spana.server.serving import prepare

        runtime = prepare(settings_with(data_dir=data_dir))
        tell(f"Handing the jobs to the workers that use {runtime.describe()}.")
        execute = partial(run_on_cluster, timeout_s=60 * timeout_min, runtime=runtime, batch_id=results.batch_id())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bar() as progress:
            records = run_batch(wanted, results, execute, redo=redo, progress=progress, tell=tell)
    except KeyboardInterrupt:
        tell("Stopped. Run the same command to carry on from here.")
        raise
    _print_table(records)
    states = [record.state for record in records.values()]
    counts = ", ".join(f"{states.count(state)} {state}" for state in ("done", "kept", "failed") if state in states)
    tell(f"{counts}. The results are in {results.folder}")
    if "failed" in states:
        sys.exit(1)


def _print_table(records: dict[str, Record]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(Column("Job", overflow="fold"), "State", Column("Seconds", justify="right"), "Result", box=None)
    for name, record in records.items():
        style = "red" if record.state == "failed" else None
        table.add_row(name, record.state, f"{record.duration_s:.1f}", record.message, style=style)
    # Piped, a job keeps to one line.
    Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 2000).print(table)
