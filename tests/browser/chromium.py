"""Chromium as the tests and the benchmarks open it."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

PROGRAM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DESKTOP = {"width": 1440, "height": 900}
# Headless machines have no GPU. No name resolves, so Chromium's own services reach nothing either.
_FLAGS = ["--enable-unsafe-swiftshader", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def running_chromium():
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=PROGRAM, args=_FLAGS)) as browser,
    ):
        yield browser


def open_page(browser, url, client=None, *, coarse=True, viewport=DESKTOP, **options):
    """A window with no cookies but the client's.

    Drawing the map without a GPU is most of what a page costs, so a `coarse` one draws a quarter of the pixels.
    """
    context = browser.new_context(base_url=url, viewport=viewport, reduced_motion="reduce", **options)
    if coarse:
        context.add_init_script("window.devicePixelRatio = 0.5")
    if client:
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in client.cookies.items()])
    return context.new_page()
