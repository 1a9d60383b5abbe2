"""Drone fleets, street teams and recorded signals, from the form to the exported file."""

import csv
import io
import json
import re
import time
import zipfile
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from spana.formats.osm import write_osm
from spana.formats.rasters import write_geotiff
from spana_models.grid import Grid, Raster
from spana_models.landscape import generate_town
from tests.browser.test_whole_search import readings_round
from tests.support.incident import Incident
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(1800)

TABLET = {"width": 820, "height": 1180}


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def as_csv(rows):
    log = io.StringIO()
    table = csv.DictWriter(log, rows[0])
    table.writeheader()
    table.writerows(rows)
    return log.getvalue().encode()


def choose(screen, label, option):
    screen.page.get_by_label(label, exact=True).select_option(label=option)


def download(screen):
    with screen.page.expect_download() as saved:
        screen.dialog.get_by_role("button", name="Download").click()
    screen.press("Close", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    return saved.value.path().read_bytes()


def finished_plan(screen, incident, number):
    expect(screen.page.get_by_role("button", name=re.compile(f"^Plan {number} .*POS"))).to_be_visible()
    return incident.get("/plans")[0]


def in_metres(incident, geometry):
    return incident.frame.shape_to_metres(shapely.geometry.shape(geometry))


def ridge_of_90_m(incident):
    grid = Grid.covering((-4000, -4000, 4000, 4000), 30)
    heights_m = 200 + 90 * np.exp(-(((grid.centres_m()[:, 0] - 700) / 250) ** 2)).reshape(grid.shape)
    return file("ridge.tif", write_geotiff(Raster(grid, heights_m), incident.frame))


def plan_two_drones_round_a_zone(screen, incident):
    screen.press("Draw a zone")
    expect(screen.button("Finish")).to_be_visible()
    screen.click_map((-110, 60), (-30, 60), (-30, -60), (-110, -60), (-110, 60))
    expect(screen.section("No-fly zones")).to_contain_text("Zone 1")

    screen.fill("Battery lasts (min)", "15")
    screen.fill("Speed (m/s)", "")
    screen.press("Add a different drone")
    expect(screen.page.get_by_label("Speed (m/s)")).to_be_focused()
    screen.fill("Speed (m/s)", "10")
    screen.press("Add a different drone")
    choose(screen, "Sensor", "Camera: thermal")
    screen.fill("Field of view (°)", "60")
    expect(screen.text("It sees a strip 69 m wide")).to_be_visible()
    choose(screen, "Ground to search", "Chosen sectors")
    for name in "AB":
        screen.page.get_by_role("group", name="Sectors to search").get_by_text(name).click()
    screen.text("Wind, ceiling and sorties").click()
    screen.fill("Wind (m/s)", "3")
    screen.fill("Sorties for each drone", "1")
    screen.check("air-request")
    screen.press("Plan the route")

    plan, zone_m = finished_plan(screen, incident, 1), in_metres(incident, incident.get("/no-fly-zones")[0]["geometry"])
    assert [route["hears_phone"] for route in plan["routes"]] == [True, False]
    assert not any(in_metres(incident, route["line"]).intersects(zone_m) for route in plan["routes"])
    assert (plan["air_request"]["wind_m_s"], len(plan["air_request"]["sector_ids"])) == (3, 2)
    expect(screen.page.get_by_role("figure", name="POS against time")).to_contain_text("Upper bound")
    screen.check("air-plan")


def export_over_terrain(screen, incident):
    screen.press("Export")
    expect(screen.dialog).to_contain_text("The terrain is unknown")
    expect(screen.dialog.get_by_role("button", name="Download")).to_have_count(0)
    screen.dialog.get_by_label("Export anyway").check()
    expect(screen.section("Notes for the pilot")).to_contain_text("does not climb for hills")
    screen.check("air-export")
    screen.press("Close", screen.dialog)

    screen.upload("Upload elevation", ridge_of_90_m(incident))
    expect(screen.section("Plans")).to_contain_text("Out of date")
    screen.press("Plan again")
    choose(screen, "Planner", "Lawn-mower")
    screen.press("Plan the route")
    assert finished_plan(screen, incident, 2)["air_request"]["drones"][1]["sensor"]["field_of_view_deg"] == 60
    screen.page.get_by_role("group", name="Compare with").get_by_text("Plan 1").click()
    expect(screen.page.get_by_role("figure", name="POS against time")).to_contain_text("Plan 1")

    screen.press("Export")
    choose(screen, "Firmware", "ArduPilot")
    screen.fill("Waypoint cap", "60")
    expect(screen.section("Notes for the pilot")).to_contain_text("FENCE_ENABLE")
    archive = zipfile.ZipFile(io.BytesIO(download(screen)))
    missions = [json.loads(archive.read(name))["mission"] for name in archive.namelist() if name != "notes.txt"]
    assert {mission["firmwareType"] for mission in missions} == {3}
    assert max(len(mission["items"]) for mission in missions) <= 60
    assert max(item["params"][6] or 0 for mission in missions for item in mission["items"]) >= 149


def assign_and_replan_in_flight(screen, incident):
    _, station = incident.station("Hawk 1")
    screen.page.get_by_role("button", name="Drone 1, sortie 1").click()
    choose(screen, "Ground station of Drone 1, sortie 1", "Hawk 1")
    assert wait_for(lambda: station.get("/station/briefing").json()["route"], "the route")["plan_number"] == 2
    screen.press("Night theme")
    screen.check("air-night")

    station.post("/station/readings", json={"readings": [incident.reading(time.time(), 1200, 300)]}).raise_for_status()
    station.close()
    screen.press("Replan from where the drones are")
    screen.fill("Battery left now (min)", "9")
    screen.page.set_viewport_size(TABLET)
    screen.check("air-replan-tablet")
    screen.press("Plan the route")
    (route,) = finished_plan(screen, incident, 3)["routes"]
    assert in_metres(incident, route["line"]).coords[0] == pytest.approx((1200, 300), abs=1)
    assert route["duration_s"] <= 9 * 60
    screen.press("Plan another")
    expect(screen.page.get_by_label("Battery left now (min)")).to_have_value("")

    screen.press("Remove Zone 1")
    screen.press("Remove", screen.dialog)
    expect(screen.section("No-fly zones")).not_to_contain_text("Zone 1")
    zone = {"type": "Feature", "properties": {"name": "Helipad"}, "geometry": incident.box(0, 700, 200, 900)}
    screen.upload("Import zones", file("zones.geojson", json.dumps(zone).encode()))
    expect(screen.section("No-fly zones")).to_contain_text("Helipad")


def test_two_drones_search_round_a_no_fly_zone_and_over_a_ridge(coordinator, open_screen):
    incident = Incident(coordinator)
    incident.draw_row(3)
    incident.rate((5, 6, 2, 1))
    screen = open_screen(coordinator).visit(incident.id, "plan")
    plan_two_drones_round_a_zone(screen, incident)
    export_over_terrain(screen, incident)
    assign_and_replan_in_flight(screen, incident)


def test_a_point_a_time_and_a_category_give_street_routes(coordinator, open_screen, tmp_path):
    incident, town = Incident(coordinator), tmp_path / "town.osm.pbf"
    write_osm(generate_town(1, size_m=2500), incident.frame, town)
    screen = open_screen(coordinator).visit(incident.id)
    choose(screen, "Category", "dementia")
    choose(screen, "Terrain", "urban")
    screen.fill("Time last seen", f"{datetime.now(UTC) - timedelta(minutes=30):%Y-%m-%dT%H:%M}")
    screen.press("Update the prediction")
    screen.upload("Upload streets and terrain", town)
    expect(screen.section("Check first")).to_contain_text(" away, at ")
    expect(screen.legend).to_contain_text("Distance ring")
    assert "dementia” (urban) walk the incident's streets" in incident.situation()["prediction"]["basis"]
    screen.check("streets-prediction")

    scale_now = screen.legend.inner_text()
    screen.page.get_by_role("slider", name="Look ahead").press("End")
    expect(screen.section("Prediction")).to_contain_text("The map shows")
    assert screen.legend.inner_text() != scale_now
    screen.check("streets-look-ahead")

    screen.press("Plan first routes")
    screen.fill("Teams", "2")
    screen.fill("Time limit (min)", "40")
    screen.page.get_by_label("Return to the start").check()
    screen.press("Add a different team")
    choose(screen, "How they travel", "By car")
    screen.text("Choice of planner").click()
    choose(screen, "Planner", "GNN-DQN")
    screen.check("streets-request")
    screen.press("Plan the routes")
    routes = finished_plan(screen, incident, 1)["routes"]
    assert [route["name"] for route in routes] == ["Route 1, on foot", "Route 2, on foot", "Route 3, by car"]
    assert all(route["duration_s"] <= 2401 and shapely.geometry.shape(route["line"]).is_closed for route in routes)
    screen.check("streets-plan")

    screen.page.get_by_role("button", name="Route 2").click()
    turns = screen.page.get_by_role("group", name="Turn list").get_by_role("listitem")
    expect(turns).to_have_text([turn["text"] for turn in routes[1]["turns"]])
    screen.press("Night theme")
    screen.page.set_viewport_size(TABLET)
    screen.check("streets-tablet-night")
    screen.press("Export this route")
    assert routes[1]["turns"][0]["text"] in download(screen).decode()

    for kind in ("vehicle", "foot", "robot"):
        incident.post("/resources", name=f"The {kind}", type=kind)
    incident.plan("streets", searchers=[{"profile": profile, "time_limit_min": 10} for profile in ("bike", "ugv")])
    screen.go_to("Tasks")
    expect(screen.section("Routes of plan 2").locator("option:checked")).to_have_text(["A new team", "The robot"])


def test_the_map_widens_to_a_phone_that_is_out_of_view(coordinator, open_screen):
    incident = Incident(coordinator)
    rows = readings_round(np.array([4000, 2000]), time.time() - 600)
    incident.upload("/signal-logs", "flight.csv", as_csv(rows)).raise_for_status()
    screen = open_screen(coordinator).visit(incident.id, "live")
    expect(screen.map.get_by_text("Phone", exact=True)).to_be_in_viewport()
    screen.check("phone-far")


def test_a_recorded_log_locates_the_phone(coordinator, open_screen):
    incident, phone_m = Incident(coordinator), np.array([400, 200])
    rows = readings_round(phone_m, time.time() - 600)
    screen = open_screen(coordinator).visit(incident.id, "live")

    screen.upload("Upload a log", file("notes.csv", b"name,remark\nA,none\n"))
    expect(screen.section("Recorded signals")).to_contain_text("The log was not taken in")
    screen.upload("Upload a log", file("flight.csv", as_csv([*rows, rows[0] | {"lat": 0, "lon": 0}])))
    expect(screen.section("Recorded signals")).to_contain_text(f"Took in {len(rows)} rows")
    expect(screen.section("Recorded signals")).to_contain_text("1 row left out")
    expect(screen.section("Phone")).to_contain_text("Pinned down. Send a team.")
    expect(screen.legend).to_contain_text(re.compile("50% region.*95% region.*Loudest reading"))
    lat, lon = re.search(r"(\d+\.\d{5}), (\d+\.\d{5})", screen.section("Phone").inner_text()).groups()
    assert np.hypot(*(incident.frame.to_metres([float(lon), float(lat)]) - phone_m)) < 60
    screen.check("phone-log")

    choices = coordinator.get("/choices").json()
    estimator, policy = choices["estimators"][2], choices["policies"][1]
    choose(screen, "Estimator", estimator["label"])
    expect(screen.section("Locating method")).to_contain_text("claims far more precision than it has")
    choose(screen, "Steering policy", policy["label"])
    expect(screen.section("Locating method")).to_contain_text(policy["summary"])
    assert incident.get("/locator") == {"estimator": estimator["name"], "policy": policy["name"]}
    screen.press("Night theme")
    screen.check("phone-method-night")
