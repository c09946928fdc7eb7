"""How soon Compare's chart follows a slider, for each classic, beside the work's own time.

python -m benchmarks.following
"""

import sys
from statistics import median
from time import perf_counter

from playwright.sync_api import Page

from benchmarks.chromium import chromium
from benchmarks.features_in_a_browser import new_page, until_new
from benchmarks.harness import QVIZ, serving, unused_port
from qviz.experiment.classics import CLASSICS, Classic
from qviz.experiment.measures import EXACT_MEASURES
from qviz.experiment.runner import piece_by_piece

MOVES, MOST_SECONDS = 5, 0.5
CURVES = "JSON.stringify(document.querySelector('.st-key-chart .js-plotly-plot')?.data)"


def work_alone(classic: Classic) -> float:
    seconds = []
    for _ in range(3):
        started = perf_counter()
        list(piece_by_piece(classic.spec.plan(), {classic.measure} & set(EXACT_MEASURES)))
        seconds.append(perf_counter() - started)
    return min(seconds)


def following(page: Page, title: str) -> float:
    """Median seconds from a key press on ε to the painted chart."""
    page.get_by_text(title, exact=True).click()
    page.get_by_text(CLASSICS[title].finding).wait_for()
    has_epsilon = "td-0" not in CLASSICS[title].spec.algorithms
    slider = page.get_by_role("slider", name="ε exploration" if has_epsilon else "γ discount")
    return median(until_new(page, CURVES, lambda: slider.press("ArrowLeft")) for _ in range(MOVES))


def main() -> int:
    port, waits = unused_port(), []
    lab = serving([*QVIZ, "--no-browser", f"--port={port}"], port)
    with lab as site, chromium() as browser, new_page(browser) as page:
        page.goto(f"{site}/compare")
        for title, classic in CLASSICS.items():
            waits.append(following(page, title))
            print(f"{title:24} {waits[-1]:.2f} s, of which the work is {work_alone(classic):.2f}")
    print("Targets met." if max(waits) <= MOST_SECONDS else "A target was missed.")
    return int(max(waits) > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
