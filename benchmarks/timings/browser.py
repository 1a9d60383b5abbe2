"""One search in Chromium, from the click until the screen shows the result."""

import re
from typing import Any

from playwright.sync_api import expect

from benchmarks.timings.inputs import Inputs, Steps
from benchmarks.timings.rest import missing_for_an_hour, upload
from tests.browser.chromium import open_page, running_chromium
from tests.browser.screen import Screen

ROUND_CLOSED = "^(?![^]*Close the round)[^]*Consensus"
POS_EARNED = "Cumulative POS(?!0(.0)?%)[<0-9]"


def _steps(screen: Any, incident: Any, inputs: Inputs) -> Steps:
    def shown(pattern: str) -> object:
        # Playwright's own waits look less and less often, up to a second apart.
        return screen.page.wait_for_function(
            "text => new RegExp(text).test(document.body.textContent)", arg=pattern, timeout=60_000
        )

    def chosen(button: str, name: str, pattern: str) -> None:
        screen.upload(button, inputs.file(name))
        shown(pattern)

    def pressed(button: str, pattern: str) -> None:
        screen.press(button)
        shown(pattern)

    yield "Predict on map data", lambda: chosen("Upload streets and terrain", "town.osm.pbf", "walk the incident's st")
    screen.go_to("Plan")
    screen.text("Street teams").click()
    screen.fill("Teams", str(inputs.teams))
    yield "Plan street routes", lambda: pressed("Plan the routes", "Give the routes of plan 1")
    upload(incident, inputs, "/sectors/import", "sectors.geojson")
    incident.post("/rounds")
    upload(incident, inputs, "/rounds/open/import", "ratings.csv")
    incident.situation()
    screen.go_to("Ratings")
    expect(screen.text(re.compile("^Close the round"))).to_be_visible()
    yield "Ratings to the map", lambda: pressed("Close the round with 5 sheets", ROUND_CLOSED)
    screen.go_to("Log")
    sector_id = incident.get("/sectors")["sectors"][0]["id"]
    yield "Debrief to the map", lambda: (incident.post("/searches", sector_id=sector_id, pod=0.47), shown(POS_EARNED))
    screen.go_to("Live")
    yield "Locate from a log", lambda: chosen("Upload a log", "signals.csv", "95% region")
    yield "Load the page", lambda: (screen.page.reload(), shown("Probability per"))


def clicks(client: Any, inputs: Inputs) -> Steps:
    incident, url = missing_for_an_hour(client), str(client.base_url.copy_with(path="/"))
    with running_chromium() as browser:
        yield from _steps(Screen(open_page(browser, url, client)).visit(incident.id), incident, inputs)
