"""Run by scripts/check-install, in an empty folder, with the Python of a fresh environment."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import httpx

import spana

SPANA = Path(sys.executable).with_name("spana")
# Loaded by its path, so that the checkout is never importable.
support = runpy.run_path(str(Path(__file__).parents[1] / "support/server.py"))


def check_demo():
    with support["running_server"](Path.cwd(), "--demo", command=[SPANA]) as server, server.sign_in() as client:
        page = httpx.get(server.url, trust_env=False).raise_for_status().text
        httpx.get(server.url + re.search(r'src="(/[^"]+\.js)"', page)[1], trust_env=False).raise_for_status()

        def get(path):
            return client.get(path).raise_for_status().json()

        [demo] = get("/incidents")
        incident = f"/incidents/{demo['id']}"
        job = client.post(f"{incident}/plans/air", json={"effort": 0.1}).raise_for_status().json()
        job_path = f"{incident}/jobs/{job['id']}"
        support["wait_for"](lambda: get(job_path)["state"] not in ("queued", "running"), "the plan", 900)
        assert get(job_path)["state"] == "done", get(job_path)["message"]
        assert get(f"{incident}/plans/{job['id']}")["routes"]
        support["wait_for"](lambda: get(f"{incident}/situation")["heatmap"], "the map")


def check_command_line():
    start = "--start=58.36,15.63"
    person = ["--category=hiker", "--terrain=temperate-flat", "--radius-km=1", "--walkers=2000"]
    subprocess.run([SPANA, "predict", start, *person, "-o", "map.tif"], check=True)
    subprocess.run([SPANA, "plan", "air", "map.tif", start, "--effort=0.1", "-o", "plan.geojson"], check=True)
    assert json.loads(Path("plan.geojson").read_text())["features"]


assert Path(spana.__file__).is_relative_to(sys.prefix), spana.__file__
check_demo()
check_command_line()
print(f"The demo and a plan ran from {Path(spana.__file__).parent}")
