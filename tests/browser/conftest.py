import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screen import TIMEOUT_MS, Screen
from tests.support.server import running_server

BUILT_PAGE = Path(__file__).parents[2] / "frontend" / "dist" / "index.html"
# Headless machines have no GPU. No name resolves, so Chromium's own services reach nothing either.
CHROMIUM_FLAGS = ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Drawing the map without a GPU is most of what these tests cost. This leaves a quarter of its pixels.
COARSE_MAP = "window.devicePixelRatio = 0.5"
DESKTOP = {"width": 1440, "height": 900}

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="module")
def chromium_path():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        pytest.skip("no browser: Chromium is not on PATH")
    if not BUILT_PAGE.exists():
        pytest.skip("the dashboard is not built: run `npm run build` in frontend")
    return found


@pytest.fixture(scope="module")
def demo_server(chromium_path, tmp_path_factory):
    """A new install that holds the demo, shared by the tests of one file."""
    with running_server(tmp_path_factory.mktemp("browser"), "--demo") as server:
        yield server


@pytest.fixture
def open_screen(chromium_path, demo_server):
    """Opens browser windows that share no cookies. None may show an error or ask anything of the outside."""
    screens, screenshot_folder = [], os.environ.get("SPANA_SCREENSHOTS")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=CHROMIUM_FLAGS)

        def open_one(client=None, viewport=DESKTOP, **options):
            context = browser.new_context(
                base_url=demo_server.url,
                viewport=viewport,
                reduced_motion="reduce",
                timezone_id="Europe/Stockholm",
                **options,
            )
            if not screenshot_folder:
                context.add_init_script(COARSE_MAP)
            if client:
                context.add_cookies(
                    [{"name": n, "value": v, "url": demo_server.url} for n, v in client.cookies.items()]
                )
            screens.append(Screen(context.new_page(), screenshot_folder))
            return screens[-1]

        yield open_one
        browser.close()
    errors = [error for screen in screens for error in screen.errors]
    assert not errors, "\n".join(errors)
    assert {host for screen in screens for host in screen.hosts} == {"127.0.0.1"}


@pytest.fixture
def coordinator(demo_server):
    """An API client that is signed in."""
    with closing(demo_server.sign_in()) as client:
        yield client
