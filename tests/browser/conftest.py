import os
import warnings
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import QVIZ, launch_browser, serving, unused_port
from tests.browser.pages import LabPage

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if launched := launch_browser(playwright):
            yield launched
            return
        why = "NO BROWSER TESTS: install Chrome or Chromium, or run `playwright install chromium`."
        if os.environ.get("CI"):
            pytest.fail(why)
        warnings.warn(why, stacklevel=1)
        pytest.skip(why)


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def address(browser, server_log):
    port = unused_port()
    command = [*QVIZ, "--no-browser", f"--port={port}"]
    with server_log.open("w") as log, serving(command, port, output=log) as served:
        yield served


def is_a_fault(line):
    # On a link to an inner page, Streamlit finds its server by trying a wrong address first.
    return line.type == "error" and "/_stcore/" not in line.location["url"]


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. Any console error or outside request fails the test."""
    faults = []

    def open_page(url, size=(1280, 720), theme="light"):
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = stack.enter_context(browser.new_context(viewport=viewport, color_scheme=theme))
        context.set_default_timeout(PATIENCE_MS)
        page, ours = context.new_page(), ("http://localhost:", "blob:", "data:", "file:")
        page.on("console", lambda line: is_a_fault(line) and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []


@pytest.fixture
def open_page(visit, address, server_log):
    """The same, on the shared server, where an exception fails the test too."""
    logged = len(server_log.read_text("utf-8"))
    yield lambda path, **screen: visit(f"{address}/{path}", **screen)
    assert "Traceback" not in server_log.read_text("utf-8")[logged:]


@pytest.fixture
def open_lab(open_page):
    return lambda query="", **screen: LabPage(open_page(f"?{query}", **screen))
