import io
import time
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import rasterio
import shapely

from spana.formats.osm import write_osm
from spana.formats.rasters import write_geotiff
from spana_models.grid import Grid, Raster
from spana_models.landscape import generate_town
from tests.support.incident import Incident, answer
from tests.support.waiting import wait_for

QUICK = {"effort": 0.05}
CAMERA = {"kind": "camera", "field_of_view_deg": 60}


def rated(incident):
    sector_ids = incident.draw_row(2)
    incident.rate([6, 3, 1])
    return sector_ids


def line_m(incident, route):
    return incident.frame.shape_to_metres(shapely.geometry.shape(route["line"]))


@pytest.fixture(scope="module")
def town(coordinator, tmp_path_factory):
    incident, path = Incident(coordinator), tmp_path_factory.mktemp("town") / "town.osm.pbf"
    write_osm(generate_town(1, size_m=2500), incident.frame, path)
    incident.done(answer(incident.upload("/map-files", path.name, path.read_bytes(), role="streets")))
    incident.put("/person", category="dementia", terrain="urban")
    incident.put(
        "/last-known-point", **incident.place(0, 0), seen_at=(datetime.now(UTC) - timedelta(minutes=20)).isoformat()
    )
    return incident


def test_a_receiver_is_credited_only_with_phones_that_are_on(incident):
    plan = incident.plan(planner="mdp", sector_ids=rated(incident))
    assert plan["pos"] == pytest.approx(0.9 * 0.5, abs=0.005)
    assert plan["curve"]["pos"][-1] == pytest.approx(plan["pos"], abs=1e-3)
    assert not plan["stale"]
    incident.post("/searches", sector_id=2, pod=0.5)
    assert incident.get(f"/plans/{plan['id']}")["stale"]


def test_a_recorded_log_or_a_retracted_flight_outdates_a_plan_and_flying_it_does_not(incident):
    def stale():
        return incident.get(f"/plans/{plan['id']}")["stale"]

    earlier = incident.station()[0]["flight_id"]
    plan = incident.plan(planner="lawn-mower", sector_ids=incident.draw_row(1))
    record, station = incident.station("Drone 2")
    incident.put(f"/stations/{record['id']}/assignment", plan_id=plan["id"], route_number=1)
    row = incident.reading(time.time(), 0, 0, -80)
    answer(station.post("/station/readings", json={"readings": [row]}))
    assert not stale()
    incident.retract(earlier)
    assert stale()
    incident.retract(incident.get()["revision"])
    assert not stale()
    answer(incident.upload("/signal-logs", "flight.csv", f"{','.join(row)}\n{','.join(map(str, row.values()))}"))
    assert stale()


def test_a_mixed_fleet_is_not_credited_with_silent_phones_that_no_camera_saw(incident):
    drones = [{"endurance_min": 30}, {"endurance_min": 5, "sensor": CAMERA}]
    receiver, camera = sorted(
        incident.plan(sector_ids=rated(incident), drones=drones, sorties=1, **QUICK)["routes"],
        key=lambda r: r["vehicle"],
    )
    assert 0.2 < receiver["pos"] <= 0.45
    assert camera["pos"] > 0


@pytest.mark.parametrize(("lat", "lon"), [(-43.5, 172.4), (70.0, 25.0), (-16.8, 179.995)])
def test_routes_keep_out_of_no_fly_zones_and_within_the_battery(coordinator, lat, lon):
    incident = Incident(coordinator, lat=lat, lon=lon)
    sector_ids = rated(incident)
    incident.post("/no-fly-zones", geometry=incident.box(400, -300, 700, 900))
    plan = incident.plan(sector_ids=sector_ids, drones=[{"endurance_min": 10}], **QUICK)
    for route in plan["routes"]:
        assert not line_m(incident, route).intersects(shapely.box(400, -300, 700, 900))
        assert line_m(incident, route).length == pytest.approx(route["length_m"], abs=1)
        assert route["duration_s"] <= 0.8 * 600 + 1


def test_an_impossible_request_fails_with_its_cause(incident):
    incident.post("/no-fly-zones", geometry=incident.box(-50, -50, 50, 50))
    job = incident.finished(incident.post("/plans/air", sector_ids=rated(incident)))
    assert job["state"] == "failed"
    assert "no-fly" in job["message"]


def test_a_replan_starts_where_the_drone_is(incident):
    sector_ids = rated(incident)
    record, station = incident.station()
    answer(station.post("/station/readings", json={"readings": [incident.reading(time.time(), 900, 200)]}))
    drone = {"flight_id": record["flight_id"], "endurance_min": 30, "endurance_left_min": 8}
    route = line_m(incident, incident.plan(sector_ids=sector_ids, drones=[drone], sorties=1, **QUICK)["routes"][0])
    np.testing.assert_allclose([route.coords[0], route.coords[-1]], [(900, 200), (0, 0)], atol=0.1)


