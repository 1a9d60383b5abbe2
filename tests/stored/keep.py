"""Keeps what this version stores, for every later one to open: `python -m tests.stored.keep` after a format changes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from spana.formats.osm import write_osm
from spana_models.landscape import generate_town
from tests.support.incident import answer
from tests.support.server import running_server
from tests.support.stories import full_incident
from tests.support.walks import fixes, gpx

PARTS = ("/log", "/sectors", "/tasks", "/clues", "/searches", "/resources", "/progress", "/no-fly-zones", "/locator")


def versions():
    return sorted(Path(__file__).parent.glob("format-*"))


def _with_streets_and_a_track(incident, scratch):
    write_osm(generate_town(1, size_m=1500), incident.frame, town := scratch / "town.osm.pbf")
    incident.done(answer(incident.upload("/map-files", town.name, town.read_bytes(), role="streets")))
    plan = incident.plan("streets", searchers=[{"time_limit_min": 10}], effort=0.05)
    task = incident.post("/tasks", resource_id=incident.post("/resources", name="Team 2")["id"], plan_id=plan["id"])
    track = gpx(fixes(incident.frame, (1, [(0, 0), (300, 0)])))
    answer(incident.upload(f"/tasks/{task['id']}/debrief/track", "walk.gpx", track))
    return incident


def keep(folder, scratch):
    folder.mkdir()
    with running_server(scratch) as server:
        incident = _with_streets_and_a_track(full_incident(server.sign_in()), scratch)
        plans = [incident.get(f"/plans/{plan['id']}") for plan in incident.get("/plans")]
        answers = {
            "id": incident.id,
            "parts": {part: incident.get(part) for part in PARTS},
            "person": incident.get()["person"],
            "consensus": incident.get("/rounds")[0]["result"],
            "routes": [plan["routes"] for plan in plans],
            "poa_percent": incident.poa_percent(),
        }
        (folder / "answers.json").write_text(json.dumps(answers) + "\n")
        (folder / "incident.spana").write_bytes(incident.request("GET", "/package").content)
    backup = ["backup", folder / "backup.db.gz", "--data-dir", scratch / "data"]
    subprocess.run([sys.executable, "-m", "spana", *backup], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep(Path(__file__).with_name(f"format-{len(versions()) + 1}"), Path(scratch))
