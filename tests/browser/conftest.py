import os
import re
import warnings
from functools import partial
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from benchmarks.chromium import launch_browser
from benchmarks.harness import QVIZ, serving, unused_port
from tests.browser.pages import LabPage

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)
# A test's page is gone before optimising its scripts, or collecting their garbage, would pay.
# The next page reuses their bytecode, unless it has been dropped or they are parsed as they arrive.
SHORT_LIVED_PAGES = (
    "--js-flags=--no-turbofan --no-maglev --min-semi-space-size=64 --max-semi-space-size=64"
    " --no-flush-bytecode --no-script-streaming"
)
# The browser reports each connection that fails, and Streamlit each try to reconnect.
OUTAGE_REPORTS = re.compile(
    "WebSocket|Failed to load resource|Client Error|when disconnected|Is Streamlit still running"
)


@pytest.fixture(scope="session")
def context(tmp_path_factory):
    """One profile on disk and one renderer, whose caches load Streamlit and Plotly much faster."""
    with sync_playwright() as playwright:
        launch = partial(
            playwright.chromium.launch_persistent_context, tmp_path_factory.mktemp("profile")
        )
        if launched := launch_browser(launch, "--process-per-site", SHORT_LIVED_PAGES):
            keeper = launched.pages[0]  # It stays open on the site, so that the renderer does.
            keeper.route("**", lambda request: request.fulfill(content_type="text/html", body=""))
            keeper.goto("http://localhost/")
            launched.set_default_timeout(PATIENCE_MS)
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
def address(context, server_log):
    port = unused_port()
    command = [*QVIZ, "--no-browser", f"--port={port}"]
    with (
        server_log.open("w") as log,
        serving(command, port, output=log) as served,
        # One Lab stays open, or the server would keep replacing its process between tests.
        connect(f"ws://localhost:{port}/qviz/player", proxy=None, open_timeout=PATIENCE_MS / 1000),
    ):
        yield served


def is_a_fault(line, outages):
    if outages and OUTAGE_REPORTS.search(line.text):
        return False
    # On a link to an inner page, Streamlit finds its server by trying a wrong address first.
    return line.type == "error" and "/_stcore/" not in line.location["url"]


@pytest.fixture
def visit(context):
    """Opens a page as a new visitor. Any console error or outside request fails the test."""
    faults, sites = [], set()

    def open_page(url, size=(1280, 720), theme="light", outages=False, **media):
        page, ours = context.new_page(), ("http://localhost:", "blob:", "data:", "file:")
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.emulate_media(color_scheme=theme, **media)
        page.on("console", lambda line: is_a_fault(line, outages) and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        sites.add(urljoin(url, "/"))
        page.goto(url)
        return page

    yield open_page
    found = list(faults)
    # Nothing here asks the pages anything: one that is stuck loading would never answer.
    keeper, *pages = context.pages
    for page in pages:
        page.close()
    context.set_offline(False)
    browser = context.new_cdp_session(keeper)
    for site in sites:
        browser.send(
            "Storage.clearDataForOrigin", {"origin": site, "storageTypes": "local_storage"}
        )
    browser.detach()
    assert found == []


@pytest.fixture
def open_page(visit, address, server_log):
    """The same, on the shared server, where an exception fails the test too."""
    logged = len(server_log.read_text("utf-8"))
    yield lambda path, **screen: visit(f"{address}/{path}", **screen)
    assert "Traceback" not in server_log.read_text("utf-8")[logged:]


@pytest.fixture
def open_lab(open_page):
    return lambda query="", **screen: LabPage(open_page(f"?{query}", **screen))
