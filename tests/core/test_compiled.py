import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qviz
from qviz import compiled
from qviz.algorithms import ALGORITHMS
from qviz.rl.rule import Rule, Update
from qviz.run import engine, learner
from qviz.run.engine import compile_in_background
from tests.kinds import COMPILED
from tests.lab.viewer import Viewer
from tests.strategies import changeable_settings, everything, worlds

ONE_COMPILED_STEP = """
import qviz
from qviz.run.engine import engine_of
run = qviz.Run(qviz.parse_world("S.#G"), initial_q=10, alpha=0, gamma=0.5)
engine_of(run.algorithm).compile()
print(run.seek(20).last.target)
"""


def run_with(use_compiled, world, name, script):
    """`use_compiled` says, for each part of the script, which of the two speeds runs it."""
    engines = {False: engine.Engine(ALGORITHMS[name]), True: engine.engine_of(ALGORITHMS[name])}
    engines[True].compile()
    run = qviz.Run(world, name, max_steps=30)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "SECONDS_BEFORE_COMPILING", float("inf"))
        for fast, (changed, action, steps) in zip(use_compiled, script, strict=True):
            patch.setattr(learner, "engine_of", lambda algorithm, fast=fast: engines[fast])
            run.set(**changed).step(action)
            run.seek(run.steps + steps)
    return everything(run)


part = st.tuples(changeable_settings, st.none() | st.integers(0, 3), st.integers(0, 150))


@settings(max_examples=20)
@given(worlds(), st.lists(part, min_size=4, max_size=4))
@pytest.mark.parametrize("name", COMPILED)
def test_python_and_compiled_runs_are_identical_even_when_they_alternate(name, world, script):
    interpreted = run_with([False] * 4, world, name, script)
    assert run_with([True] * 4, world, name, script) == interpreted
    assert run_with([False, True] * 2, world, name, script) == interpreted


@pytest.mark.parametrize("name", COMPILED)
def test_no_built_in_rule_needs_its_references_counted(name):
    (own := engine.engine_of(ALGORITHMS[name])).compile()
    assert own._compiled.targetoptions["_nrt"] is False


def update_that_makes_an_array(Q, memory, move, settings, rng):
    new = Q[move.state, move.action] = move.reward + (Q[move.next_state] / 2).max()
    return Update(0.0, 0.0, 0.0, 0.0, 0.0, new)


def test_an_added_rule_may_make_arrays():
    added = replace(ALGORITHMS["q-learning"], rule=Rule(update_that_makes_an_array))
    recipe = replace(qviz.Run().recipe, agent=added)
    in_python = qviz.Run.from_recipe(recipe).seek(200).q
    engine.engine_of(added).compile()
    assert in_python.any()
    assert (qviz.Run.from_recipe(recipe).seek(200).q == in_python).all()


def test_the_lab_steps_and_jumps_while_the_compiler_is_busy(monkeypatch):
    busy, released, fresh = Event(), Event(), engine.Engine(ALGORITHMS["sarsa"])

    def stall(*_):
        busy.set()
        released.wait()

    monkeypatch.setattr(compiled, "compile_loop", stall)
    monkeypatch.setattr(engine, "SECONDS_BEFORE_COMPILING", 0)
    for user in ("qviz.run.learner", "qviz.run.engine"):
        monkeypatch.setattr(f"{user}.engine_of", lambda algorithm: fresh)
    try:
        viewer = Viewer(algorithm="sarsa")
        compile_in_background(ALGORITHMS["sarsa"])
        assert busy.wait(120)
        assert viewer.go_to(1).ask("jump", episode=20).finish_jump().run.finished_episodes == 20
    finally:
        released.set()


@pytest.fixture
def copy_of_qviz(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(qviz.__file__).parent, tmp_path / "qviz", ignore=ignore)


def target_after_a_compiled_step(package, **environment):
    inherited = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    command = [sys.executable, "-B", "-c", ONE_COMPILED_STEP]
    return float(subprocess.check_output(command, cwd=package.parent, env=inherited | environment))


def test_an_edited_rule_never_runs_stale(copy_of_qviz):
    assert target_after_a_compiled_step(copy_of_qviz) == 5
    assert list(copy_of_qviz.rglob("*.nbc"))  # It is cached, so it could go stale.
    rule = copy_of_qviz / "rl/q_learning.py"
    rule.write_text(
        rule.read_text("utf-8").replace("reward + settings", "reward - settings"), "utf-8"
    )
    assert target_after_a_compiled_step(copy_of_qviz) == -5


def test_it_compiles_with_nowhere_to_write(copy_of_qviz):
    # A file where each cache folder would go stops even an administrator from writing there.
    blocked = copy_of_qviz / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(blocked))
    assert target_after_a_compiled_step(copy_of_qviz, **homes) == 5
    assert not list(copy_of_qviz.parent.rglob("*.nbc"))
