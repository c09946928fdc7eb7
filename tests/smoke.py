"""A little of everything, with nothing installed but qviz. `.ci/lowest-versions` runs it."""

import asyncio
import io
import warnings
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from urllib.request import ProxyHandler, build_opener

import numpy as np

import qviz
from benchmarks.harness import CHECKOUT, QVIZ, serving, unused_port
from benchmarks.tab import Tab, opened_lab
from qviz.algorithms import ALGORITHMS
from qviz.cli import main
from qviz.lessons.library import read_library
from qviz.lessons.markdown import Markdown
from qviz.lessons.panel import PanelRequest, answer_panel
from qviz.run.engine import engine_of
from qviz.worlds import BUILT_IN

AGENT = """
def update_q(Q, state, action, reward, next_state, alpha, gamma):
    Q[state][action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state][action])
"""


def printed(line: str) -> str:
    with redirect_stdout(io.StringIO()) as output:
        assert main(line.split()) == 0, line
    return output.getvalue()


def compiled_loops() -> None:
    for name, algorithm in ALGORITHMS.items():
        in_python = qviz.Run("exits", name).seek(50).q
        engine_of(algorithm).compile()
        assert np.array_equal(qviz.Run("exits", name).seek(50).q, in_python), name


def python_api() -> None:
    assert all(np.isfinite(qviz.solve(name).start_value) for name in BUILT_IN)
    run = qviz.Run("cliff").train(500)
    assert (run.greedy_value(), len(run.episodes), len(run.updates(5))) == (-13, 500, 5)
    assert run.figure().to_json()
    assert np.array_equal(qviz.open_run(qviz.link_to(run)).q, run.q)
    qviz.save_run(run, "run.json")
    assert len(qviz.compare("exits", seeds=2, episodes=3, exact=True, alpha=[0.1, 1])) == 12
    assert qviz.to_gymnasium("cliff").reset(seed=0)[0] == 36


def commands() -> None:
    assert "−13" in printed("solve cliff")
    assert "0.542" in printed("solve gym:FrozenLake-v1 --gamma 0.99")
    assert "−13" in printed("replay run.json")
    assert "±" in printed("train starter --seeds 3 --episodes 5 --exact --csv rows.csv.gz")
    Path("mine.py").write_text(AGENT)
    assert printed("check mine.py")


async def visit_every_page(site: str) -> None:
    """A Tab raises if its page shows an exception or a problem."""
    async with opened_lab(site, "world=cliff") as (_, player):
        assert (await player.ask("export", kind="qr", text=site))["export"]["picture"]
    queries = {"compare": "seeds=2&episodes=3"}
    for page in sorted({file.stem for file in (CHECKOUT / "pages").glob("*.py")} - {"lab"}):
        async with Tab.opened(site, page, queries.get(page, "")) as tab:
            if page in queries:
                await tab.poll_until_settled()
            assert tab.bytes_received


def lessons() -> None:
    assert "Predict." in answer_panel(read_library().lessons, PanelRequest())["before"]["predict"]
    assert "<mi>γ</mi>" in Markdown().html(r"$\gamma$")


def the_app() -> None:
    port = unused_port()
    with TemporaryFile("w+") as log:
        with serving([*QVIZ, "--no-browser", f"--port={port}"], port, output=log) as address:
            assert b"<html" in build_opener(ProxyHandler({})).open(address).read()
            asyncio.run(visit_every_page(address.replace("http", "ws")))
        log.seek(0)
        assert "Traceback" not in (logged := log.read()), logged


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    with TemporaryDirectory() as folder, chdir(folder):
        compiled_loops()
        python_api()
        commands()
        lessons()
    the_app()
    print("The smoke test passed.")
