"""Seconds for each feature through each interface, from the starter world to the largest.

python -m benchmarks.features [python] [command] [page] [site]

The first row of each table is its baseline: the least that the interface can be asked to do.
"""

import signal
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import qviz
from benchmarks.features_in_a_browser import Timings, on_a_site, on_the_page
from benchmarks.harness import QVIZ
from benchmarks.worlds import large_world
from qviz.worlds import World

STEPS = 100_000
SECONDS_BEFORE_CTRL_C = 4


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def in_python(world: World, folder: Path) -> Timings:
    (file := folder / "world.toml").write_text(qviz.world_text(world), "utf-8")
    yield "One step", seconds(qviz.Run().step)
    yield "Load the world", seconds(lambda: qviz.load_world(file).mdp)
    run = qviz.Run(world)
    yield "solve", seconds(lambda: qviz.solve(world, 0.95))
    yield "solve, at γ 1", seconds(lambda: qviz.solve(world, 1))
    for planner in ("value-iteration", "policy-iteration"):
        yield f"{planner}, 100 sweeps", seconds(partial(qviz.Run(world, planner).train, 100))
    yield "100,000 steps", seconds(lambda: run.seek(STEPS))
    yield "Back one step", seconds(lambda: run.seek(STEPS - 1))
    yield "figure", seconds(run.figure)
    yield "updates(10_000)", seconds(lambda: run.updates(10_000))
    yield "Make and open a link", seconds(lambda: qviz.open_run(qviz.link_to(run)))
    yield "diagnose", seconds(run.diagnose)
    yield "1,000 steps of DQN", seconds(lambda: qviz.Run(world, "dqn").seek(1000))
    yield "compare, 10 × 100", seconds(lambda: qviz.compare(world, "sarsa", 10, 100))


def by_the_command(world: World, folder: Path) -> Timings:
    (folder / "world.toml").write_text(qviz.world_text(world), "utf-8")
    qviz.save_run(qviz.Run(world).seek(STEPS), folder / "run.json")
    exact = "train world.toml --gamma 1 --exact --csv out.csv --json"
    for name, line in {
        "--version": "--version",
        "solve": "solve world.toml",
        "replay, of 100,000 steps": "replay run.json",
        "train": "train world.toml",
        "train --exact --json, at γ 1": exact,
    }.items():
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        yield name, seconds(partial(run, [*QVIZ, *line.split()]))
    endless = [*QVIZ, *exact.split(), "--seeds=10000"]
    with subprocess.Popen(endless, cwd=folder, stderr=subprocess.DEVNULL) as process:
        sleep(SECONDS_BEFORE_CTRL_C)
        process.send_signal(signal.SIGINT)
        yield "Ctrl+C during that", seconds(process.wait)


def print_table(title: str, columns: dict[str, dict[str, float]]) -> None:
    print(f"| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in next(iter(columns.values())):
        cells = (f"{float(f'{column[row]:.2g}'):g}" for column in columns.values())
        print(f"| {row} | {' | '.join(cells)} |", flush=True)
    print()


def worlds() -> Iterator[tuple[str, World]]:
    yield "Starter", qviz.load_world("starter")
    yield "Lake 32 × 32", large_world("lake", 32)
    for kind in ("lake", "maze", "slippery room"):
        yield f"{kind.capitalize()} 100 × 100", large_world(kind)


def main() -> None:
    warnings.simplefilter("ignore")
    wanted = sys.argv[1:] or ["python", "command", "page", "site"]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        qviz.compare("cliff", ["q-learning", "sarsa"], exact=True)  # It imports and compiles.
        qviz.Run().figure()
        for title, measure in (("Python", in_python), ("Command", by_the_command)):
            if title.lower() in wanted:
                print_table(title, {name: dict(measure(w, folder)) for name, w in worlds()})
        for title, host in (("Page", on_the_page), ("Site", on_a_site)):
            if title.lower() in wanted:
                with host(folder) as timings:
                    print_table(title, {name: dict(timings(w)) for name, w in worlds()})


if __name__ == "__main__":
    main()
