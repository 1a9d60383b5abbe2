"""A person with dementia is missing from the edge of Kotka: from the first routes to the hand-over."""

import re
from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import shapely
from playwright.sync_api import expect

from spana.geo.frame import Frame
from tests.support.server import running_server
from tests.support.waiting import wait_for
from tests.support.walks import fixes, gpx

ZONE = "Europe/Helsinki"
FRAME = Frame(lat=60.53, lon=26.95)
PHONE = {"width": 390, "height": 800}
TEAMS = ("Team 1", "Team 2", "Dog 1")
DRIFT = 0.03
"""How far a POA may move while the test runs, since the person may still be walking."""


def minutes_ago(minutes):
    return f"{datetime.now(ZoneInfo(ZONE)) - timedelta(minutes=minutes):%Y-%m-%dT%H:%M}"


def open_incident(screen, extract):
    screen.page.goto("/")
    screen.press("New incident")
    screen.fill("Name", "Karhula, Kotka")
    screen.page.get_by_label("Time zone").select_option(ZONE)
    screen.press("Open incident")
    screen.fill("Position", "60°31.8'N 26°57.0'E")
    expect(screen.text(re.compile("Read as degrees and .*minutes: 60.53000, 26.95000"))).to_be_visible()
    screen.fill("Last seen", minutes_ago(90))
    screen.press("Place the point")

    expect(screen.next_step).to_contain_text("category")
    screen.page.get_by_label("Category").select_option("dementia")
    screen.page.get_by_label("Terrain", exact=True).select_option("urban")
    screen.press("Update the prediction")
    expect(screen.next_step).to_contain_text("Add map data")
    screen.upload("Upload streets and terrain", extract)
    screen.press("Edit the missing person")
    screen.fill("Name", "Example Person")
    screen.dialog.get_by_label("Description").fill("82, grey coat, no hat. Answers to the first name.")
    screen.press("Save")
    expect(screen.section("Missing person")).to_contain_text("grey coat")
    expect(screen.next_step).to_contain_text("Plan the first routes")
    screen.check("kotka-1-incident")


def send_first_routes(screen):
    screen.press("Plan", screen.next_step)
    screen.text("Street teams").click()
    screen.fill("Teams", "2")
    screen.press("Plan the routes")
    expect(screen.next_step).to_contain_text("Give the routes of plan 1 to teams")
    screen.press("Tasks", screen.next_step)
    screen.check("kotka-2-routes")
    screen.press("Assign 2 routes")
    expect(screen.row("Tasks", "Assigned")).to_have_count(2)

    screen.row("Tasks", "Task 1").click()
    sheet = screen.download("Task sheet")
    assert sheet["name"].endswith("task-1.pdf")
    assert sheet["buffer"].startswith(b"%PDF")
    screen.check("kotka-2-tasks")


def follow_on_a_phone(screen, phone):
    screen.press("Phone link")
    phone.page.goto(screen.dialog.get_by_label("Link", exact=True).input_value())
    screen.press("Close", screen.dialog)
    expect(phone.section("Missing person")).to_contain_text("grey coat")
    expect(phone.section("Turn list")).to_contain_text(re.compile("katu|tie|kuja"))
    expect(phone.map).to_contain_text("OpenStreetMap")
    phone.check("kotka-2-phone")
    phone.page.close()


def open_debrief(screen, number, button="Debrief"):
    title = screen.row("Tasks", f"Task {number} ").get_by_role("button").first
    if title.get_attribute("aria-expanded") == "false":
        title.click()
    screen.press(button)


def debrief_with_pod(screen, number, pod_percent, button="Debrief"):
    open_debrief(screen, number, button)
    screen.fill("POD (%)", str(pod_percent))
    screen.press("Save the debrief")
    expect(screen.row("Tasks", f"Task {number} ")).to_contain_text(f"POD {pod_percent}%")


def propose_and_rate(screen):
    screen.press("Sectors", screen.next_step)
    screen.text("Size and reach").click()
    screen.fill("Size (km²)", "0.4")
    screen.fill("Out to (km)", "1")
    screen.check("kotka-3-propose")
    screen.press("Propose sectors")
    expect(screen.next_step).to_contain_text("have them rated")
    expect(screen.button("Start again")).to_be_visible()
    screen.check("kotka-3-sectors")
    sectors = screen.fetch("/sectors")["sectors"]
    assert 5 <= len(sectors) <= 12

    screen.press("Ratings", screen.next_step)
    screen.page.get_by_label("Method").select_option("oconnor")
    screen.press("Open a rating round")
    for assessor, letters in (("Patrol leader", "CAEBDFGEGHGH"), ("Local guide", "DBDACGFFHHGG")):
        screen.press("Type in a sheet")
        screen.fill("Assessor's name", assessor)
        screen.rate({sector["name"]: letter for sector, letter in zip(sectors, letters, strict=False)})
        screen.page.get_by_role("textbox", name="Rest of the world").fill("25")
        screen.press("Hand in")
        expect(screen.row("Sheets", assessor)).to_contain_text("Rated")
    screen.press("Close the round with 2 sheets")
    expect(screen.column("Consensus", 2).last).to_have_text("25.0%")
    return sectors


