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
    screen.go_to("Live")
    expect(screen.section("Teams sharing their position")).to_contain_text("Team 1")
    expect(screen.section("Drones")).not_to_contain_text("Team 1")
    screen.check("desk-team-live")
    screen.go_to("Tasks")

    (task,) = incident.get("/tasks")
    late = {"revision": task["revision"], "due_at": task["assigned_at"]}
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


def test_a_draft_of_the_prediction_outlives_a_colleagues_save(coordinator, open_screen):
    incident = Incident(coordinator)
    screen = open_screen(coordinator).visit(incident.id)
    category, terrain = (screen.page.get_by_label(label, exact=True) for label in ("Category", "Terrain"))
    incident.put("/person", category="child-1-3")
    expect(category).to_have_value("child-1-3")
    category.select_option("dementia")
    screen.press("Update the prediction")
    expect(screen.button("Cancel")).to_be_hidden()
    assert incident.get()["person"]["category"] == "dementia", "a change that was seen is no clash"

    category.select_option("child-1-3")
    incident.put("/person", category="dementia", terrain="urban")
    expect(terrain).to_have_value("urban")
    expect(category).to_have_value("child-1-3")
    screen.press("Update the prediction")
    expect(screen.section("Prediction").get_by_role("alert")).to_contain_text("dementia, urban")
    screen.check("desk-prediction-conflict")
    screen.press("Replace with mine")
    expect(screen.button("Keep theirs")).to_be_hidden()
    person = incident.get()["person"]
    assert (person["category"], person["terrain"]) == ("child-1-3", "urban")


def test_a_decimal_is_kept_as_it_is_typed(coordinator, open_screen):
    incident = Incident(coordinator)
    screen = open_screen(coordinator).visit(incident.id, "tasks")
    screen.press("Add a resource")
    speed, width = screen.dialog.get_by_label("Speed (km/h)"), screen.dialog.get_by_label("Sweep width (m)")
    expect(width).to_have_value("22")
    screen.dialog.get_by_label("Type").select_option("dog")
    expect(width).to_have_value("95")
    width.fill("1.5")
    width.press("Backspace")
    width.press("2")
    speed.select_text()
    speed.press_sequentially(".9")
    screen.press("Add", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    (dog,) = incident.get("/resources")
    assert (dog["sweep_width_m"], 3.6 * dog["speed_m_s"]) == pytest.approx((1.2, 0.9))


def test_an_import_of_ratings_names_the_columns_left_out(coordinator, open_screen):
    incident = Incident(coordinator)
    incident.draw_row(2)
    incident.post("/rounds")
    screen = open_screen(coordinator).visit(incident.id, "ratings")
    table = b"sector,Guide,Total\nA,6,6\nB,3,3\nROW,1,1\n"
    screen.upload("Import a table", {"name": "ratings.csv", "mimeType": "text/csv", "buffer": table})
    expect(screen.section("Round 1 is open").get_by_role("alert")).to_contain_text("Total")
    screen.check("desk-ignored-columns")


def test_what_next_follows_a_renamed_sector(coordinator, open_screen):
    incident = Incident(coordinator)
    sector = incident.draw(0, 0, 500, 500, name="Marsh")
    screen = open_screen(coordinator).visit(incident.id, "tasks")
    expect(screen.section("What next?")).to_contain_text("Marsh")
    incident.put(f"/sectors/{sector['id']}", **sector | {"name": "Quarry"})
    expect(screen.section("What next?")).to_contain_text("Quarry")


def test_a_chosen_task_does_not_carry_over_to_another_incident(coordinator, open_screen):
    first, second = Incident(coordinator), Incident(coordinator)
    for incident in (first, second):
        (sector_id,) = incident.draw_row(1)
        incident.post("/tasks", resource_id=incident.post("/resources", name="Team 1")["id"], sector_id=sector_id)
    screen = open_screen(coordinator).visit(first.id, "tasks")
    task = screen.row("Tasks", "Task 1").get_by_role("button").first
    task.click()
    expect(task).to_have_attribute("aria-expanded", "true")
    screen.page.get_by_role("link", name="All incidents").click()
    screen.page.locator(f"a[href*='{second.id}']").click()
    screen.go_to("Tasks")
    expect(task).to_have_attribute("aria-expanded", "false")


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
