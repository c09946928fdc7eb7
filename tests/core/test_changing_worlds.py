"""Slip and the step reward as settings, painting during a run, and scheduled changes."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import InputError, Run, link_to, open_run, parse_world, solve
from qviz.algorithms import ALGORITHMS
from qviz.run import recipe
from tests.kinds import AGENTS
from tests.strategies import everything, richer_worlds

CHANGES = 'format = 2\nmap = ["S..G"]\n\n[[changes]]\nstep = 2\n{}\n'


@pytest.mark.parametrize("world", ["four-by-three", "taxi"])
def test_a_setting_gives_the_run_that_the_same_number_in_the_file_would(world):
    numbers = {"slip": 0.35, "step_reward": -0.3}
    edited = parse_world(qviz.world_text(qviz.load_world(world).changed(numbers)))
    assert edited.own_settings == numbers
    assert (Run(world, **numbers).seek(900).q == Run(edited).seek(900).q).all()


def test_a_setting_acts_from_its_step_and_the_exact_values_follow():
    run = Run("bridge-crossing").seek(100).set(slip=0).seek(200)
    assert solve(run.world).start_value == pytest.approx(5.9049)
    assert solve(run.seek(99).world).start_value == pytest.approx(-17.28)
    assert (run.q == Run("bridge-crossing").seek(99).q).all()


def test_a_smaller_step_cost_does_not_turn_the_cliffs_goal_into_a_pit():
    assert Run("cliff", step_reward=-0.5).world.grid.name(47) == "goal"


@pytest.mark.parametrize(
    ("name", "step", "before", "after"),
    [("blocking-maze", 1000, 10, 16), ("shortcut-maze", 3000, 16, 10)],
)
def test_the_mazes_change_at_their_steps(name, step, before, after):
    run = Run(name)
    for at, length in ((step, after), (step - 1, before), (step + 500, after)):
        assert solve(run.seek(at).world).start_value == pytest.approx(0.95 ** (length - 1))


def test_dyna_q_is_caught_out_by_the_block_and_seldom_finds_the_shortcut():
    def lengths(name, step):
        return [len(Run(name, "dyna-q", seed=n).seek(step).greedy_path()) - 1 for n in range(20)]

    assert np.median(lengths("blocking-maze", 999)) <= 12
    assert np.mean(np.array(lengths("shortcut-maze", 6000)) >= 16) >= 0.8


@pytest.mark.parametrize("algorithm", AGENTS)
def test_an_agent_that_is_caught_in_a_wall_goes_back_to_a_start(algorithm):
    scheduled = Run(parse_world(CHANGES.format('map = ["S.#G"]')), algorithm)
    painted = Run(parse_world("S..G"), algorithm)
    for run in (scheduled, painted) * 2:
        run.step("right")
    assert (scheduled.state, painted.state, painted.paint(2).state) == (0, 2, 0)
    assert everything(scheduled.seek(30)) == everything(painted.seek(30))


def test_the_goal_moves_and_the_agent_finds_it_again():
    run = Run(epsilon_decay=1).train(100).paint(17 + 2, "goal").train(300)
    assert (run.greedy_path()[-1], run.world.grid.name(4)) == (19, "floor")
    assert run.diagnose().healthy


@pytest.mark.parametrize(
    ("world", "cell", "brush", "cause"),
    [
        ("starter", 15, "wall", "The start in row 4, column 1 cannot be painted over"),
        ("starter", 99, "wall", "cells 0 to 19"),
        ("exits", 0, "goal", "whose goal is not an exit"),
        ("teleports", 21, "wall", "Row 5, column 2 cannot change during a run"),
        ("rooms", 0, "wall", "no map to paint on"),
    ],
)
def test_what_cannot_be_painted_is_refused_and_changes_nothing(world, cell, brush, cause):
    run = Run(world).seek(9)
    before = run.recipe, everything(run)
    with pytest.raises(InputError, match=cause):
        run.paint(cell, brush)
    assert (run.recipe, everything(run)) == before


def test_a_run_can_change_its_world_only_so_often(monkeypatch):
    monkeypatch.setattr(recipe, "MOST_WORLD_CHANGES", 2)
    run = Run().seek(1).set(slip=0.1).seek(2).paint(0).seek(3)
    with pytest.raises(InputError, match="can change this world 2 times"):
        run.set(step_reward=1)
    assert run.settings.step_reward == -0.04


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ('map = ["S.G"]', "Line 4: The map at step 2 is 1 × 3, but the world is 1 × 4"),
        ('map = ["...G"]', "Line 4: The map has no start"),
        ("", "Line 4: A change needs a step, and a map, a slip or a step_reward"),
        ("gamma = 0.5", "Line 4: Unknown key of a change"),
        ("slip = 0.1\n[[changes]]\nstep = 2\nslip = 0", "Line 7: .*must come after 2"),
        ('map = ["S.EG"]\n[tiles]\nE = { then = "exit" }', "Line 4: Row 1, column 3 cannot change"),
    ],
)
def test_a_bad_change_is_refused_with_its_line_and_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        parse_world(CHANGES.format(change))


def test_an_exported_environment_changes_too():
    env = qviz.to_gymnasium(parse_world(CHANGES.format("step_reward = -3")))
    env.reset()
    assert [env.step(3)[1] for _ in range(3)] == [0, 0, -3]


numbers = st.fixed_dictionaries(
    {}, optional={"slip": st.sampled_from([0, 0.3]), "step_reward": st.sampled_from([0, -2])}
)
brushes = st.sampled_from(["wall", "floor", "goal"])
edits = st.tuples(st.integers(0, 12), numbers, st.integers(0, 11), brushes)


@given(richer_worlds(), st.sampled_from(sorted(ALGORITHMS)), st.lists(edits, max_size=6))
def test_whatever_was_changed_going_back_and_a_link_give_the_same_run(world, algorithm, script):
    run = Run(world, algorithm)
    for steps, settings, cell, brush in script:
        run.seek(run.steps + steps).set(**settings)
        with suppress(InputError):
            run.paint(cell, brush)
        assert run.world.standable[run.state]
    end, seen = run.seek(run.steps + 20).steps, (everything(run), run.world)
    for again in (open_run(link_to(run)), run.seek(0).seek(end)):
        assert (everything(again), again.world) == seen
