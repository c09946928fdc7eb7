"""The timings of features.py that need a browser: the served pages, and a published site."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Browser, Page

import qviz
from benchmarks.chromium import chromium
from benchmarks.frame_rate import HERE, LAB_STEP, watch
from benchmarks.harness import QVIZ, serving, unused_port
from qviz.publish.site import publish
from qviz.saved.link import pack_world
from qviz.worlds import World

Timings = Iterator[tuple[str, float]]
Timer = Callable[[World], Timings]

PATIENCE_MS = 120_000
ADDRESS = "document.querySelector('.qviz.ready[data-busy=false]')?.dataset.address"
VERDICT = """[...document.querySelectorAll('[data-part=finding], [data-part=status]')]
  .map((part) => part.textContent).join('').replace(/^Trying.*/, '')"""  # Or why it was refused.
SCORES = "document.querySelector('.qviz-scores')?.textContent"
EDITOR = "document.querySelector('.qviz-editor .trace') && 'drawn'"


def until_new(page: Page, expression: str, act: Callable[[], object]) -> float:
    """Seconds from an action until an expression has a new value, and that is painted."""
    page.wait_for_timeout(700)
    before, started = page.evaluate(expression), perf_counter()
    act()
    page.wait_for_function(
        f"(before) => ![before, '', undefined, null].includes({expression})", arg=before
    )
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return perf_counter() - started


@contextmanager
def new_page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=HERE / "frame_rate.js")
        yield context.new_page()


def in_the_lab(browser: Browser, address: str, world: World) -> Timings:
    link = qviz.link_to(qviz.Run(world).seek(10_000), address) + "&speed=60"
    with new_page(browser) as page:

        def press(name: str) -> None:
            page.get_by_role("button", name=name, exact=True).dispatch_event("click")

        opening = until_new(page, ADDRESS, lambda: page.goto(link, wait_until="commit"))
        slider = page.get_by_role("slider", name="γ").first
        slider.wait_for(state="attached")
        yield "Step", until_new(page, ADDRESS, lambda: press("Step"))
        yield "First visit, to step 10,000", opening
        yield "Episode", until_new(page, ADDRESS, lambda: press("Episode"))
        yield (
            "Rewind",
            until_new(page, ADDRESS, lambda: page.locator(".qviz input[type=range]").fill("5000")),
        )
        yield "Move γ", until_new(page, ADDRESS, lambda: slider.press("ArrowLeft"))
        press("Play")
        yield "A frame of play", 1 / watch(page, LAB_STEP, 4)["frames"]
        press("Pause")
        ask = page.locator("[data-diagnose]")
        yield (
            "Why isn't it learning?",
            until_new(page, VERDICT, lambda: ask.dispatch_event("click")),
        )


def in_every_page(browser: Browser, address: str, world: World) -> Timings:
    yield from in_the_lab(browser, address, world)
    packed = pack_world(world)
    with new_page(browser) as page:
        visit = partial(page.goto, wait_until="commit")
        yield (
            "Open the editor",
            until_new(page, EDITOR, lambda: visit(f"{address}/worlds#map={packed}")),
        )
        link = f"{address}/compare#seeds=3&episodes=50&map={packed}"
        yield "Compare, 2 × 3 × 50", until_new(page, SCORES, lambda: visit(link))
        slider = page.get_by_role("slider", name="ε").first
        yield "Move its ε", until_new(page, "location.href", lambda: slider.press("PageUp"))


@contextmanager
def on_the_page(folder: Path) -> Iterator[Timer]:
    port = unused_port()
    with serving([*QVIZ, "--no-browser", f"--port={port}"], port) as served, chromium() as browser:
        list(in_every_page(browser, served, qviz.load_world("cliff")))  # It imports and compiles.
        yield partial(in_every_page, browser, served)


@contextmanager
def on_a_site(folder: Path) -> Iterator[Timer]:
    publish(folder / "site")
    web_space = [
        sys.executable,
        "-m",
        "http.server",
        "--bind=127.0.0.1",
        str(port := unused_port()),
    ]
    with (
        (folder / "log").open("w") as log,
        serving(web_space, port, folder / "site", log) as site,
        chromium() as browser,
    ):
        yield partial(in_the_lab, browser, site)
