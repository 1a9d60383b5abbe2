"""Each feature as a command, and as the one job of a batch."""

import json
import subprocess
import sys
from functools import partial

from benchmarks.timings.inputs import START, Inputs, Steps

Options = dict[str, str | int]


def _spana(inputs: Inputs, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "spana", *arguments], cwd=inputs.folder, check=True, capture_output=True)


def _jobs(inputs: Inputs) -> dict[str, tuple[str, Options, Options]]:
    """For each feature: its command, its arguments and its options."""
    person: Options = {"start": START, "category": "dementia", "terrain": "urban"}
    fleet: Options = {"start": START, "vehicles": inputs.drones, "range-km": 15, "detection-radius-m": 200}
    teams = person | {"vehicles": inputs.teams, "range-km": 4}
    return {
        "Predict on map data": ("predict", {}, person | {"map": "town.osm.pbf", "out": "out.tif"}),
        "Plan drone routes": ("plan air", {"area": "sectors.geojson"}, fleet | {"out": "air.geojson"}),
        "Plan street routes": ("plan streets", {"map": "town.osm.pbf"}, teams | {"out": "streets.geojson"}),
        "Locate from a log": ("locate", {"log": "signals.csv"}, {}),
    }


def commands(inputs: Inputs) -> Steps:
    run = partial(_spana, inputs)
    yield "Help", partial(run, "--help")
    yield "Import sectors", partial(run, "convert", "sectors.geojson", "-o", "converted.geojson")
    yield "Ratings to the map", partial(run, "consensus", "ratings.csv", "--json")
    for feature, (command, arguments, options) in _jobs(inputs).items():
        switches = [f"--{name}={value}" for name, value in options.items()]
        yield feature, partial(run, *command.split(), *map(str, arguments.values()), *switches)


def batches(inputs: Inputs) -> Steps:
    for feature, (command, arguments, options) in _jobs(inputs).items():
        job = {"command": command.split()[-1], **arguments, **options}
        inputs.file("jobs.json").write_text(json.dumps({"jobs": [job]}))
        yield feature, partial(_spana, inputs, "batch", "jobs.json", "--redo")