def test_a_flight_export_waits_for_terrain_and_then_clears_the_ridge(incident):
    request = {"sector_ids": rated(incident), "drones": [{"endurance_min": 40}], **QUICK}
    export = f"/plans/{incident.plan(**request)['id']}/export"
    assert "errain" in incident.request("GET", export, params={"format": "plan"}).json()["detail"]
    assert incident.get(export, format="plan", accept_unknown_terrain=True)["fileType"] == "Plan"

    grid = Grid.covering((-4000, -4000, 4000, 4000), 30)
    ridge = 200 + 90 * np.exp(-(((grid.centres_m()[:, 0] - 600) / 200) ** 2)).reshape(grid.shape)
    incident.done(
        answer(
            incident.upload(
                "/map-files", "dem.tif", write_geotiff(Raster(grid, ridge), incident.frame), role="elevation"
            )
        )
    )
    plan = incident.plan(**request)
    assert max(plan["routes"][0]["heights_m"]) >= 149
    assert plan["air_request"]["drones"][0]["endurance_min"] == 40
    assert incident.get(f"/plans/{plan['id']}/export/preview", format="kmz", route_number=1)["notes"]


def test_a_job_can_be_cancelled_and_the_worker_goes_on(incident):
    sector_ids = rated(incident)
    job = incident.post("/plans/air", sector_ids=sector_ids, effort=20)
    wait_for(lambda: incident.get(f"/jobs/{job['id']}")["state"] == "running")
    incident.post(f"/jobs/{job['id']}/cancel")
    assert incident.plan(planner="mdp", sector_ids=sector_ids)["final"]
    assert incident.finished(job)["state"] == "cancelled"


def test_a_simulated_flight_finds_the_phone_and_only_in_an_exercise(incident, coordinator):
    plan = incident.plan(planner="mdp", sector_ids=rated(incident))
    assert incident.request("POST", "/simulation", json={"plan_id": plan["id"]}).status_code == 409
    exercise = Incident(coordinator, exercise=True)
    sector_ids = exercise.draw_row(1)
    exercise.rate([9, 0.1], row_is_percent=True)
    plan = exercise.plan(planner="mdp", sector_ids=sector_ids)
    exercise.done(exercise.post("/simulation", plan_id=plan["id"], speed_up=500, seed=1))
    assert exercise.get("/simulation")["reveal"]["error_m"] < 100
    assert datetime.fromisoformat(exercise.get()["now"]) > datetime.fromisoformat(incident.get()["now"])


def test_a_bad_map_file_fails_with_its_cause(incident):
    for role, name in (("streets", "map.osm.pbf"), ("elevation", "dem.tif"), ("tiles", "map.pmtiles")):
        job = incident.finished(answer(incident.upload("/map-files", name, b"not a map", role=role)))
        assert job["state"] == "failed"
        assert name in job["message"]
    assert incident.get()["map_files"] == []


def test_a_worker_reads_the_map_ahead_of_a_plan_and_stores_nothing(incident):
    revision = incident.get()["revision"]
    incident.done(incident.post("/plans/preparations"))
    assert (incident.get("/plans"), incident.get()["revision"]) == ([], revision)


def test_the_map_spreads_as_the_person_walks(town):
    assert town.situation()["prediction"]["moving"]
    moments = [{"time": (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()} for minutes in (-18, 120)]
    early, late = town.get(f"/map-views/{town.done(town.post('/map-views', moments=moments))['id']}")["views"]
    areas = [shapely.geometry.shape(view["contours"][1]["geometry"]).area for view in (early, late)]
    assert areas[1] > 3 * areas[0]


def test_the_geotiff_holds_all_that_is_on_the_map(town):
    content = town.request("GET", f"/geotiffs/{town.done(town.post('/geotiffs'))['id']}").content
    with rasterio.open(io.BytesIO(content)) as raster:
        assert raster.read(1).sum() == pytest.approx(1 - town.situation()["odds"]["off_map"], abs=0.01)


@pytest.mark.parametrize("planner", ["optimiser", "gnn-dqn", "greedy"])
def test_street_routes_run_in_a_worker_and_export_with_their_turns(town, planner):
    plan = town.plan("streets", planner=planner, searchers=[{"time_limit_min": 30}] * 2, **QUICK)
    assert plan["pos"] > 0.02
    assert (plan["street_request"]["planner"], plan["air_request"]) == (planner, None)
    assert all(route["duration_s"] <= 1801 for route in plan["routes"])
    gpx = town.request("GET", f"/plans/{plan['id']}/export", params={"format": "gpx", "route_number": 2}).text
    assert plan["routes"][1]["turns"][0]["text"] in gpx


def test_a_street_plan_cannot_be_flown(town):
    plan = town.plan("streets", planner="greedy", searchers=[{"time_limit_min": 5}], **QUICK)
    path = f"/stations/{town.station()[0]['id']}/assignment"
    refusal = town.request("PUT", path, json={"plan_id": plan["id"], "route_number": 1})
    assert (refusal.status_code, refusal.json()["detail"]) == (409, "Only a finished air plan can be flown.")


def test_a_plan_with_no_sectors_spends_its_batteries_on_the_whole_map(incident):
    seen_at = (datetime.now(UTC) - timedelta(minutes=95)).isoformat()
    incident.put("/last-known-point", **incident.place(0, 0), seen_at=seen_at)
    plan = incident.plan(drones=[{"endurance_min": 30}], effort=0.3)
    assert "likeliest 60%" in plan["notes"][0]
    assert min(route["duration_s"] for route in plan["routes"]) > 20 * 60
    assert max(line_m(incident, route).hausdorff_distance(shapely.Point(0, 0)) for route in plan["routes"]) < 3000
    # Half of all phones are on, so the likeliest ground alone could give no more than 30%.
    assert plan["curve"]["bound"][-1] > 0.31
