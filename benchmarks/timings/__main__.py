"""Every feature through each interface that offers it, at two sizes: `python -m benchmarks.timings`."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.timings.browser import clicks
from benchmarks.timings.headless import batches, commands
from benchmarks.timings.inputs import Inputs, Steps, write_inputs
from benchmarks.timings.rest import requests
from tests.support.server import running_server

INTERFACES = ("browser", "rest", "command", "batch")
SCALES = (1, 10)


def main(interface: list[str] = list(INTERFACES)) -> None:  # noqa: B006
    table: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as scratch, redirect_stdout(sys.stderr), ExitStack() as stack:
        sizes, began = [write_inputs(Path(scratch, str(scale)), scale) for scale in SCALES], time.perf_counter()
        client = stack.enter_context(running_server(Path(scratch), "--demo")).sign_in()
        table["Start the server"]["command"].append(time.perf_counter() - began)
        steps: dict[str, Callable[[Inputs], Steps]] = {
            "browser": partial(clicks, client),
            "rest": partial(requests, client),
            "command": commands,
            "batch": batches,
        }
        if {"browser", "rest"} & set(interface):
            # Untimed, so that every worker has started and loaded its kernels.
            for _, work in requests(client, sizes[0]):
                work()
        for name in interface:
            for inputs in sizes:
                for feature, work in steps[name](inputs):
                    began = time.perf_counter()
                    work()
                    table[feature][name].append(time.perf_counter() - began)
                    print(f"{name}, ×{inputs.scale}: {feature}: {table[feature][name][-1]:.2f} s", flush=True)
    print(f"| Seconds: usual / ten times | {' | '.join(interface)} |\n|---{'|---' * len(interface)}|")
    for feature, row in table.items():
        cells = (" / ".join(f"{seconds:.2f}" for seconds in row[name]) for name in interface)
        print(f"| {feature} | {' | '.join(cells)} |")


typer.run(main)
