"""A coordinator's whole search, on a new install, from the first account to a retracted debrief."""

import re
import time
from datetime import UTC, datetime

import httpx
import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from spana.geo.frame import Frame
from tests.support.server import PASSWORD
from tests.support.waiting import wait_for

FRAME = Frame(lat=58.36, lon=15.63)
PHONE = {"width": 390, "height": 800}
# The mean of the sheets 9 5 1 1 and 6 7 8 3, with ROW last.
RATED_POA = ["40.6%", "30.2%", "19.8%", "9.4%"]


def sector_shapes_m(screen):
    sectors = screen.fetch("/sectors")["sectors"]
    return {sector["name"]: FRAME.shape_to_metres(shapely.geometry.shape(sector["geometry"])) for sector in sectors}


def sign_in(screen, setup_link):
    screen.page.goto(setup_link)
    screen.fill("Your name", "Coordinator One")
    screen.fill("Username", "coordinator")
    screen.fill("Password", PASSWORD)
    screen.check("1-first-account")
    screen.press("Create account")
    screen.press("Account")
    screen.page.get_by_role("menuitem", name="Sign out").click()
    expect(screen.button("Sign in")).to_be_visible()

    screen.fill("Username", "coordinator")
    screen.fill("Password", "not the password")
    screen.press("Sign in")
    expect(screen.page.get_by_role("alert")).to_contain_text("password")
    screen.check("1-sign-in")
    screen.fill("Password", PASSWORD)
    screen.press("Sign in")
    expect(screen.page.get_by_role("link", name="Demo")).to_be_visible()
    screen.check("1-incidents")


def open_incident(screen):
    screen.press("New incident")
    screen.fill("Name", "Lake shore")
    screen.press("Open incident")
    expect(screen.next_step).to_contain_text("Place the last known point")
    screen.fill("Position", "58.36 15.63")
    expect(screen.text("Read as decimal degrees: 58.36000, 15.63000")).to_be_visible()
    screen.check("2-new-incident")
    screen.press("Place the point")
    expect(screen.legend).to_contain_text("Probability per")
    expect(screen.map).to_contain_text("LKP")
    screen.check("2-last-known-point")


def draw_sectors(screen):
    screen.go_to("Sectors")
    expect(screen.text("No sectors yet")).to_be_visible()
    screen.draw_sector((-260, 200), (0, 220), (20, -40), (-280, -60))
    screen.draw_sector((5, 216), (260, 180), (280, -60), (25, -36))
    shapes = sector_shapes_m(screen)
    shared_edge_m = (shapes["A"].boundary & shapes["B"].buffer(0.05)).length
    assert shared_edge_m > 500, "corners drawn a few pixels off should snap to the neighbour's"

    screen.draw_sector((-200, -15), (220, -15), (200, -240), (-180, -240))
    expect(screen.text("C overlaps A")).to_be_visible()
    screen.draw_sector((330, 0), (430, 100), (430, 0), (330, 100))
    expect(screen.text("The outline of D crosses itself")).to_be_visible()
    screen.check("3-faults")
    screen.press("Mend them all")
    expect(screen.text("in the outlines")).to_be_hidden()
    shapes = list(sector_shapes_m(screen).values())
    assert shapely.union_all(shapes).area == pytest.approx(sum(shape.area for shape in shapes), rel=1e-4)


