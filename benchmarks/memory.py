"""What one student's Lab holds at its step limit, and after many resets.

python -m benchmarks.memory
"""

import gc
import sys
import tracemalloc

from benchmarks.protocol import LocalPlayer
from qviz import Run, parse_world
from qviz.run.engine import engine_of
from qviz.saved import Bookmark
from qviz.saved.link import write_query

USUAL_BOUND, BOUND = 30, 150  # Megabytes, as docs/hosting.md states them.
RESETS = 100
LARGEST = parse_world("\n".join(["S" + "." * 99, *["." * 100] * 98, "." * 99 + "G"]))
ENDLESS = parse_world("S.#G")
RUNS = {
    "Starter": (Run(), USUAL_BOUND),
    "Cliff, Dyna-Q": (Run("cliff", "dyna-q"), USUAL_BOUND),
    "Taxi": (Run("taxi"), USUAL_BOUND),
    "Starter, the network": (Run(algorithm="dqn"), USUAL_BOUND),
    "A million one-step episodes": (Run(max_steps=1), BOUND),
    "Monte Carlo, one endless episode": (Run(ENDLESS, "monte-carlo", max_steps=10**6), BOUND),
    "100 × 100, Double Q": (Run(LARGEST, "double-q"), BOUND),
}


def student_with(run: Run) -> LocalPlayer:
    return LocalPlayer(write_query(Bookmark(run.recipe)))


def megabytes() -> float:
    return tracemalloc.get_traced_memory()[0] / 1e6


def measure(run: Run) -> tuple[float, float, float, float]:
    """Megabytes in use at the step limit, after relearning, after resets, and after leaving."""
    engine_of(run.algorithm).compile()
    student_with(run)  # The world's exact solution is shared by everyone, and is not counted.
    gc.collect()
    gc.disable()  # Memory must be freed without help from the cycle collector.
    tracemalloc.start()
    student = student_with(run)
    student.ask("jump", until=run.algorithm.step_limit).finish_jump()
    at_limit = megabytes()
    student.ask("relearn", settings={"seed": 1}, episodes=10**6, compare=True).finish_jump()
    relearned = megabytes()
    for _ in range(RESETS if len(run.q) < 1000 else 5):
        student.ask("reset", speed=30)
    reset = megabytes()
    del student
    left = megabytes()
    tracemalloc.stop()
    gc.enable()
    return at_limit, relearned, reset, left


def main() -> int:
    print(f"{'Megabytes':34}{'limit':>9}{'relearn':>9}{'resets':>9}{'left':>9}")
    within = True
    for name, (run, bound) in RUNS.items():
        held = measure(run)
        within &= max(held) <= bound
        print(f"{name:34}" + "".join(f"{each:9.1f}" for each in held), flush=True)
    print("Within the stated bounds." if within else "A stated bound is broken.")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
