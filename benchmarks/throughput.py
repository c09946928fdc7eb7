"""How fast `qviz.compare` trains, beside a plain NumPy loop, and how it scales with seeds.

python -m benchmarks.throughput
"""

import sys
import tracemalloc
from statistics import median
from time import perf_counter

import numpy as np

import qviz
from qviz.algorithms import ALGORITHMS

SEEDS, EPISODES, REPEATS = 100, 500, 5
TIMES_THE_PLAIN_LOOP = 150


def plain_loop(seed: int) -> float:
    """Steps a second of Q-learning on the cliff, written as a tutorial would."""
    mdp, rng, Q = qviz.load_world("cliff").mdp, np.random.default_rng(seed), np.zeros((48, 4))
    next_states, rewards, dones = mdp.next_state[..., 0], mdp.reward[..., 0], mdp.done[..., 0]
    steps, started = 0, perf_counter()
    for _ in range(EPISODES):
        state, done = 36, False
        while not done:
            if rng.random() < 0.1:
                action = int(rng.integers(4))
            else:
                action = rng.choice(np.flatnonzero(Q[state] == Q[state].max()))
            next_state, done = next_states[state, action], dones[state, action]
            target = rewards[state, action] + (0 if done else Q[next_state].max())
            Q[state, action] += 0.5 * (target - Q[state, action])
            state, steps = next_state, steps + 1
    return steps / (perf_counter() - started)


def timed(algorithm: str, seeds: int, world: str = "cliff") -> tuple[float, float]:
    """The median seconds of a warm comparison, DataFrame included, and its steps a second."""
    seconds = []
    for _ in range(REPEATS + 1):
        started = perf_counter()
        rows = qviz.compare(world, [algorithm], seeds, EPISODES)
        seconds.append(perf_counter() - started)
    return median(seconds[1:]), rows["steps"].sum() / median(seconds[1:])


def megabytes(seeds: int) -> tuple[float, float]:
    """A comparison's peak memory, and the size of its DataFrame."""
    tracemalloc.start()
    rows = qviz.compare("cliff", ["q-learning"], seeds, EPISODES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6, rows.memory_usage(deep=True).sum() / 1e6


def main() -> int:
    plain = median(map(plain_loop, range(REPEATS)))
    print(f"A plain NumPy loop   {plain:12,.0f} steps/s")
    rates = []
    for seeds in (SEEDS, 10 * SEEDS):
        (seconds, rate), (peak, table) = timed("q-learning", seeds), megabytes(seeds)
        rates.append(rate)
        print(
            f"compare, {seeds:5,} seeds {rate:12,.0f} steps/s   {rate / plain:.0f} times as many   "
            f"{seconds:.3f} s   peak {peak:.1f} MB for a table of {table:.1f} MB"
        )
    print("Each algorithm on the starter world")
    for name in (name for name, algorithm in ALGORITHMS.items() if algorithm.tabular):
        print(f"  {name:18} {timed(name, SEEDS, 'starter')[1]:12,.0f} steps/s")

    met = rates[0] >= TIMES_THE_PLAIN_LOOP * plain and rates[1] >= 0.8 * rates[0]
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