def edit_sectors(screen):
    rows = screen.section("Sectors").get_by_role("listitem")
    rows.nth(3).click()
    screen.press("Delete")
    screen.press("Delete", screen.dialog)
    expect(rows).to_have_count(3)

    area_before_m2 = sector_shapes_m(screen)["C"].area
    screen.click_map((0, -150))
    screen.press("Reshape")
    expect(screen.button("Save")).to_be_visible()
    screen.page.mouse.move(*screen.pixel(200, -240))
    screen.page.mouse.down()
    screen.page.mouse.move(*screen.pixel(260, -280), steps=4)
    screen.page.mouse.up()
    screen.check("3-reshape")
    screen.press("Save")
    wait_for(lambda: sector_shapes_m(screen)["C"].area > 1.1 * area_before_m2, "the larger sector")
    expect(rows.nth(2)).to_contain_text(f"{screen.fetch('/sectors')['sectors'][2]['area_m2'] / 1e6:.2f} km²")

    screen.press("Split")
    expect(screen.button("Finish")).to_be_visible()
    screen.click_map((-100, 40), (-100, -320))
    screen.press("Finish")
    expect(rows).to_have_text([re.compile(f"^{name}") for name in ("A", "B", "C1", "C2")])

    smaller, larger = sorted(("C1", "C2"), key=lambda name: sector_shapes_m(screen)[name].area)
    rows.filter(has_text=smaller).click()
    screen.press("Delete")
    screen.press("Delete", screen.dialog)
    expect(rows).to_have_count(3)
    rows.filter(has_text=larger).click()
    screen.press("Rename")
    screen.fill("Name", "C")
    screen.press("Save")
    expect(rows.nth(2)).to_have_text(re.compile(r"^C\d\.\d\d km²"))
    expect(screen.dialog).to_be_hidden()
    screen.check("3-sectors")


def collect_ratings(screen, phone):
    screen.press("Ratings", screen.next_step)
    screen.press("Open a rating round")
    screen.press("Type in a sheet")
    screen.fill("Assessor's name", "Dog handler")
    screen.rate({"A": 9, "B": 5, "C": 1, "Rest of the world": 1})
    screen.press("Hand in")
    expect(screen.section("Sheets")).to_contain_text("Rated")

    screen.fill("Assessor's name", "Local guide")
    screen.press("Make a link")
    expect(screen.dialog.get_by_role("img", name="QR code")).to_be_visible()
    screen.check("4-link")
    phone.page.goto(screen.dialog.get_by_label("Link", exact=True).input_value())
    screen.press("Close", screen.dialog)
    expect(screen.section("Sheets")).to_contain_text("Waiting")
    expect(screen.dialog).to_be_hidden()
    screen.check("4-open-round")

    expect(phone.text("4 left to rate")).to_be_visible()
    expect(phone.map).to_contain_text("Last known")
    expect(phone.page.locator("body")).not_to_contain_text("Dog handler")
    phone.rate({"A": 6, "B": 7, "C": 8, "Rest of the world": 3})
    phone.check("4-phone")
    phone.press("Hand in")
    expect(phone.text("Your sheet is in")).to_be_visible()
    phone.page.close()

    screen.press("Close the round with 2 sheets")
    expect(screen.column("Consensus", 2)).to_have_text(RATED_POA)
    expect(screen.page.get_by_role("alert")).to_contain_text("C: from 6% (Dog handler) to 33% (Local guide)")
    screen.press("POA")
    expect(screen.text("The chance that the person is in a sector")).to_be_visible()
    screen.check("4-consensus")
    screen.page.keyboard.press("Escape")


def plan_route(screen):
    screen.press("Plan", screen.next_step)
    screen.page.get_by_label("Planner").select_option("mdp")
    screen.check("5-request")
    screen.press("Plan the route")
    expect(screen.next_step).to_contain_text("Give the route to a ground station")
    length_m = sum(route["length_m"] for route in screen.fetch("/plans")[0]["routes"])
    expect(screen.figure("Length")).to_have_text(f"{length_m / 1000:.1f} km")
    expect(screen.figure("Flight time")).to_contain_text("min")
    expect(
        screen.page.get_by_role("figure", name="POS against time").locator(".recharts-line-curve").first
    ).to_be_attached()
    screen.check("5-route")


def readings_round(phone_m, end_s):
    """Crossing legs over a phone, one reading a second, under the thesis's path loss with 4 dB of noise."""
    corners_m = [(-300, -90), (300, -90), (300, 70), (-300, 70), (-80, 300), (-80, -300), (60, -300), (60, 300)]
    path = shapely.LineString(np.array(corners_m) + phone_m)
    places_m = shapely.get_coordinates(path.interpolate(np.arange(0, path.length, 10)))
    range_m = np.hypot(np.hypot(*(places_m - phone_m).T), 40)
    rss_dbm = -40 - 20 * np.log10(range_m) + np.random.default_rng(1).normal(0, 4, len(range_m))
    times = [datetime.fromtimestamp(end_s - ago, UTC).isoformat() for ago in reversed(range(len(range_m)))]
    return [
        {"time": moment, "lat": lat, "lon": lon, "height_m": 40, "rss_dbm": rss}
        for moment, (lon, lat), rss in zip(times, FRAME.to_degrees(places_m).tolist(), rss_dbm.tolist(), strict=True)
    ]


