"""The manual's examples, run as they are printed."""

import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import typer

from spana.batch.jobs_file import read_batch
from spana.cli import app
from tests.support.incident import answer
from tests.support.server import running_server

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_ground_station_example_prints_what_the_page_says(tmp_path):
    [code], [printed] = (blocks("ground-station-api.md", language) for language in ("python", "text"))
    with running_server(tmp_path, "--demo") as server, closing(server.sign_in()) as client:
        [demo] = answer(client.get("/incidents"))
        station = answer(client.post(f"/incidents/{demo['id']}/stations", json={"name": "Drone 1"}))
        environment = os.environ | {"SERVER": server.url, "SPANA_STATION_TOKEN": station["token"], "no_proxy": "*"}
        assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True, timeout=500) == printed


def test_every_command_has_an_example():
    def names(group, prefix):
        for name, command in group.commands.items():
            yield from names(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]

    examples = "".join(blocks("command-line.md", "(?:sh|console)"))
    assert [name for name in names(typer.main.get_command(app), "spana") if name not in examples] == []


def test_the_batch_example_has_eight_jobs_that_can_run(tmp_path):
    [jobs] = blocks("command-line.md", "toml")
    (tmp_path / "jobs.toml").write_text(jobs)
    for name in ("town.osm.pbf", "sectors.geojson", "flight.csv"):
        (tmp_path / name).touch()
    batch = read_batch(tmp_path / "jobs.toml")
    assert (len(batch.orders), batch.refused) == (8, {})
