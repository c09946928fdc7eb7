"""A real browser, for the benchmarks and the browser tests."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from playwright.sync_api import Browser, Error, sync_playwright

BROWSER_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)

Launched = TypeVar("Launched")


def launch_browser(launch: Callable[..., Launched], *flags: str) -> Launched | None:
    """Launch an installed Chromium or Chrome, or else Playwright's. None if there is neither."""
    on_path = filter(
        None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))
    )
    for path, channel in [*((path, None) for path in on_path), (None, "chrome"), (None, None)]:
        with suppress(Error):
            return launch(executable_path=path, channel=channel, args=[*BROWSER_FLAGS, *flags])
    return None


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser for a script, which exits if there is none."""
    with sync_playwright() as playwright:
        if not (browser := launch_browser(playwright.chromium.launch)):
            sys.exit("This needs Chrome or Chromium.")
        yield browser
