"""A real browser, for the benchmarks and the browser tests."""

import shutil
from contextlib import suppress

from playwright.sync_api import Browser, Error, Playwright

BROWSER_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


def launch_browser(playwright: Playwright) -> Browser | None:
    """An installed Chromium or Chrome, else Playwright's own, else None."""
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser")))
    for path, channel in [*((path, None) for path in on_path), (None, "chrome"), (None, None)]:
        with suppress(Error):
            return playwright.chromium.launch(
                executable_path=path, channel=channel, args=BROWSER_FLAGS
            )
    return None
