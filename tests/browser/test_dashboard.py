"""Exercises, real files, roles, and what happens when the network fails."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.incident import Incident
from tests.support.server import PASSWORD
from tests.support.waiting import wait_for

pytestmark = pytest.mark.timeout(1800)

TABLET = {"width": 820, "height": 1180}
DAY_WATER, DAY_BUILDING, DAY_GROUND = (179, 210, 232), (203, 198, 191), (241, 240, 235)


def plan_and_fly(screen, name, speed_up):
    screen.press("Plan", screen.next_step)
    screen.press("Plan the route")
    expect(screen.next_step).to_contain_text("Simulate the flight")
    screen.check(f"{name}-plan")
    screen.press("Live", screen.next_step)
    screen.page.get_by_label("Speed-up").select_option(str(speed_up))
    screen.fill("Scenario", "1")
    screen.press("Simulate flight")
    expect(screen.legend).to_contain_text("Track flown")
    expect(screen.section("Exercise")).to_contain_text(re.compile("(Found|Not found) after"))
    expect(screen.map).to_contain_text("Hidden here")
    screen.press("Show", screen.section("Exercise"))
    screen.check(f"{name}-flown")


def hide_heatmap(screen):
    screen.press("Map layers")
    screen.page.get_by_label("Heatmap").uncheck(force=True)
    screen.page.keyboard.press("Escape")
    expect(screen.legend).not_to_contain_text("Probability")


def test_a_simulated_flight_in_the_demo_reveals_the_person(coordinator, open_screen):
    demo = next(incident for incident in coordinator.get("/incidents").json() if incident["name"].startswith("Demo"))
    screen = open_screen(coordinator).visit(demo["id"], "ratings")
    expect(screen.legend).to_contain_text("Probability")
    screen.check("demo-ratings")
    plan_and_fly(screen, "demo", 300)
    screen.press("Night theme")
    screen.check("demo-night")
    for tab in ("Incident", "Plan", "Log"):
        screen.go_to(tab)
        screen.check(f"demo-night-{tab.lower()}")


def test_a_job_shows_its_progress_and_can_be_cancelled(coordinator, open_screen):
    incident = Incident(coordinator, exercise=True)
    incident.plan(planner="mdp", sector_ids=incident.draw_row(2))
    screen = open_screen(coordinator).visit(incident.id, "live")
    screen.page.get_by_label("Speed-up").select_option(label="Real time")
    screen.press("Simulate flight")
    expect(screen.page.get_by_role("progressbar", name="The simulated flight")).to_be_attached()
    expect(screen.section("Drones")).to_contain_text("Advised")
    screen.press("Cancel")
    expect(screen.button("Simulate flight")).to_be_visible()
    assert incident.get("/simulation")["job"]["state"] == "cancelled"


def test_a_caltopo_file_is_imported_rated_planned_and_flown(real_data, coordinator, open_screen):
    screen = open_screen(coordinator).visit(Incident(coordinator, exercise=True, placed=False).id, "sectors")
    screen.upload("Import a file", real_data / "areas" / "caltopo_ipp_and_regions.json")
    expect(screen.text("becomes the last known point")).to_be_visible()
    screen.press("Import 2 sectors")
    expect(screen.map).to_contain_text("LKP")
    screen.go_to("Ratings")
    screen.press("Open a rating round")
    table = b"sector,First,Second\nRegA,6,7\nRegB,3,2\nROW,1,1\n"
    screen.upload("Import a table", {"name": "ratings.csv", "mimeType": "text/csv", "buffer": table})
    screen.press("Close the round with 2 sheets")
    expect(screen.column("Consensus", 2)).to_have_text(["65.0%", "25.0%", "10.0%"])
    plan_and_fly(screen, "caltopo", 1000)


def test_sectors_show_over_monacos_streets_offline(real_data, coordinator, open_screen):
    screen = open_screen(coordinator).visit(Incident(coordinator, lat=43.737, lon=7.423).id)
    hide_heatmap(screen)
    assert screen.share_of_map(DAY_BUILDING) < 0.005
    screen.upload("Upload streets and terrain", real_data / "osm" / "monaco.osm.pbf")
    expect(screen.map).to_contain_text("OpenStreetMap")
    screen.go_to("Sectors")
    screen.draw_sector((-250, 150), (0, 220), (-20, -60), (-280, -80))
    screen.draw_sector((0, 220), (250, 320), (300, 120), (-20, -60))
    wait_for(lambda: screen.share_of_map(DAY_BUILDING) > 0.05, "Monaco's buildings")
    screen.check("monaco-extract")


def test_a_pmtiles_file_is_drawn_offline(real_data, coordinator, open_screen):
    screen = open_screen(coordinator).visit(Incident(coordinator, placed=False).id)
    screen.upload("Upload map tiles", real_data / "tiles" / "monaco_protomaps_v4.pmtiles")
    expect(screen.map).to_contain_text("OpenStreetMap")
    wait_for(lambda: screen.share_of_map(DAY_WATER) > 0.1, "the sea")
    screen.check("monaco-tiles")


def test_the_map_says_when_online_tiles_fail_and_still_shows_the_search(demo_server, coordinator, open_screen):
    incident, screen = Incident(coordinator), open_screen(coordinator)
    online = {"offline": False, "tile_url": f"{demo_server.url}/tiles/{{z}}/{{x}}/{{y}}.png"}
    screen.page.route("**/config", lambda route: route.fulfill(json=coordinator.get("/config").json() | online))
    screen.page.route("**/tiles/**", lambda route: route.fulfill(status=503))
    screen.visit(incident.id)
    expect(screen.text("Online tiles are not loading")).to_be_visible()
    expect(screen.map).to_contain_text("LKP")
    hide_heatmap(screen)
    assert 0.5 < screen.share_of_map(DAY_GROUND) < 0.99


def test_a_browser_that_reconnects_catches_up(coordinator, open_screen):
    incident, screen, sockets, network = Incident(coordinator), open_screen(coordinator), [], {"up": True}

    def relay(socket):
        if network["up"]:
            sockets.append(socket)
            socket.connect_to_server()
        else:
            socket.close()

    screen.page.route_web_socket("**/socket", relay)
    screen.page.route("**/api/**", lambda route: route.continue_() if network["up"] else route.abort())
    screen.visit(incident.id, "log")
    network["up"] = False
    sockets[-1].close()
    expect(screen.text("The live connection is lost")).to_be_visible()

    incident.draw_row(2)
    incident.rate((6, 3, 1))
    network["up"] = True
    expect(screen.text("Connected")).to_be_visible()
    expect(screen.column("Probabilities now", 2)).to_have_text(["60.0%", "30.0%"])
    expect(screen.section("Log")).to_contain_text("Consensus of round 1")
    expect(screen.text("The live connection is lost")).to_be_hidden()


def test_ones_own_change_shows_while_the_socket_is_silently_dead(coordinator, open_screen):
    incident, screen, network = Incident(coordinator), open_screen(coordinator), {"up": True}

    def relay(socket):
        # Heartbeats still pass, so that the page has no reason to poll.
        socket.connect_to_server().on_message(
            lambda message: socket.send(message) if network["up"] or '"heartbeat"' in message else None
        )

    screen.page.route_web_socket("**/socket", relay)
    screen.visit(incident.id)
    network["up"] = False
    for description in ("Blue coat", "Grey coat"):
        screen.press("Edit the missing person")
        screen.dialog.get_by_label("Description").fill(description)
        screen.press("Save")
        expect(screen.dialog).to_be_hidden()
        expect(screen.section("Missing person")).to_contain_text(description)


def test_an_invited_assessor_on_a_tablet_rates_but_changes_nothing_else(coordinator, open_screen):
    incident, screen = Incident(coordinator), open_screen(viewport=TABLET, has_touch=True)
    name = "<img src=x onerror=alert(1)>"
    incident.draw(-500, -500, 500, 500, name=name)
    incident.post("/rounds")
    screen.page.goto(f"/join#{incident.post('/invitations', role='assessor')['token']}")
    screen.fill("Your name", "Local guide")
    screen.fill("Username", "guide")
    screen.fill("Password", PASSWORD)
    screen.press("Create account")
    screen.page.get_by_role("link", name="Test search").click()

    screen.press("Ratings", screen.next_step)
    screen.press("My own sheet")
    screen.rate({name: 8})
    screen.page.get_by_label("Give ROW as a percentage").check(force=True)
    screen.page.get_by_role("textbox", name="Rest of the world").fill("12.5")
    screen.check("tablet-sheet")
    screen.press("Hand in")
    expect(screen.section("Sheets")).to_contain_text("Rated")
    incident.post("/rounds/open/close")
    expect(screen.column("Consensus", 2)).to_have_text(["87.5%", "12.5%"])

    for tab, shown in (("Incident", "Local guide"), ("Sectors", name), ("Plan", "not planned"), ("Log", "Consensus")):
        screen.go_to(tab)
        panel = screen.page.get_by_role("tabpanel", name=tab)
        expect(panel).to_contain_text(shown)
        changes = re.compile("Move|Edit|Invite|Upload|Draw|Import|Plan the|Record|Retract")
        expect(panel.get_by_role("button", name=changes)).to_have_count(0)

    account = next(member["account"] for member in incident.get("/members") if member["role"] == "assessor")
    incident.request("DELETE", f"/members/{account['id']}").raise_for_status()
    expect(screen.text("No such incident")).to_be_visible()


def test_a_sector_is_drawn_by_keyboard_alone(coordinator, open_screen):
    incident = Incident(coordinator)
    screen = open_screen(coordinator).visit(incident.id, "sectors")
    screen.wait_for_map()
    screen.button("Draw a sector").press("Enter")
    expect(screen.map.locator("canvas")).to_be_focused()
    for key in ("Space", "ArrowRight", "Space", "ArrowUp", "Space", "Enter"):
        screen.page.keyboard.press(key)
        screen.wait_for_map()
    expect(screen.section("Sectors").get_by_role("listitem")).to_have_count(1)
    assert len(incident.get("/sectors")["sectors"][0]["geometry"]["coordinates"][0]) == 4