def task_three_teams(screen):
    screen.press("Tasks", screen.next_step)
    screen.press("Add a resource")
    screen.dialog.get_by_label("Type").select_option("dog")
    expect(screen.dialog.get_by_label("Sweep width (m)")).to_have_value("95")
    screen.check("kotka-4-resource")
    screen.press("Add", screen.dialog)
    screen.page.get_by_label("Time to search").select_option("2")
    expect(screen.button("Assign 3 tasks")).to_be_enabled()

    # The three best sectors, one each, in place of whatever was proposed.
    ranking = screen.page.get_by_role("table", name="Sectors by success per hour").get_by_role("rowheader")
    best = [name.split()[-1] for name in ranking.all_inner_texts()[:3]]
    for team, name in zip(TEAMS, best, strict=True):
        screen.page.get_by_label(f"Sector for {team}").select_option(label=name)
    expect(screen.section("What next?")).to_contain_text("as proposed")
    screen.check("kotka-4-what-next")
    screen.press("Assign 3 tasks")
    for team, name in zip(TEAMS, best, strict=True):
        expect(screen.row("Tasks", "Assigned").filter(has_text=team)).to_contain_text(f"Sector {name}")
    expect(screen.next_step).to_contain_text("Debrief each team")
    screen.check("kotka-4-tasked")
    return screen.fetch("/tasks")[2:]


