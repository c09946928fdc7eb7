"""How fast `qviz.compare` trains, beside a plain C loop over the same table.

python -m benchmarks.throughput      (it needs a C compiler, `cc`)
"""

import sys
import tracemalloc
from statistics import median
from time import process_time

import numpy as np

import qviz
from benchmarks.plain_loop import plain_c
from benchmarks.worlds import large_world
from qviz.algorithms import ALGORITHMS
from qviz.worlds import World

REPEATS = 7
SHARE_OF_C, TIMES_Q_LEARNING = 0.5, 2
ONE_UPDATE_A_STEP = ("sarsa", "expected-sarsa", "double-q", "monte-carlo")


def rate(world: World, algorithm: str, seeds: int, episodes: int) -> float:
    """Steps per CPU-second of a warm comparison, DataFrame included."""
    seconds = []
    for _ in range(REPEATS + 1):
        started = process_time()
        rows = qviz.compare(world, algorithm, seeds, episodes)
        seconds.append(process_time() - started)
    return float(rows["steps"].sum() / median(seconds[1:]))


def share_of_c(world: World, name: str, seeds: int, episodes: int) -> float:
    settings = world.settings_with()
    rates, returns = zip(
        *(plain_c(world, settings, seeds, episodes) for _ in range(REPEATS)), strict=True
    )
    tracemalloc.start()
    rows = qviz.compare(world, "q-learning", seeds, episodes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if not np.array_equal(returns[0].ravel(), rows["return"]):
        sys.exit(f"C and qviz disagree in {name}.")
    ours, theirs = rate(world, "q-learning", seeds, episodes), median(rates)
    print(
        f"  {name:18} {seeds:5,} × {episodes:6,}  {ours / 1e6:5.1f} against {theirs / 1e6:5.1f}  "
        f"({ours / theirs:.2f})   peak {peak / 1e6:.0f} MB"
    )
    return float(ours / theirs)


def main() -> int:
    cliff, maze = qviz.load_world("cliff"), large_world("maze")
    qviz.compare(cliff)
    print("Millions of steps per CPU-second: Q-learning against C, for seeds × episodes")
    shares = [
        share_of_c(qviz.load_world("starter"), "starter", 100, 500),
        share_of_c(cliff, "cliff", 100, 500),
        share_of_c(cliff, "cliff", 1000, 500),
        share_of_c(cliff, "cliff", 100, 5000),
        share_of_c(maze, "maze 100 × 100", 4, 200),
        share_of_c(large_world("slippery room"), "slippery 100 × 100", 4, 1000),
    ]
    print("Each algorithm: the cliff (100 × 500), and the maze (4 × 20)")
    rates = {}
    for name in (name for name, algorithm in ALGORITHMS.items() if algorithm.compiles):
        rates[name] = rate(cliff, name, 100, 500)
        print(f"  {name:18} {rates[name] / 1e6:5.1f} {rate(maze, name, 4, 20) / 1e6:5.1f}")

    slowest = min(rates[name] for name in ONE_UPDATE_A_STEP)
    met = min(shares) >= SHARE_OF_C and slowest * TIMES_Q_LEARNING >= rates["q-learning"]
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
