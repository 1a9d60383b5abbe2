import os
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PROGRAM, open_page, running_chromium
from tests.browser.screen import TIMEOUT_MS, Screen
from tests.support.server import running_server

BUILT_PAGE = Path(__file__).parents[2] / "frontend" / "dist" / "index.html"

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="module")
def demo_server(tmp_path_factory):
    """A new install that holds the demo, shared by the tests of one file."""
    if PROGRAM is None:
        pytest.skip("no browser: Chromium is not on PATH")
    if not BUILT_PAGE.exists():
        pytest.skip("the dashboard is not built: run `npm run build` in frontend")
    with running_server(tmp_path_factory.mktemp("browser"), "--demo") as server:
        yield server


@pytest.fixture
def open_screen(demo_server):
    """Opens browser windows that share no cookies. None may show an error or ask anything of the outside."""
    screens, screenshot_folder = [], os.environ.get("SPANA_SCREENSHOTS")
    with running_chromium() as browser:

        def open_one(client=None, **options):
            options |= {"coarse": not screenshot_folder, "timezone_id": "Europe/Stockholm"}
            screens.append(Screen(open_page(browser, demo_server.url, client, **options), screenshot_folder))
            return screens[-1]

        yield open_one
    errors = [error for screen in screens for error in screen.errors]
    assert not errors, "\n".join(errors)
    assert {host for screen in screens for host in screen.hosts} == {"127.0.0.1"}


@pytest.fixture
def coordinator(demo_server):
    """An API client that is signed in."""
    with closing(demo_server.sign_in()) as client:
        yield client
