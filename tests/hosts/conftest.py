import os
import sys
from subprocess import DEVNULL

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.chromium import launch_browser
from benchmarks.harness import CHECKOUT, serving, unused_port
from tests.hosts.publishing import SUB_PATH, publish

PATIENCE_MS = 45_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A site with a teacher's lessons and a world, under a path of a web space."""
    lessons, worlds = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("worlds")
    stored = (CHECKOUT / "tests/lessons/format-1-lesson.md").read_text("utf-8")
    text = stored.replace("## Try it", "With $\\gamma^2$ and <b>no tags</b>.\n\n## Try it")
    text = text.replace("## Try it", "![a dot](dot.svg)\n\n## Try it")
    (lessons / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9"/>')
    for file in (CHECKOUT / "docs/course").glob("*.md"):
        (lessons / file.name).write_bytes(file.read_bytes())
    (lessons / "été 1.md").write_text(text, "utf-8")
    (worlds / "Corridor.toml").write_text('name = "<i>Corridor</i>"\nmap = "S..G"\n')
    folder = tmp_path_factory.mktemp("web") / SUB_PATH
    publish(folder, "--lessons", lessons, "--worlds", worlds)
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    port = unused_port()
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
    with serving(command, port, site_folder.parents[1], DEVNULL) as address:
        yield f"{address}/{SUB_PATH.replace(' ', '%20')}/"


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        if browser := launch_browser(playwright.chromium.launch):
            yield browser
            return
    (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chrome or Chromium.")


@pytest.fixture
def visit(chromium):
    """Opens pages as one new visitor. An uncaught error, or asking another host, fails the test."""
    context, faults = chromium.new_context(viewport={"width": 1280, "height": 720}), []
    ours = ("http://localhost:", "http://127.0.0.1:", "blob:", "data:", "file:")
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    found = list(faults)
    context.close()
    assert found == []
