"""One search in Chromium, from the click until the screen shows the result."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.timings.inputs import Inputs, Steps
from benchmarks.timings.rest import missing_for_an_hour, upload
from tests.browser.chromium import open_page, running_chromium
from tests.browser.screen import Screen

ROUND_CLOSED = "^(?![^]*Close the round)[^]*Consensus"
POS_EARNED = "Cumulative POS(?!0(.0)?%)[<0-9]"


class _Desk:
    """Each method acts, and waits until the page's text matches a pattern."""

    def __init__(self, screen: Any, inputs: Inputs) -> None:
        self._screen, self._inputs = screen, inputs

    def shown(self, pattern: str) -> object:
        # Playwright's own waits look less and less often, up to a second apart.
        return self._screen.page.wait_for_function(
            "text => new RegExp(text).test(document.body.textContent)", arg=pattern, timeout=120_000
        )

    def after(self, action: Callable[[], object], pattern: str) -> Callable[[], object]:
        return lambda: (action(), self.shown(pattern))

    def choosing(self, button: str, name: str, pattern: str) -> Callable[[], object]:
        return self.after(partial(self._screen.upload, button, self._inputs.file(name)), pattern)

    def clicking(self, button: Any, pattern: str) -> Callable[[], object]:
        """The button is found, and the page left to settle, before the time starts."""
        self._screen.wait_for_map()
        button.hover()
        return self.after(partial(button.dispatch_event, "click"), pattern)

    def pressing(self, name: str, pattern: str) -> Callable[[], object]:
        return self.clicking(self._screen.button(name), pattern)


def _planning(screen: Any, incident: Any, inputs: Inputs) -> Steps:
    desk = _Desk(screen, inputs)
    yield "Predict on map data", desk.choosing("Upload streets and terrain", "town.osm.pbf", "walk the incident's st")
    screen.go_to("Plan")
    screen.text("Street teams").click()
    screen.fill("Teams", str(inputs.teams))
    yield "Plan street routes", desk.pressing("Plan the routes", "Give the routes of plan 1")
    screen.go_to("Sectors")
    choose = desk.choosing("Import a file", "sectors.geojson", f"Import {inputs.sectors} sectors")
    confirm = partial(screen.press, f"Import {inputs.sectors} sectors")
    yield "Import sectors", desk.after(lambda: (choose(), confirm()), f"{inputs.sectors} sectors, ")
    incident.post("/rounds")
    upload(incident, inputs, "/rounds/open/import", "ratings.csv")
    incident.situation()
    screen.go_to("Ratings")
    yield "Ratings to the map", desk.pressing("Close the round with 5 sheets", ROUND_CLOSED)
    screen.go_to("Plan")
    screen.press("Plan another")
    screen.page.get_by_role("radiogroup", name="Plan for").get_by_text("Drones").click()
    screen.page.get_by_role("textbox", name="Drones").fill(str(inputs.drones))
    screen.text("Wind, ceiling and sorties").click()
    screen.fill("Sorties for each drone", "1")
    yield "Plan drone routes", desk.pressing("Plan the route", "Plan 2 · Drones · OptimisedPOS")
    screen.press("Export")
    screen.page.get_by_label("Export anyway").check()
    yield "Export a flight plan", _saving(screen, screen.dialog.get_by_role("button", name="Download"))
    screen.press("Close", screen.dialog)


def _saving(screen: Any, button: Any) -> Callable[[], object]:
    def save() -> None:
        with screen.page.expect_download():
            button.click()

    button.hover()
    return save


def _searching(screen: Any, incident: Any, inputs: Inputs) -> Steps:
    desk = _Desk(screen, inputs)
    teams = [incident.post("/resources", name=f"Team {number}")["id"] for number in range(3 * inputs.scale)]
    incident.situation()
    yield "What next?", desk.clicking(screen.page.get_by_role("tab", name="Tasks"), "POS per hour")
    sectors = incident.get("/sectors")["sectors"]
    typed, _ = (incident.post("/tasks", resource_id=teams[n], sector_id=sectors[n]["id"])["id"] for n in (0, 1))
    screen.row("Tasks", "Task 2 ").click()
    yield "Task sheet", _saving(screen, screen.button("Task sheet"))
    screen.go_to("Log")
    screen.wait_for_map()
    yield "Debrief to the map", desk.after(partial(incident.post, f"/tasks/{typed}/debrief", pod=0.47), POS_EARNED)
    screen.go_to("Tasks")
    screen.press("Debrief")
    screen.text("Upload a track").click()
    choose = desk.choosing("Choose the file", "track.gpx", "Earns credit")
    yield (
        "Track to the map",
        lambda: (choose(), screen.press("Save the debrief"), desk.shown("by track"), incident.situation()),
    )
    screen.go_to("Clues")
    screen.press("Report a clue or sighting")
    screen.fill("Position", "{lat:.5f}, {lon:.5f}".format(**incident.place(600, 300)))
    screen.fill("Credibility (%)", "50")
    report = desk.pressing("Put it on the map", "Sighting 1")
    yield "Sighting to the map", lambda: (report(), incident.situation())
    screen.go_to("Live")
    yield "Locate from a log", desk.choosing("Upload a log", "signals.csv", "95% region")


def _handing_over(screen: Any, inputs: Inputs) -> Steps:
    desk = _Desk(screen, inputs)
    screen.go_to("Log")
    poa = screen.column("Probabilities now", 2).first.get_by_role("button")
    yield "Why this number?", desk.clicking(poa, "The starting map")
    screen.press("Close", screen.dialog)
    screen.go_to("Incident")
    for feature, button in (("Report", "Report (PDF)"), ("Export shapes", "Export"), ("Hand over", "Whole incident")):
        yield feature, _saving(screen, screen.button(button))
    yield "Load the page", desk.after(screen.page.reload, "Probability per")


def _proposing(screen: Any, incident: Any, inputs: Inputs) -> Steps:
    incident.done(upload(incident, inputs, "/map-files", "town.osm.pbf", role="streets"))
    incident.situation()
    screen.visit(incident.id, "sectors").text("Size and reach").click()
    screen.fill("Out to (km)", f"{inputs.proposal_radius_m / 1000:.1f}")
    yield "Propose sectors", _Desk(screen, inputs).pressing("Propose sectors", "Start again")


def clicks(client: Any, inputs: Inputs) -> Steps:
    incident, url = missing_for_an_hour(client), str(client.base_url.copy_with(path="/"))
    with running_chromium() as browser:
        screen = Screen(open_page(browser, url, client)).visit(incident.id)
        yield from _planning(screen, incident, inputs)
        yield from _searching(screen, incident, inputs)
        yield from _handing_over(screen, inputs)
        yield from _proposing(screen, missing_for_an_hour(client), inputs)
