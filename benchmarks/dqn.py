"""What a network gains over a table, what each switch is worth, and what it costs.

python -m benchmarks.dqn [--seeds N]
"""

import argparse
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from statistics import fmean, median
from time import perf_counter

import qviz
from qviz.ui.network.spec import STEPS, USUAL_SIZES
from qviz.worlds.generate import room_or_maze
from qviz.worlds.grid import FLOOR, START

ENOUGH_ARROWS = 0.9

# A trial is a kind of world, an algorithm and its settings.
Trial = tuple[str, str, dict[str, float]]
TRIALS: dict[str, Trial] = {
    "table": ("room", "q-learning", {}),
    "table with replay": ("room", "dyna-q", {"planning_steps": 31}),
    "network": ("room", "dqn", {}),
    "  no replay": ("room", "dqn", {"replay": 0}),
    "  no target network": ("room", "dqn", {"target_network": 0}),
    "  neither": ("room", "dqn", {"replay": 0, "target_network": 0}),
    "  one-hot": ("room", "dqn", {"inputs": 1}),
    "  pixels": ("room", "dqn", {"inputs": 2}),
    "table, one start": ("corner", "q-learning", {}),
    "network, one start": ("corner", "dqn", {}),
    "table, maze": ("maze", "q-learning", {}),
    "network, maze": ("maze", "dqn", {}),
    "  maze, no replay": ("maze", "dqn", {"replay": 0}),
    "  maze, no target": ("maze", "dqn", {"target_network": 0}),
}


def optimal_arrows(trial: Trial, seed: int) -> float:
    place, algorithm, settings = trial
    world = room_or_maze(USUAL_SIZES[place == "maze"], place == "maze", seed)
    if place == "corner":  # One start, and qviz's default settings instead of the room's.
        last = world.grid.starts[-1]
        tiles = (FLOOR if t == START and s != last else t for s, t in enumerate(world.grid.tiles))
        world = replace(world, grid=replace(world.grid, tiles=tuple(tiles)), suggested={})
    run = qviz.Run(world, algorithm, seed=seed, **settings).seek(STEPS)
    return float(qviz.solve(world).optimal_arrows(run.q))


def costs() -> None:
    """Train DQN to its step limit and print speed, rewind time and memory."""
    run, started = qviz.Run(room_or_maze(USUAL_SIZES[0], maze=False, seed=0), "dqn"), perf_counter()
    limit = run.algorithm.step_limit
    run.seek(limit)
    rate, waits = limit / (perf_counter() - started), []
    for step in range(limit - 1, 0, -1777):
        started = perf_counter()
        run.seek(step)
        waits.append(perf_counter() - started)
    tracemalloc.start()
    run = qviz.Run(run.world, "dqn").seek(limit)
    print(
        f"{limit:,} steps at {rate:,.0f} a second, peaking at "
        f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB. "
        f"Rewinding takes {median(waits):.2f} s, and at most {max(waits):.2f} s."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds, means = range(parser.parse_args().seeds), {}
    print(f"Optimal arrows after {STEPS:,} steps: mean, and the worst seed")
    with ProcessPoolExecutor() as pool:
        for name, trial in TRIALS.items():
            shares = list(pool.map(optimal_arrows, [trial] * len(seeds), seeds))
            means[name] = fmean(shares)
            print(f"{name:22} {means[name]:6.1%} {min(shares):6.1%}", flush=True)
    costs()

    met = means["table"] < means["network"] >= ENOUGH_ARROWS
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
