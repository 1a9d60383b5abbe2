"""From "New incident" to the first task sheet in Kotka, in Chromium: `python -m benchmarks.first_routes EXTRACT`."""

import shutil
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import sync_playwright

from tests.browser.conftest import CHROMIUM_FLAGS, COARSE_MAP, DESKTOP
from tests.browser.screen import Screen
from tests.browser.test_kotka_search import open_incident, send_first_routes
from tests.support.server import running_server


class TimedScreen(Screen):  # type: ignore[misc]
    """Notes the time at each stage, where a test would check the screen."""

    began_s = 0.0

    def check(self, name: str) -> None:
        print(f"{name}: {time.perf_counter() - self.began_s:.1f} s", flush=True, file=sys.__stdout__)


def main(extract: Path) -> None:
    with (
        TemporaryDirectory() as scratch,
        redirect_stdout(sys.stderr),
        running_server(Path(scratch)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        context = browser.new_context(base_url=server.url, viewport=DESKTOP, reduced_motion="reduce")
        context.add_init_script(COARSE_MAP)
        context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in server.sign_in().cookies.items()])
        screen = TimedScreen(context.new_page())
        screen.began_s = time.perf_counter()
        open_incident(screen, extract)
        send_first_routes(screen)


typer.run(main)
