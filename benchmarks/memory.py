"""What one student's Lab holds at its step limit, and after many resets.

python -m benchmarks.memory
"""

import gc
import sys
import tracemalloc
import zlib
from itertools import count
from typing import Any

import orjson

from qviz import Run, parse_world
from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.run.engine import engine_of
from qviz.saved import Bookmark
from qviz.saved.link import Link

USUAL_BOUND, BOUND = 30, 150  # Megabytes, as docs/hosting.md states them.
RESETS = 100
VIEW = {"width": 992, "height": 378, "chartWidth": 320, "chartHeight": 114}
LARGEST = parse_world("\n".join(["S" + "." * 99, *["." * 100] * 98, "." * 99 + "G"]))
ENDLESS = parse_world("S.#G")
RUNS = {
    "Starter": (Run(), USUAL_BOUND),
    "Cliff, Dyna-Q": (Run("cliff", "dyna-q"), USUAL_BOUND),
    "Starter, the network": (Run(algorithm="dqn"), USUAL_BOUND),
    "A million one-step episodes": (Run(max_steps=1), BOUND),
    "Monte Carlo, one endless episode": (Run(ENDLESS, "monte-carlo", max_steps=10**6), BOUND),
    "100 × 100, Double Q": (Run(LARGEST, "double-q"), BOUND),
}


class Student:
    def __init__(self, run: Run) -> None:
        self._lab, self._ids = Lab(Link(Bookmark(run.recipe))), count()
        self._held: dict[str, Any] = {}
        self.ask("frames")

    def ask(self, command: str, **fields: Any) -> None:
        goal = self._exchange(command, fields)
        while goal:
            goal = self._exchange("jump", goal)

    def _exchange(self, command: str, fields: dict[str, Any]) -> Any:
        sent = {"id": next(self._ids), "command": command, "view": VIEW, **self._held, **fields}
        answer = orjson.loads(zlib.decompress(self._lab.answer(Request.read(sent))))
        self._held = {"run": answer["run"], "tape": answer["tape"], "shown": answer.get("show", 0)}
        return answer.get("goal")


def megabytes() -> float:
    return tracemalloc.get_traced_memory()[0] / 1e6


def measure(run: Run) -> tuple[float, float, float, float]:
    """Held at the limit, after replaying to it, after the resets, and once the student has left."""
    engine_of(run.algorithm).compile()
    Student(run)  # The world's exact solution is shared by everyone, and is not counted.
    gc.collect()
    gc.disable()  # Nothing may depend on when it next runs.
    tracemalloc.start()
    student = Student(run)
    student.ask("jump", until=run.algorithm.step_limit)
    at_limit = megabytes()
    student.ask("replay")
    replayed = megabytes()
    for _ in range(RESETS if len(run.q) < 1000 else 5):
        student.ask("reset", speed=30)
    reset = megabytes()
    del student
    left = megabytes()
    tracemalloc.stop()
    gc.enable()
    return at_limit, replayed, reset, left


def main() -> int:
    print(f"{'Megabytes':34}{'limit':>9}{'replayed':>9}{'resets':>9}{'left':>9}")
    within = True
    for name, (run, bound) in RUNS.items():
        held = measure(run)
        within &= max(held) <= bound
        print(f"{name:34}" + "".join(f"{each:9.1f}" for each in held), flush=True)
    print("Within the stated bounds." if within else "A stated bound is broken.")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
