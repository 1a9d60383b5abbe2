"""Run by scripts/check-install: drives the `spana` of another environment, from an empty folder."""

import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tests.support.incident import Incident, answer
from tests.support.server import running_server
from tests.support.waiting import wait_for


def check_demo(spana, folder):
    with running_server(folder, "--demo", command=[spana]) as server, closing(server.sign_in()) as client:
        page = httpx.get(server.url, trust_env=False).raise_for_status().text
        httpx.get(server.url + re.search(r'src="(/[^"]+\.js)"', page)[1], trust_env=False).raise_for_status()
        [listed] = answer(client.get("/incidents"))
        demo = Incident(client, incident_id=listed["id"])
        assert demo.plan(effort=0.1)["routes"]
        wait_for(lambda: demo.get("/situation")["heatmap"], "the map")


def check_command_line(spana, folder):
    start = "--start=58.36,15.63"
    person = ["--category=hiker", "--terrain=temperate-flat", "--radius-km=1", "--walkers=2000"]
    for arguments in (
        ["predict", start, *person, "-o", "map.tif"],
        ["plan", "air", "map.tif", start, "--effort=0.1", "-o", "plan.geojson"],
    ):
        subprocess.run([spana, *arguments], cwd=folder, check=True)
    assert json.loads((folder / "plan.geojson").read_text())["features"]


def check(environment, folder):
    where = [environment / "bin/python", "-c", "import spana; print(spana.__path__[0])"]
    package = Path(subprocess.check_output(where, cwd=folder, text=True).strip())
    assert package.is_relative_to(environment), package
    # Networks, tables and templates are read only by the commands that need them.
    sources = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "HEAD", "backend", "models"], text=True)
    assert [name for name in sources.splitlines() if not (package.parent / name.partition("/")[2]).exists()] == []
    check_demo(environment / "bin/spana", folder)
    check_command_line(environment / "bin/spana", folder)
    print(f"The demo and a plan ran from {package}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]), Path(scratch))
