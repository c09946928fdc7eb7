"""A Lab must be able to run where there are no threads, and no compiled library but NumPy."""

import subprocess
import sys

from benchmarks.harness import CHECKOUT
from qviz import Run

SCRIPT = """
import json, sys, threading

ALLOWED = {"numpy", "qviz", "segno", *sys.stdlib_module_names}

class OnlyAllowed:
    def find_spec(name, path=None, target=None):
        if name.partition(".")[0] not in ALLOWED and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(name, name=name)

def refuse(*_):
    raise AssertionError("A thread was started.")

sys.meta_path.insert(0, OnlyAllowed)
threading.Thread.start = refuse

from qviz.algorithms import ALGORITHMS
from qviz.lab.lab import Lab
from qviz.lab.commands import Command, read_request
from qviz.run import engine

engine.SECONDS_BEFORE_COMPILING = 0
lab, step, unused = Lab(), 0, {each.__name__.lower() for each in Command.__args__}

def ask(name, **fields):
    global step
    unused.discard(name)
    request = read_request({"command": {"name": name, **fields}, "step": step, "speed": 5})
    answer = json.loads(json.dumps(lab.answer(request), default=lambda array: array.tolist()))
    assert "problem" not in answer, answer
    step = answer.get("show", step)
    if answer.get("working"):
        return ask(name, **fields)
    return ask("jump", **answer["goal"]) if answer.get("goal") else answer

ask("open", link="world=four-by-three&gamma=1&episodes=3")
for algorithm in ALGORITHMS:
    ask("set", algorithm=algorithm)
    ask("jump", episode=1)
ask("open", link="gamma=0&episodes=20")
ask("follow", **ask("diagnose")["verdict"]["remedy"])
ask("frames", count=3), ask("play"), ask("steer", action=1), ask("guess", text="1")
ask("judge", needs=[{"fact": {"name": "episodes"}, "at_least": 1}])
for kind in ("run", "q-table", "episodes", "updates", "png", "qr", "animation"):
    ask("export", kind=kind, until=5, text="link")
ask("learners", two=True), ask("test"), ask("export", kind="svg"), ask("reset")
ask("paint", cell=0)
for world in ("taxi", "rooms", "gym:FrozenLake-v1"):
    ask("open", link=f"world={world}&step=20"), ask("export", kind="run")
ask("open", link="world=cliff")
ask("relearn", settings={"alpha": 0.25}, episodes=50)
assert not unused, unused
print(lab.playback.at(step)[0].q.tolist())
"""


def test_every_command_works_with_numpy_alone_on_one_thread_and_gives_the_same_numbers():
    ran = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.strip() == str(Run("cliff", alpha=0.25).train(50).q.tolist())
