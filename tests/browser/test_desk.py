"""A team's phone, two coordinators at once, growing the search, and its end."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.incident import Incident, answer
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(1800)

PHONE = {"width": 390, "height": 800}
TABLET = {"width": 820, "height": 1180}


def test_a_team_follows_a_drawn_line_on_a_phone_and_shares_its_position(coordinator, open_screen):
    incident = Incident(coordinator)
    incident.put("/person", name="Example Person", description="Red <b>hat</b>")
    incident.post("/resources", name="Team 1")
    screen = open_screen(coordinator, viewport=TABLET, color_scheme="dark").visit(incident.id, "tasks")
    screen.press("New task")
    screen.press("Draw the line")
    expect(screen.button("Finish")).to_be_visible()
    screen.click_map((-200, -60), (0, 40), (200, 20))
    screen.press("Finish")
    screen.fill("Name", "the stream")
    screen.page.get_by_label("Instructions").fill("Both banks.")
    screen.check("desk-new-task")
    screen.press("Assign")
    screen.press("Phone link")
    link = screen.dialog.get_by_label("Link", exact=True).input_value()
    screen.press("Close", screen.dialog)

    phone = open_screen(viewport=PHONE, is_mobile=True, has_touch=True, permissions=["geolocation"])

    def walk_to(x_m):
        place = incident.place(x_m, 0)
        phone.page.context.set_geolocation({"latitude": place["lat"], "longitude": place["lon"], "accuracy": 5})

    walk_to(0)
    phone.page.goto(link)
    expect(phone.page.get_by_role("heading", name="Task 1 for Team 1")).to_be_visible()
    expect(phone.section("Instructions")).to_contain_text("Both banks.")
    expect(phone.section("Missing person")).to_contain_text("Red <b>hat</b>")
    assert b"<gpx" in phone.download("Download GPX")["buffer"]

    phone.page.route("**/task/positions", lambda route: route.abort())
    phone.press("Share my position")
    expect(phone.map).to_contain_text("You")
    walk_to(10)
    expect(phone.text("Positions are kept")).to_be_visible()
    phone.check("desk-phone-no-signal")
    phone.page.unroute("**/task/positions")
    expect(phone.text(re.compile(r"[2-9] positions sent\."))).to_be_visible()
    expect(screen.row("Tasks", "The stream")).to_contain_text("Under way")
    expect(screen.map).to_contain_text("Team 1")

    (task,) = incident.get("/tasks")
    late = {"revision": task["revision"], "due_at": "2020-01-01T00:00:00Z"}
    answer(incident.request("PATCH", f"/tasks/{task['id']}", json=late))
    expect(screen.next_step).to_contain_text("Team 1 is overdue")
    screen.check("desk-overdue")
    screen.press("30 min more")
    expect(screen.row("Tasks", "The stream")).to_contain_text("Under way")

    incident.post(f"/tasks/{task['id']}/debrief", pod=0.5)
    phone.page.reload()
    expect(phone.text("This task is over")).to_be_visible()


def test_an_edit_never_replaces_a_colleagues_unseen(coordinator, open_screen):
    incident = Incident(coordinator)
    sector = incident.draw(0, 0, 500, 500)
    screen = open_screen(coordinator).visit(incident.id)

    screen.press("Edit the missing person")
    screen.dialog.get_by_label("Description").fill("Blue coat")
    incident.put("/person", description="Walks with a stick")
    screen.press("Save")
    expect(screen.dialog.get_by_role("alert")).to_contain_text("Walks with a stick")
    assert incident.get()["person"]["description"] == "Walks with a stick"
    screen.check("desk-conflict")
    screen.dialog.get_by_label("Description").fill("Blue coat. Walks with a stick")
    screen.press("Replace with mine")
    expect(screen.section("Missing person")).to_contain_text("Blue coat. Walks with a stick")

    expect(screen.dialog).to_be_hidden()
    screen.press("Edit name and time zone")
    expect(screen.dialog.get_by_label("Name")).to_have_value("Test search")
    incident.put("", name="Renamed")
    screen.press("Save")
    screen.press("Keep theirs")
    expect(screen.dialog).to_be_hidden()
    assert incident.get()["name"] == "Renamed"

    screen.go_to("Sectors")
    screen.row("Sectors", "km²").click()
    screen.press("Rename")
    screen.fill("Name", "Mine")
    incident.put(f"/sectors/{sector['id']}", **sector | {"name": "Theirs"})
    expect(screen.section("Sectors")).to_contain_text("Theirs")
    screen.press("Save")
    screen.press("Keep theirs")
    assert incident.get("/sectors")["sectors"][0]["name"] == "Theirs"


def test_a_far_position_is_queried_before_it_is_used(coordinator, open_screen):
    incident = Incident(coordinator)
    screen = open_screen(coordinator).visit(incident.id)
    screen.press("Move")
    screen.fill("Position", "6274625 588382")
    expect(screen.text(re.compile(r"Read as .*SWEREF.*: 56\.607\d\d, 16\.439\d\d"))).to_be_visible()
    screen.press("Place the point")
    expect(screen.dialog).to_contain_text("km from the incident")
    screen.check("desk-far")
    screen.press("Cancel", screen.dialog)
    expect(screen.text("Check the position")).to_be_visible()
    assert incident.get()["last_known_point"]["lat"] == 58.36
    screen.press("Place the point")
    screen.press("Use it as typed")
    wait_for(lambda: incident.get()["last_known_point"]["lat"] == pytest.approx(56.6075, abs=1e-3), "the move")


def test_sectors_are_merged_imported_and_grown_out_of_row(coordinator, open_screen):
    incident = Incident(coordinator)
    incident.draw_row(2)
    incident.rate([5, 3, 2])
    screen = open_screen(coordinator, color_scheme="dark").visit(incident.id, "sectors")
    screen.section("Sectors").get_by_role("listitem").first.click()
    screen.press("Merge")
    screen.dialog.get_by_label("B", exact=True).check()
    screen.press("Merge", screen.dialog)
    expect(screen.section("Sectors").get_by_role("listitem")).to_have_text([re.compile(r"^A\+B")])

    shapes = {
        "North": incident.box(-500, 500, 500, 1500),
        "South": incident.box(-500, -1500, 500, -500),
        "Abroad": incident.box(0, 300_000, 500, 300_500),
    }
    features = [{"type": "Feature", "properties": {"name": name}, "geometry": shape} for name, shape in shapes.items()]
    content = json.dumps({"type": "FeatureCollection", "features": features}).encode()
    screen.upload("Import a file", {"name": "more.geojson", "mimeType": "application/json", "buffer": content})
    expect(screen.text("Abroad: it reaches more than 100 km")).to_be_visible()
    screen.page.get_by_label("South").uncheck()
    screen.check("desk-import")
    screen.press("Import 1 sector")

    expect(screen.next_step).to_contain_text("Have the new sectors rated")
    screen.press("Ratings", screen.next_step)
    expect(screen.page.get_by_label("Only the new sectors: North")).to_be_checked()
    screen.check("desk-grow")
    screen.press("Open a rating round")
    screen.press("My own sheet")
    screen.rate({"North": 6, "Rest of the world": 2})
    screen.press("Hand in")
    screen.press("Close the round with 1 sheet")
    screen.go_to("Log")
    expect(screen.column("Probabilities now", 2)).to_have_text(["80.0%", "15.0%"])

    incident.post("/searches", sector_id=incident.get("/sectors")["sectors"][0]["id"], pod=0.5)
    screen.press("Correct")
    screen.fill("POD (%)", "30")
    screen.press("Save")
    expect(screen.column("Probabilities now", 4)).to_have_text(["30%", "0%"])
    expect(screen.dialog).to_be_hidden()
    screen.check("desk-log")


def test_sectors_are_proposed_in_one_click_and_a_find_closes_the_incident(coordinator, open_screen):
    incident = Incident(coordinator)
    incident.put("/person", name="Example Person", category="child-1-3")
    screen = open_screen(coordinator, viewport=TABLET).visit(incident.id, "sectors")
    screen.press("Propose sectors")
    expect(screen.next_step).to_contain_text("have them rated")
    assert all(0.5e6 < sector["area_m2"] < 2e6 for sector in incident.get("/sectors")["sectors"])
    screen.press("Start again")
    screen.press("Delete them")
    expect(screen.text("No sectors yet")).to_be_visible()

    screen.go_to("Incident")
    screen.press("Close the incident")
    screen.fill("Found at", "58,362 15,634")
    screen.check("desk-closing")
    screen.press("Close the incident")
    expect(screen.section("The incident is closed")).to_contain_text("At 58.36200, 15.63400")
    expect(screen.section("The incident is closed")).to_be_in_viewport()
    expect(screen.map).to_contain_text("Found")
    screen.check("desk-closed")

    screen.press("Erase personal data")
    screen.fill("The incident's name", "Test search")
    screen.check("desk-erase")
    screen.press("Erase for good")
    expect(screen.page.get_by_role("heading", level=1)).to_have_text("Erased incident")
    expect(screen.page.locator("body")).not_to_contain_text("Example Person")
