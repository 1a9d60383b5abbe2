import copy
import io
import json
import zipfile

import pytest

from tests.support.incident import Incident, answer
from tests.support.stories import NOTE, PERSON, full_incident


def import_package(client, content):
    return client.post("/incidents/import", params={"filename": "incident.spana"}, content=content)


def package(incident):
    return incident.request("GET", "/package").content


def rezipped(content, change):
    source, changed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for name in source.namelist():
            archive.writestr(
                name, json.dumps(change(json.loads(source.read(name)))) if name.endswith(".json") else source.read(name)
            )
    return changed.getvalue()


@pytest.fixture(scope="module")
def full(coordinator):
    return full_incident(coordinator)


def test_an_exported_incident_opens_whole(full):
    opened = copy.copy(full)
    opened.id = answer(import_package(full.client, package(full)))["id"]
    assert opened.situation()["odds"] == full.situation()["odds"]
    new_plan_id, old_plan_id = (incident.get("/plans")[0]["id"] for incident in (opened, full))
    for part in ("/log", "/sectors", "/tasks", "/clues", "/searches", "/resources", "/progress", "/no-fly-zones"):
        assert json.loads(json.dumps(opened.get(part)).replace(new_plan_id, old_plan_id)) == full.get(part)
    assert opened.get("/rounds")[0]["result"] == full.get("/rounds")[0]["result"]
    assert opened.get()["person"]["name"] == PERSON
    assert opened.get(f"/plans/{new_plan_id}/export", format="geojson")["features"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-40],
        lambda content: rezipped(content, lambda manifest: manifest | {"entries": manifest["entries"][1:]}),
        lambda content: rezipped(content, lambda manifest: manifest | {"files": []}),
        lambda content: rezipped(
            content, lambda manifest: manifest | {"files": [manifest["files"][0] | {"name": "../x"}]}
        ),
        lambda content: rezipped(content, lambda manifest: manifest | {"format": 99}),
    ],
)
def test_a_damaged_file_is_refused_and_leaves_nothing(full, damage):
    before = answer(full.client.get("/incidents"))
    assert import_package(full.client, damage(package(full))).status_code == 422
    assert answer(full.client.get("/incidents")) == before


def test_erasure_leaves_the_numbers_and_no_word_of_the_person(coordinator):
    incident = full_incident(coordinator)
    before = incident.poa_percent()
    assert incident.request("POST", "/erase", json={"name": "Test search"}).status_code == 409
    incident.post("/closure", outcome="found", place=incident.place(10, 10), note=NOTE)
    assert incident.request("POST", "/erase", json={"name": "Another"}).status_code == 422
    incident.post("/erase", name="Test search")
    everything = zipfile.ZipFile(io.BytesIO(package(incident))).read("incident.json").decode()
    assert not any(words in everything for words in (PERSON, NOTE, "Test search"))
    assert incident.poa_percent() == before
    incident.post("/delete", name=incident.get()["name"])
    assert incident.request("GET").status_code == 404


def test_erasure_ends_rating_links_and_station_tokens_of_that_incident_only(coordinator):
    def with_tokens():
        incident = Incident(coordinator, exercise=True)
        incident.draw_row(1)
        incident.post("/rounds")
        sheet = incident.post("/rounds/open/sheets", assessor="One")
        return incident, {"/sheet": sheet["token"], "/station/briefing": incident.station()[0]["token"]}

    (erased, ended), (_, kept) = with_tokens(), with_tokens()
    erased.post("/erase", name="Test search")
    for tokens, status in ((ended, 401), (kept, 200)):
        for path, token in tokens.items():
            assert coordinator.get(path, headers={"Authorization": f"Bearer {token}"}).status_code == status


def test_a_closed_incident_takes_no_tasks_until_it_is_reopened(incident):
    task = {"resource_id": incident.post("/resources", name="Team")["id"], "sector_id": incident.draw_row(1)[0]}
    incident.post("/periods")
    incident.post("/closure", outcome="suspended")
    assert incident.request("POST", "/tasks", json=task).status_code == 409
    incident.retract(incident.get("/progress")["closure"]["revision"])
    assert incident.post("/tasks", **task)["period"] == 2
