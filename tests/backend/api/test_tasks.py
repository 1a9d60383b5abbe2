import pytest

from tests.support.incident import Incident, answer
from tests.support.walks import fixes, gpx


@pytest.fixture
def task(incident):
    first, _ = incident.draw_row(2)
    incident.rate([6, 3, 1])
    team = incident.post("/resources", name="Team 1", searchers=2, sweep_width_m=25, speed_m_s=1)
    return incident.post("/tasks", resource_id=team["id"], sector_id=first)


def pod(incident):
    return [sector["pod"] for sector in incident.situation()["odds"]["sectors"]]


WALK = (1, [(-400, -200), (400, -200), (400, 200), (-400, 200)])


def test_a_team_cannot_be_booked_twice(incident, task):
    again = {"resource_id": task["resource_id"], "sector_id": task["sector_id"]}
    assert "Team 1 is on task 1" in incident.request("POST", "/tasks", json=again).json()["detail"]
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.4)
    assert incident.post("/tasks", **again)["number"] == 2


def test_tasks_given_together_are_all_given_or_none(incident, task):
    new = {"new_resource": {"name": "Team 2", "sweep_width_m": 50}, "sector_id": task["sector_id"]}
    booked = {"resource_id": task["resource_id"], "sector_id": task["sector_id"]}
    assert incident.request("POST", "/tasks/together", json={"tasks": [new, booked]}).status_code == 409
    # These take the revisions that the refused entries had.
    incident.post("/resources", name="Dog 1", type="dog")
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.4)
    assert [resource["name"] for resource in incident.get("/resources")] == ["Team 1", "Dog 1"]

    given = incident.post("/tasks/together", tasks=[new, booked])
    assert [(each["number"], each["resource"]["sweep_width_m"]) for each in given] == [(2, 50), (3, 25)]


def test_a_task_goes_from_assigned_to_debriefed(incident, task):
    states = [task["state"]]
    for change in ({"started": True}, {"due_at": task["assigned_at"]}):
        answer(incident.request("PATCH", f"/tasks/{task['id']}", json={"revision": task["revision"], **change}))
        (task,) = incident.get("/tasks")
        states.append(task["state"])
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.4)
    assert [*states, incident.get("/tasks")[0]["state"]] == ["assigned", "under_way", "overdue", "debriefed"]


def test_a_task_cannot_be_due_before_it_was_given(incident, task):
    change = {"revision": task["revision"], "due_at": "2020-01-01T00:00:00Z"}
    assert "before it was given" in incident.request("PATCH", f"/tasks/{task['id']}", json=change).json()["detail"]


def test_correcting_a_debrief_from_50_to_30_gives_30(incident, task):
    debrief = f"/tasks/{task['id']}/debrief"
    incident.post(debrief, pod=0.5)
    assert incident.request("POST", debrief, json={"pod": 0.3}).status_code == 409
    incident.post(f"{debrief}?replaces={incident.get('/tasks')[0]['debrief']['revision']}", pod=0.3)
    assert pod(incident) == pytest.approx([0.3, 0])


def test_half_a_sector_earns_credit_for_that_half(incident, task):
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.6, part=incident.box(0, -900, 1500, 900))
    assert pod(incident) == pytest.approx([0.3, 0], abs=0.01)


def test_the_drive_to_the_sector_earns_nothing_and_missing_times_do_no_harm(incident, task):
    content = gpx(
        fixes(incident.frame, (14, [(1400, -200), (-400, -200)]), WALK),
        timed=lambda index: index < 30 or index % 3 == 0,
    )
    path = f"/tasks/{task['id']}/debrief/track"
    (preview,) = answer(incident.upload(f"{path}/preview", "team.gpx", content))
    assert preview["searched_m"] == pytest.approx(2000, abs=80)
    assert preview["untimed_points"] > 100
    answer(incident.upload(path, "team.gpx", content))
    searched, driven_through = pod(incident)
    assert 0.03 < searched < 0.15
    assert driven_through == 0


def test_a_track_can_be_trimmed(incident, task):
    content = gpx(fixes(incident.frame, (1, [(1400, -200), (-400, -200)]), WALK))
    answer(incident.upload(f"/tasks/{task['id']}/debrief/track", "team.gpx", content, first=360))
    assert pod(incident)[1] == 0


def test_shared_positions_count_until_the_debrief_replaces_them_and_ends_the_link(incident, task):
    token = incident.post(f"/tasks/{task['id']}/link")["token"]
    link = {"Authorization": f"Bearer {token}"}
    assert answer(incident.client.get("/task", headers=link))["task"]["number"] == 1
    assert "<gpx" in incident.client.get("/task/gpx", headers=link).text
    positions = [{"time": when, "lon": lon, "lat": lat} for when, lon, lat in fixes(incident.frame, WALK)]
    answer(incident.client.post("/task/positions", json={"positions": positions}, headers=link))
    assert pod(incident)[0] > 0.03
    assert incident.get("/tasks")[0]["state"] == "under_way"
    incident.post(f"/tasks/{task['id']}/debrief", pod=0.2)
    assert pod(incident)[0] == pytest.approx(0.2)
    assert incident.client.get("/task", headers=link).status_code == 401


