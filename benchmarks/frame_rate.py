"""How smoothly the Lab plays in Chromium, beside a plain st.plotly_chart fragment.

python -m benchmarks.frame_rate [--seconds S]
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

import qviz
from benchmarks.chromium import launch_browser
from benchmarks.harness import QVIZ, STREAMLIT_RUN, serving, unused_port
from qviz.worlds.generate import random_maze

HERE = Path(__file__).parent
LAB_STEP, PLAIN_STEP = '[data-testid="step-count"]', ".gtitle"
CLICKS = 20
TIMES_THE_FRAMES, SHARE_OF_THE_WAIT = 6, 1 / 3
TIMES_THE_FRAMES_FOR_TWO = 5


@contextmanager
def opened(browser: Browser, address: str, step: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(path=HERE / "frame_rate.js")
        page.goto(address)
        page.wait_for_selector(step, timeout=90_000)
        page.wait_for_timeout(2000)
        yield page


def watch(page: Page, step: str, seconds: float) -> dict[str, float]:
    watched: dict[str, float] = page.evaluate("(given) => watchPlay(...given)", [step, seconds])
    return watched


def wait_after_click(page: Page, name: str, step: str) -> float:
    """Median milliseconds from a click to its picture, clicking at a teacher's pace."""
    waits = []
    for _ in range(CLICKS):
        page.wait_for_timeout(300)
        button = page.get_by_role("button", name=name, exact=True)
        waits.append(button.evaluate("(button, step) => timeClick(step, button)", step))
    return float(median(waits))


def measure(browser: Browser, lab: str, plain: str, world: str, seconds: float) -> bool:
    """Print one world's figures, and say whether they meet the targets."""
    with opened(browser, f"{plain}/?world={world}&play", PLAIN_STEP) as page:
        usual = watch(page, PLAIN_STEP, seconds)
    with opened(browser, f"{plain}/?world={world}", PLAIN_STEP) as page:
        usual_wait = wait_after_click(page, "Step", PLAIN_STEP)
    with opened(browser, f"{lab}/?world={world}&speed=60", LAB_STEP) as page:
        page.get_by_role("button", name="Play", exact=True).click()
        ours = watch(page, LAB_STEP, seconds)
        page.get_by_role("button", name="Pause").click()
        waits = [wait_after_click(page, name, LAB_STEP) for name in ("Step", "Back")]
        page.get_by_label("Speed").select_option("10000")
        page.get_by_role("button", name="Play", exact=True).click()
        fastest = watch(page, LAB_STEP, seconds)

    ratio = ours["frames"] / usual["frames"]
    print(
        f"{world}\n"
        f"  plain fragment  {usual['frames']:5.1f} frames/s   Step {usual_wait:.0f} ms\n"
        f"  the Lab         {ours['frames']:5.1f} frames/s   Step {waits[0]:.0f} ms   "
        f"Back {waits[1]:.0f} ms   ({ratio:.1f} times the frames)\n"
        f"                  {ours['steps']:.0f} steps/s, {ours['blank']} blank frames, "
        f"layout shift {ours['shift']:.4f}\n"
        f"  at top speed    {fastest['frames']:5.1f} frames/s   {fastest['steps']:,.0f} steps/s"
    )
    return (
        ratio >= TIMES_THE_FRAMES
        and max(waits) < usual_wait * SHARE_OF_THE_WAIT
        and not ours["blank"]
        and ours["shift"] < 0.01
    )


def measure_two(browser: Browser, lab: str, plain: str, seconds: float) -> bool:
    """The baseline also has two boards and two charts, though it trains only one learner."""
    with opened(browser, f"{plain}/?world=cliff&play", PLAIN_STEP) as page:
        usual = watch(page, PLAIN_STEP, seconds)["frames"]
    print(f"Two learners on the cliff\n  plain fragment  {usual:5.1f} frames/s")
    ratios = []
    for name, query in (
        ("from the start", ""),
        ("trained", "&episodes=500"),
        ("heatmaps", "&view=q"),
    ):
        with opened(browser, f"{lab}/?world=cliff&versus=sarsa&speed=60{query}", LAB_STEP) as page:
            page.get_by_role("button", name="Play", exact=True).click()
            ours = watch(page, LAB_STEP, seconds)
        ratios.append(ours["frames"] / usual)
        print(
            f"  {name:15} {ours['frames']:5.1f} frames/s   {ours['steps']:.0f} steps/s   "
            f"({ratios[-1]:.1f} times the frames)"
        )
    return min(ratios) >= TIMES_THE_FRAMES_FOR_TWO


def measure_maze(browser: Browser, lab: str, seconds: float) -> None:
    run = qviz.Run(random_maze(50, 50, np.random.default_rng(0))).seek(100_000)
    with opened(browser, qviz.link_to(run, lab) + "&speed=60", LAB_STEP) as page:
        page.get_by_role("button", name="Play", exact=True).click()
        ours = watch(page, LAB_STEP, seconds)
    print("A 50 × 50 maze")
    print(f"  the Lab         {ours['frames']:5.1f} frames/s   {ours['steps']:.0f} steps/s")


@contextmanager
def both_apps() -> Iterator[tuple[Browser, str, str]]:
    """A browser, and the addresses of the Lab and of the plain fragment."""
    lab_port, plain_port = unused_port(), unused_port()
    plain_app = [*STREAMLIT_RUN, str(HERE / "plain_fragment.py"), f"--server.port={plain_port}"]
    with (
        serving([*QVIZ, "--no-browser", f"--port={lab_port}"], lab_port) as lab,
        serving(plain_app, plain_port) as plain,
        sync_playwright() as playwright,
    ):
        if not (browser := launch_browser(playwright.chromium.launch)):
            sys.exit("This needs Chrome or Chromium.")
        yield browser, lab, plain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="How long to watch each play.")
    seconds = parser.parse_args().seconds
    with both_apps() as (browser, lab, plain):
        met = [measure(browser, lab, plain, world, seconds) for world in ("starter", "cliff")]
        met.append(measure_two(browser, lab, plain, seconds))
        measure_maze(browser, lab, seconds)
    print("Targets met." if all(met) else "A target was missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
