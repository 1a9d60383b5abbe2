"""The files in each `format-N` folder are never changed: every later version has to open them."""

import gzip
import json

import pytest

from tests.stored.keep import versions
from tests.support.incident import Incident, answer
from tests.support.server import backend_settings, running_server

each_version = pytest.mark.parametrize("stored", versions(), ids=lambda folder: folder.name)


def as_far_as(expected, actual):
    """`actual` without the fields that later versions have added."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {name: as_far_as(expected[name], actual[name]) for name in expected.keys() & actual.keys()}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [as_far_as(*pair) for pair in zip(expected, actual, strict=True)]
    return pytest.approx(actual) if isinstance(actual, float) else actual


def check_whole(client, stored, incident_id=None):
    expected = json.loads((stored / "answers.json").read_text())
    incident = Incident(client, incident_id=incident_id or expected["id"])
    actual = {
        "parts": {part: incident.get(part) for part in expected["parts"]},
        "person": incident.get()["person"],
        "consensus": incident.get("/rounds")[0]["result"],
        "routes": [incident.get(f"/plans/{plan['id']}")["routes"] for plan in incident.get("/plans")],
    }
    for task in actual["parts"]["/tasks"]:
        # Time has passed since the data was stored.
        task["state"] = task["state"].replace("overdue", "assigned")
    for name, part in actual.items():
        if name == "parts" and incident_id:
            # An imported plan gets a new id, which its tasks then name.
            del part["/tasks"], expected[name]["/tasks"]
        assert as_far_as(expected[name], part) == expected[name]
    # A new entry has the map computed afresh. Better models may move it a little.
    incident.post("/periods")
    assert incident.poa_percent() == pytest.approx(expected["poa_percent"], abs=3)
    assert incident.request("GET", "/report").content.startswith(b"%PDF")


@each_version
def test_a_data_folder_and_a_handed_over_incident_open_whole(stored, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "spana.db").write_bytes(gzip.decompress((stored / "backup.db.gz").read_bytes()))
    with running_server(tmp_path) as server:
        check_whole(client := server.sign_in(), stored)
        package = (stored / "incident.spana").read_bytes()
        imported = answer(client.post("/incidents/import", params={"filename": "incident.spana"}, content=package))
        check_whole(client, stored, imported["id"])


@each_version
def test_a_backup_opens_whole_on_postgresql(stored, tmp_path, spana, monkeypatch):
    with backend_settings("postgres-redis") as (settings, _):
        monkeypatch.setenv("SPANA_DATABASE_URL", settings["database_url"])
        restored = spana("restore", stored / "backup.db.gz", "--data-dir", tmp_path / "data")
        assert restored.returncode == 0, restored.stderr
        with running_server(tmp_path, **settings) as server:
            check_whole(server.sign_in(), stored)