def lanes_through(task):
    """A drive to the sector, and then a walk to and fro across its middle."""
    x_m, y_m = FRAME.shape_to_metres(shapely.geometry.shape(task["geometry"])).point_on_surface().coords[0]
    sides = (-150, 150, 150, -150) * 3
    lanes = [(x_m + side, y_m - 125 + 50 * (index // 2)) for index, side in enumerate(sides)]
    return gpx(fixes(FRAME, (14, [(x_m - 900, y_m - 500), lanes[0]]), (1, lanes))).encode()


def debrief_three_teams(screen, tasks):
    typed, halved, tracked = tasks
    debrief_with_pod(screen, typed["number"], 50)
    debrief_with_pod(screen, typed["number"], 30, "Correct the debrief")

    open_debrief(screen, halved["number"])
    screen.fill("POD (%)", "60")
    screen.press("Draw the part searched")
    expect(screen.button("Finish")).to_be_visible()
    screen.click_map((0, 330), (-440, 330), (-440, -330), (0, -330), (0, 330))
    expect(screen.text("Only the part drawn earns credit")).to_be_visible()
    screen.check("kotka-5-part")
    screen.press("Save the debrief")

    open_debrief(screen, tracked["number"])
    screen.text("Upload a track").click()
    screen.upload("Choose the file", {"name": "dog.gpx", "mimeType": "text/xml", "buffer": lanes_through(tracked)})
    # The walk is 2,050 m. How much its corners are cut depends on when its fixes fall on the clock.
    expect(screen.figure("Earns credit")).to_have_text(re.compile(r"^(1\.9|2\.0) km$"))
    for _ in range(60):
        screen.page.get_by_role("slider", name="End of the search").press("ArrowLeft")
    expect(screen.figure("Earns credit")).to_have_text(re.compile(r"^1\.[67] km$"))
    screen.check("kotka-5-track")
    screen.press("Save the debrief")
    expect(screen.section("Tasks")).to_contain_text("0 out, 5 debriefed")

    debriefs = [task["debrief"] for task in screen.fetch("/tasks")[2:]]
    assert [(debrief["pod"], bool(debrief["part"])) for debrief in debriefs] == [
        (0.3, False),
        (0.6, True),
        (None, False),
    ]
    assert all(screen.odds()[task["sector_id"]]["pod"] > 0.05 for task in tasks)


def wait_for_share(cell, share):
    """Walkers soon leave the place of a sighting, so the match is loose."""
    expected = pytest.approx(100 * share, rel=0.3)
    wait_for(lambda: float(cell.inner_text().strip("<>%")) == expected, f"{share:.1%} to show")


def weigh_a_sighting(screen, sectors):
    before = screen.odds()
    unlikely = min(sectors, key=lambda sector: before[sector["id"]]["poa"])
    screen.press("Show the whole search")
    screen.go_to("Clues")
    screen.press("Report a clue or sighting")
    lat, lon = unlikely["label_point"]["lat"], unlikely["label_point"]["lon"]
    screen.fill("Position", f"{lon:.4f}, {lat:.4f}")
    expect(screen.text("with latitude and longitude swapped")).to_be_visible()
    screen.fill("When the person was there", minutes_ago(10))
    screen.fill("Credibility (%)", "70")
    screen.page.get_by_label("Description").fill("A bus driver saw someone in a grey coat.")
    screen.check("kotka-6-far")
    screen.fill("Position", f"{lat:.4f}, {lon:.4f}")
    screen.press("Put it on the map")
    expect(screen.map).to_contain_text("Sighting 1")
    raised = screen.odds()[unlikely["id"]]["poa"]
    assert raised > 2 * before[unlikely["id"]]["poa"]
    screen.check("kotka-6-sighting")

    screen.go_to("Log")
    poa = screen.page.get_by_role("row", name=re.compile(rf"^\d+ ?{unlikely['name']} ")).locator("td").first
    poa.get_by_role("button").click()
    expect(screen.dialog.get_by_role("row", name="Sighting 1")).to_contain_text("+")
    wait_for_share(screen.dialog.get_by_role("cell").last, raised)
    screen.check("kotka-6-why")
    screen.press("Close", screen.dialog)

    screen.go_to("Clues")
    screen.press("Retract")
    screen.press("Retract", screen.dialog)
    expect(screen.map).not_to_contain_text("Sighting 1")
    for key, sector in screen.odds().items():
        assert sector["poa"] == pytest.approx(before[key]["poa"], abs=DRIFT)

    screen.go_to("Log")
    expect(screen.button("Undo")).to_be_visible()
    screen.press("One step back")
    screen.press("One step back")
    expect(screen.map).to_contain_text("Sighting 1")
    wait_for_share(poa, raised)
    screen.check("kotka-6-replay")
    screen.press("Back to now")
    expect(screen.map).not_to_contain_text("Sighting 1")


def hand_over(screen):
    screen.go_to("Incident")
    screen.press("Next period")
    screen.page.get_by_label("What the next shift should know").fill("The stream bank is still to do.")
    screen.press("Begin the period")
    expect(screen.row("Periods and hand-over", "Period 2")).to_contain_text("stream bank")
    assert screen.download("Report (PDF)")["buffer"].startswith(b"%PDF")
    for what, form, start in (("Sectors", "KML", b"<?xml"), ("Probability map", "GeoTIFF", b"II")):
        screen.page.get_by_label("What to export").select_option(what)
        screen.page.get_by_label("Format").select_option(form)
        assert screen.download("Export")["buffer"].startswith(start)
    screen.check("kotka-7-hand-over")
    return screen.download("Whole incident")


def take_over(screen, url, package, odds):
    screen.page.goto(url)
    screen.upload("Import an incident", package)
    expect(screen.section("Missing person")).to_contain_text("grey coat")
    expect(screen.row("Periods and hand-over", "Period 2")).to_contain_text("stream bank")
    for key, sector in screen.odds().items():
        assert (sector["poa"], sector["pod"]) == pytest.approx((odds[key]["poa"], odds[key]["pod"]), abs=DRIFT)
    screen.go_to("Tasks")
    screen.press("Assign 3 tasks")
    expect(screen.section("Tasks")).to_contain_text("3 out")
    screen.row("Tasks", "Task 6 ").click()
    expect(screen.section("Tasks")).to_contain_text("in period 2")
    screen.check("kotka-8-second-install")


@pytest.mark.timeout(1800)
def test_a_search_in_kotka_is_run_and_handed_over(real_data, coordinator, open_screen, tmp_path):
    screen = open_screen(coordinator)
    open_incident(screen, real_data / "osm" / "kotka_small.osm.pbf")
    send_first_routes(screen)
    follow_on_a_phone(screen, open_screen(viewport=PHONE, is_mobile=True, has_touch=True))
    for number in (1, 2):
        debrief_with_pod(screen, number, 60)
    sectors = propose_and_rate(screen)
    debrief_three_teams(screen, task_three_teams(screen))
    weigh_a_sighting(screen, sectors)
    package, odds = hand_over(screen), screen.odds()
    screen.page.close()
    with running_server(tmp_path) as second, closing(second.sign_in()) as relief:
        take_over(open_screen(relief), second.url, package, odds)
