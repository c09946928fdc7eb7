"""How long the first board takes, beside the plain st.plotly_chart page.

python -m benchmarks.start_up
"""

from collections.abc import Callable, Sequence
from statistics import median
from time import monotonic, sleep

from playwright.sync_api import Browser

from benchmarks.chromium import chromium
from benchmarks.frame_rate import HERE
from benchmarks.harness import QVIZ, STREAMLIT_RUN, serving, unused_port

REPEATS = 5
SECONDS_TO_SETTLE = 8
BOARD = '.qviz [data-panel="values"] .trace'
PLAIN_BOARD = ".js-plotly-plot .hm"


def first_board(browser: Browser, address: str, board: str) -> float:
    """Seconds until a visitor with no cache has a board."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page, started = context.new_page(), monotonic()
        page.goto(address, wait_until="commit")
        page.wait_for_function("(board) => document.querySelector(board)", arg=board)
        return monotonic() - started


def measure(browser: Browser, command: Callable[[int], Sequence[str]], board: str) -> str:
    from_the_command = []
    for repeat in range(REPEATS):
        port, started = unused_port(), monotonic()
        with serving(command(port), port) as address:
            from_the_command.append(monotonic() - started + first_board(browser, address, board))
            if repeat == 0:
                sleep(SECONDS_TO_SETTLE)
                visits = [first_board(browser, address, board) for _ in range(REPEATS)]
    new, first = median(visits), median(from_the_command)
    return f"{new:.2f} s for a new visitor, {first:.2f} s from the command"


def main() -> None:
    plain = (*STREAMLIT_RUN, str(HERE / "plain_fragment.py"))
    with chromium() as browser:
        print("The Lab:", measure(browser, lambda p: (*QVIZ, "--no-browser", f"--port={p}"), BOARD))
        print("Plain:  ", measure(browser, lambda p: (*plain, f"--server.port={p}"), PLAIN_BOARD))


if __name__ == "__main__":
    main()
