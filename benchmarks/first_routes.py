"""From "New incident" to the first task sheet in Kotka, in Chromium: `python -m benchmarks.first_routes EXTRACT`."""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from tests.browser.chromium import open_page, running_chromium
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
        running_chromium() as browser,
    ):
        screen = TimedScreen(open_page(browser, server.url, server.sign_in()))
        screen.began_s = time.perf_counter()
        open_incident(screen, extract)
        send_first_routes(screen)


typer.run(main)