def watch_search(screen, url):
    screen.press("Live", screen.next_step)
    screen.press("Add a station")
    screen.fill("Name", "Hawk 1")
    screen.press("Make a token")
    headers = {"Authorization": f"Bearer {screen.dialog.get_by_label('Token').input_value()}"}
    screen.press("Done")
    screen.page.get_by_label("Route of Hawk 1").select_option(label="Plan 1: Drone 1, sortie 1")

    sectors_m = shapely.union_all(list(sector_shapes_m(screen).values()))
    phone_m = np.array([sectors_m.bounds[2] + 500, 0])
    readings = readings_round(phone_m, time.time() - 120)
    with httpx.Client(base_url=f"{url}/api/v1/station", headers=headers, timeout=120, trust_env=False) as station:
        wait_for(lambda: station.get("/briefing").json()["route"], "the assigned route")
        station.post("/readings", json={"readings": readings[:6]}).raise_for_status()
        expect(screen.section("Phone")).to_contain_text("Heard, but not yet pinned down")
        assert station.get("/advice").json()["mode"] == "home_in"

        station.post("/readings", json={"readings": readings[6:]}).raise_for_status()
        expect(screen.section("Drones")).to_contain_text("Silent for")
        expect(screen.map).to_contain_text(re.compile(r"Hawk 1, [2-5] min ago"))
        expect(screen.figure("Loudest")).to_have_text(f"{max(row['rss_dbm'] for row in readings):.0f} dBm")

    expect(screen.section("Phone")).to_contain_text("Outside every sector")
    lat, lon = re.search(r"(\d+\.\d{5}), (\d+\.\d{5})", screen.section("Phone").inner_text()).groups()
    assert np.hypot(*(FRAME.to_metres([float(lon), float(lat)]) - phone_m)) < 100
    screen.press("Show", screen.section("Phone"))
    screen.check("6-live")


def retract(screen, entry):
    screen.press("Retract", screen.section("Log").get_by_role("listitem").filter(has_text=entry).first)
    screen.press("Retract", screen.dialog)
    expect(screen.dialog).to_be_hidden()


def record_search(screen):
    poa = screen.column("Probabilities now", 2)
    screen.go_to("Log")
    screen.press("Show the whole search")
    retract(screen, "Flight of Hawk 1")
    expect(poa).to_have_text(RATED_POA[:3])

    screen.press("Record a search")
    screen.dialog.get_by_label("Sector").select_option(label="A")
    screen.fill("POD (%)", "50")
    screen.check("7-record")
    screen.press("Record")
    # A keeps half of its 40.625%, and everything is scaled back up by 1 / (1 - 0.203125). B now ranks first.
    expect(poa).to_have_text(["37.9%", "25.5%", "24.8%"])
    expect(screen.column("Probabilities now", 5)).to_have_text(["0.0%", "20.3%", "0.0%"])
    expect(screen.figure("Cumulative POS")).to_have_text("20.3%")
    expect(screen.figure("Rest of the world")).to_have_text("11.8%")
    expect(screen.dialog).to_be_hidden()
    screen.check("7-searched")

    retract(screen, "Sector A searched")
    expect(poa).to_have_text(RATED_POA[:3])
    expect(screen.figure("Cumulative POS")).to_have_text("0.0%")


@pytest.mark.timeout(1800)
def test_a_coordinator_runs_a_whole_search(demo_server, open_screen):
    screen = open_screen()
    sign_in(screen, demo_server.setup_link)
    open_incident(screen)
    draw_sectors(screen)
    edit_sectors(screen)
    collect_ratings(screen, open_screen(viewport=PHONE, is_mobile=True, has_touch=True))
    plan_route(screen)
    watch_search(screen, demo_server.url)
    record_search(screen)
