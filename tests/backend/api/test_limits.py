import io
import json
import time
import zipfile

import numpy as np
import psutil
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from tests.support.incident import answer
from tests.support.server import join
from tests.support.stories import full_incident


@pytest.fixture
def memory_cap(server):
    """The API may take 300 MB more than it has."""
    api = psutil.Process(server.process.pid)
    before = api.rlimit(psutil.RLIMIT_DATA)
    api.rlimit(psutil.RLIMIT_DATA, (api.memory_info().data + 300_000_000, before[1]))
    yield
    api.rlimit(psutil.RLIMIT_DATA, before)


def test_a_large_upload_is_refused_with_the_limit(incident, memory_cap):
    response = incident.upload("/sectors/import", "huge.geojson", (bytes(1_000_000) for _ in range(51)))
    assert (response.status_code, response.json()["detail"]) == (413, "This is larger than the limit of 50 MB.")


def test_a_large_request_is_refused_before_anyone_signs_in(incident, memory_cap):
    assert incident.client.post("/sign-in", json={"username": "x" * 10_100_000}).status_code == 413


def test_a_zip_that_unpacks_to_too_much_is_refused(incident, memory_cap):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("doc.kml", bytes(101_000_000))
        archive.writestr("incident.json", bytes(301_000_000))
    assert "100 MB" in incident.upload("/sectors/import", "bomb.kmz", content.getvalue()).json()["detail"]
    response = incident.client.post("/incidents/import", params={"filename": "bomb.spana"}, content=content.getvalue())
    assert response.status_code == 413


def test_too_many_corners_or_sectors_are_refused(incident, memory_cap):
    turn = np.linspace(0, 2 * np.pi, 50_001, endpoint=False)
    outline = incident.polygon(*np.column_stack([np.cos(turn), np.sin(turn)]) * 1000)
    assert "50000" in incident.request("POST", "/sectors", json={"geometry": outline}).json()["detail"]
    boxes = [
        {"type": "Feature", "properties": {}, "geometry": incident.box(20 * i, 0, 20 * i + 20, 20)} for i in range(1001)
    ]
    response = incident.upload(
        "/sectors/import", "many.geojson", json.dumps({"type": "FeatureCollection", "features": boxes})
    )
    assert response.status_code == 413


def test_a_station_is_held_to_a_batch_size_and_a_rate(incident, memory_cap):
    _, station = incident.station()
    too_many = station.post("/station/readings", json={"readings": [None] * 10_001})
    assert "10000" in too_many.json()["detail"]
    row = incident.reading(time.time(), 0, 0)
    statuses = (station.post("/station/readings", json={"readings": [row] * 10_000}).status_code for _ in range(45))
    assert 429 in statuses


def test_schemathesis_finds_no_server_error(server, coordinator):
    incident = full_incident(coordinator, exercise=True)
    incident.post("/rounds")
    client = join(server.url, incident.post("/invitations", role="coordinator")["token"], f"fuzzer-{incident.id}")
    task_id = incident.get("/tasks")[-1]["id"]
    tokens = {
        "station": incident.station("Fuzzed")[0]["token"],
        "sheet": incident.post("/rounds/open/sheets", assessor="Fuzzed")["token"],
        "task": incident.post(f"/tasks/{task_id}/link")["token"],
    }
    known = {"incident_id": incident.id, "task_id": task_id, "plan_id": incident.get("/plans")[0]["id"], "sector_id": 3}
    schema = schemathesis.openapi.from_dict(answer(client.get(f"{server.url}/openapi.json")))
    operations = [result.ok() for result in schema.get_all_operations()]
    ends_the_test = ("/sign-out", "/closure", "/open")
    failures = set()
    for operation in sorted(
        operations, key=lambda operation: operation.path.endswith(ends_the_test) + ("sign-out" in operation.path)
    ):

        @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy() | operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
        def call(case):
            case.path_parameters.update({name: value for name, value in known.items() if f"{{{name}}}" in case.path})
            token = tokens.get(case.path.split("/")[3], "")
            headers = {"X-Spana": "1", "Authorization": f"Bearer {token}"}
            response = case.call(base_url=server.url, headers=headers, cookies=dict(client.cookies), timeout=120)
            if response.status_code >= 500:
                failures.add(f"{case.method} {case.path} {case.query} {case.body!r:.300}")
            if response.status_code == 202:
                incident.post(f"/jobs/{response.json()['id']}/cancel")

        call()
    assert failures == set()
    assert incident.situation()["odds"]["row"] > 0
