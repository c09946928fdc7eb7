"""How smoothly the Lab plays in Chromium, beside a plain st.plotly_chart fragment.

python -m benchmarks.frame_rate [--seconds S]
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

import qviz
from benchmarks.chromium import chromium
from benchmarks.harness import QVIZ, STREAMLIT_RUN, serving, unused_port
from benchmarks.worlds import large_world
from qviz.worlds import BUILT_IN

HERE = Path(__file__).parent
LAB_STEP, PLAIN_STEP = '[data-testid="step-count"]', ".gtitle"
CLICKS = 10
SMOOTH, SMOOTH_ENOUGH, SHARE_OF_THE_WAIT = 55, 40, 1 / 3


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

    print(
        f"{world}\n"
        f"  plain fragment  {usual['frames']:5.1f} frames/s   Step {usual_wait:.0f} ms\n"
        f"  the Lab         {ours['frames']:5.1f} frames/s   Step {waits[0]:.0f} ms   "
        f"Back {waits[1]:.0f} ms   {ours['blank']} blank frames, layout shift {ours['shift']:.4f}"
    )
    is_steady = not ours["blank"] and ours["shift"] < 0.01
    return is_steady and max(waits) < usual_wait * SHARE_OF_THE_WAIT


def plays_smoothly(browser: Browser, link: str, name: str, speed: int, seconds: float) -> bool:
    with opened(browser, f"{link}&speed={speed}", LAB_STEP) as page:
        page.get_by_role("button", name="Play", exact=True).click()
        ours = watch(page, LAB_STEP, seconds)
    print(f"  {name:34} {ours['frames']:5.1f} frames/s   {ours['steps']:,.0f} of {speed:,} steps/s")
    return ours["frames"] >= (SMOOTH if speed == 60 and name in BUILT_IN else SMOOTH_ENOUGH)


def plays(lab: str) -> Iterator[tuple[str, str, int]]:
    """The link, name and speed of each."""
    for speed in (60, 1000):
        for world in BUILT_IN:
            yield f"{lab}/?world={world}", world, speed
    for query, speed in (
        ("world=cliff", 10_000),
        ("world=starter&algorithm=dqn", 60),
        ("world=cliff&algorithm=dqn", 60),
        ("world=exits&algorithm=value-iteration", 60),
        ("world=taxi&algorithm=policy-iteration", 60),
        ("world=cliff&algorithm=sarsa-lambda", 60),
        ("world=cliff&explore=softmax", 60),
        ("world=cliff&versus=sarsa", 60),
        ("world=cliff&versus=sarsa&view=q", 60),
    ):
        yield f"{lab}/?{query}", query, speed
    for side in (50, 100):
        run = qviz.Run(large_world("maze", side)).seek(100_000)
        yield qviz.link_to(run, lab), f"a {side} × {side} maze", 60


@contextmanager
def both_apps() -> Iterator[tuple[Browser, str, str]]:
    """A browser, and the addresses of the Lab and of the plain fragment."""
    lab_port, plain_port = unused_port(), unused_port()
    plain_app = [*STREAMLIT_RUN, str(HERE / "plain_fragment.py"), f"--server.port={plain_port}"]
    with (
        serving([*QVIZ, "--no-browser", f"--port={lab_port}"], lab_port) as lab,
        serving(plain_app, plain_port) as plain,
        chromium() as browser,
    ):
        yield browser, lab, plain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="How long to watch each play.")
    seconds = parser.parse_args().seconds
    with both_apps() as (browser, lab, plain):
        met = [measure(browser, lab, plain, world, seconds) for world in ("starter", "cliff")]
        met += [plays_smoothly(browser, *play, seconds) for play in plays(lab)]
    print("Targets met." if all(met) else "A target was missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