def test_a_line_earns_credit_only_along_itself(incident, task):
    dog = incident.post("/resources", name="Dog 1", type="dog")
    line = {"type": "LineString", "coordinates": incident.frame.to_degrees([(600, 0), (1400, 0)]).tolist()}
    along = incident.post("/tasks", resource_id=dog["id"], line=line)
    incident.post(f"/tasks/{along['id']}/debrief", pod=0.8)
    assert along["name"] == "a line of 800 m"
    assert pod(incident) == pytest.approx([0, 0.08], abs=0.03)


def test_what_next_prefers_dense_ground_and_leaves_out_booked_teams(incident):
    large, small = incident.draw(0, 0, 3000, 3000)["id"], incident.draw(-500, 0, 0, 500)["id"]
    incident.rate([6, 3, 1])
    incident.situation()
    free, booked = (incident.post("/resources", name=name)["id"] for name in ("Free", "Booked"))
    incident.post("/tasks", resource_id=booked, sector_id=large)
    advice = incident.get("/what-next", hours=1)
    assert [sector["sector_id"] for sector in advice["sectors"]] == [small, large]
    assert [(proposal["resource_id"], proposal["sector_id"]) for proposal in advice["proposals"]] == [(free, small)]
    # Four searchers sweep 88 m at 0.55 m/s: 0.174 km² an hour, and a POD of 50% needs 0.693 of the area.
    assert [sector["teams_needed"] for sector in advice["sectors"]] == [1, 36]


def test_what_next_remembers_a_team_whose_sector_is_split_or_merged(incident, task):
    def advice():
        incident.situation()
        return {sector["name"]: sector for sector in incident.get("/what-next")["sectors"]}

    whole, cut = advice(), incident.frame.to_degrees([(0, -600), (0, 600)]).tolist()
    first = task["sector_id"]
    incident.post(f"/sectors/{first}/split", revision=first, line={"type": "LineString", "coordinates": cut})
    split = advice()
    assert {name for name, sector in split.items() if sector["being_searched"]} == {"A1", "A2"}
    assert split["A1"]["success_per_h"] == pytest.approx(whole["A"]["success_per_h"], rel=0.05)
    incident.post("/sectors/merge", sector_ids=[sector["sector_id"] for sector in split.values()])
    (merged,) = advice().values()
    assert merged["being_searched"]
    unsearched_per_h = whole["B"]["success_per_h"] * merged["poa"] / whole["B"]["poa"] / 2
    assert merged["success_per_h"] == pytest.approx(unsearched_per_h * (1 - task["expected_pod"] / 2), rel=0.01)


def test_every_real_track_can_be_debriefed(coordinator, real_data):
    incident = Incident(coordinator)
    team = incident.post("/resources", name="Team", type="drone")
    task = incident.post("/tasks", resource_id=team["id"], sector_id=incident.draw_row(1)[0])
    for path in (real_data / "tracks").iterdir():
        content = path.read_bytes()
        tracks = answer(incident.upload(f"/tasks/{task['id']}/debrief/track/preview", path.name, content))
        longest = max(tracks, key=lambda track: track["searched_m"])
        lon, lat = longest["points"][longest["searching"].index(True)]
        there = Incident(coordinator, lon=lon, lat=lat)
        team = there.post("/resources", name="Team", type="drone")
        its_task = there.post("/tasks", resource_id=team["id"], sector_id=there.draw_row(1)[0])
        answer(there.upload(f"/tasks/{its_task['id']}/debrief/track", path.name, content, track=longest["index"]))
        assert there.situation()["odds"]["cumulative_pos"] > 0, path.name


def test_an_overridden_proposal_is_scored_beside_the_best(incident):
    likely, unlikely = incident.draw_row(2)
    incident.rate([8, 1, 1])
    incident.situation()
    team = incident.post("/resources", name="Team")["id"]
    best, chosen, kept_back = (incident.get("/what-next", override=f"{team}:{to}") for to in (likely, unlikely, 0))
    assert chosen["best_pos"] == pytest.approx(best["pos"])
    assert chosen["pos"] == pytest.approx(best["pos"] / 8, rel=0.01)
    assert kept_back["proposals"] == []


def test_a_debrief_of_part_of_a_task_gives_that_part_back_for_correcting(incident, task):
    debrief = f"/tasks/{task['id']}/debrief"
    incident.post(debrief, pod=0.6, part=incident.box(0, -900, 1500, 900))
    first = incident.get("/tasks")[0]["debrief"]
    incident.post(f"{debrief}?replaces={first['revision']}", pod=0.4, part=first["part"])
    assert pod(incident) == pytest.approx([0.2, 0], abs=0.01)
    incident.post(f"{debrief}?replaces={incident.get('/tasks')[0]['debrief']['revision']}", pod=0.4)
    assert incident.get("/tasks")[0]["debrief"]["part"] is None
