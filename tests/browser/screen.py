"""A browser window, used as a person would: by labels, roles and clicks on the map."""

import io
import re
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.support.waiting import wait_for

# Long enough for a busy machine to compile the kernels of a first plan.
TIMEOUT_MS = 300_000
AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
_SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((finding) => ["serious", "critical"].includes(finding.impact))
    .flatMap((finding) => finding.nodes.map((node) => `${finding.id}: ${node.html} ${node.failureSummary}`))"""


class Screen:
    def __init__(self, page, screenshot_folder=None):
        self.page, self.screenshot_folder = page, screenshot_folder
        self.errors, self.hosts = [], set()
        page.set_default_timeout(TIMEOUT_MS)
        page.context.on("request", lambda request: self._note_address(request.url))
        page.on("websocket", lambda socket: self._note_address(socket.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_message)
        self.map = page.locator(".maplibregl-map")
        self.dialog = page.get_by_role("dialog")
        self.next_step = page.get_by_role("group", name="Next step")
        self.legend = page.locator("details", has_text="Legend")

    def _note_address(self, url):
        if not url.startswith(("blob:", "data:")):
            self.hosts.add(urlsplit(url).hostname)

    def _note_message(self, message):
        # Chromium logs every refusal by the server. A request that the page's policy blocks is worded otherwise.
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "WebSocket connection")):
            self.errors.append(message.text)

    def visit(self, incident_id, tab="incident"):
        self.page.goto(f"/incidents/{incident_id}/{tab}")
        expect(self.text("Connected")).to_be_visible()
        return self

    def fetch(self, path=""):
        """Part of the open incident, straight from the API."""
        origin, incident_id = re.match(r"(.*)/incidents/(\w+)", self.page.url).groups()
        return self.page.request.get(f"{origin}/api/v1/incidents/{incident_id}{path}").json()

    def odds(self):
        """Each sector's odds by id, once the map has caught up with the log."""
        revision = self.fetch()["revision"]
        situation = wait_for(lambda: (s := self.fetch("/situation"))["revision"] >= revision and s, "the map")
        return {sector["sector_id"]: sector for sector in situation["odds"]["sectors"]}

    def text(self, text):
        return self.page.get_by_text(text).first

    def section(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def press(self, name, within=None):
        self.button(name, within).click()

    def fill(self, label, text):
        self.page.get_by_label(re.compile(rf"^{re.escape(label)}( \*)?$")).and_(self.page.locator("input")).fill(text)

    def go_to(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def upload(self, button, file):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(file)

    def download(self, button, within=None):
        """The file that a button saves, in the form that `upload` takes."""
        with self.page.expect_download() as started:
            self.press(button, within)
        content = Path(started.value.path()).read_bytes()
        return {"name": started.value.suggested_filename, "mimeType": "application/octet-stream", "buffer": content}

    def row(self, section, text):
        return self.section(section).get_by_role("listitem").filter(has_text=text)

    def figure(self, label):
        """The headline number under a label."""
        return self.page.locator(f"dt:has-text('{label}') + dd")

    def column(self, table, number):
        return self.page.get_by_role("table", name=table).locator(f"tbody td:nth-child({number})")

    def rate(self, ratings):
        for name, rating in ratings.items():
            self.page.get_by_role("radiogroup", name=name, exact=True).get_by_label(str(rating)).check()

    def wait_for_map(self):
        expect(self.map).to_have_attribute("aria-busy", "false", timeout=TIMEOUT_MS)

    def pixel(self, east_px, north_px):
        """A place on the screen, given from the middle of the map."""
        box = self.map.bounding_box()
        return box["x"] + box["width"] / 2 + east_px, box["y"] + box["height"] / 2 - north_px

    def click_map(self, *places_px):
        self.wait_for_map()
        for place in places_px:
            self.page.mouse.click(*self.pixel(*place))

    def draw_sector(self, *corners_px):
        rows = self.section("Sectors").get_by_role("listitem")
        before = rows.count()
        self.press("Draw a sector")
        expect(self.button("Finish")).to_be_visible()
        self.click_map(*corners_px, corners_px[0])
        expect(rows).to_have_count(before + 1)

    def share_of_map(self, colour):
        """How much of the map is drawn in a colour, given as red, green and blue."""
        self.wait_for_map()
        picture = np.asarray(Image.open(io.BytesIO(self.map.screenshot())).convert("RGB"), dtype=int)
        return (np.abs(picture - colour).max(axis=-1) <= 3).mean()

    def check(self, name):
        """Count what axe finds serious as errors, and save a picture if SPANA_SCREENSHOTS names a folder."""
        if self.screenshot_folder:
            if self.map.count():
                self.wait_for_map()
            self.page.screenshot(path=Path(self.screenshot_folder) / f"{name}.png", animations="disabled")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        self.errors += [f"{name}: {finding}" for finding in self.page.evaluate(_SERIOUS_FINDINGS)]
