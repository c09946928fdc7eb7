"""Value iteration, policy evaluation and policy iteration, against the book and a plain loop."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qviz
from qviz import InputError, Run
from qviz.exact.sweeps import after_sweeps
from qviz.rl.planning.planner import IMPROVING
from qviz.worlds import BUILT_IN
from tests.kinds import PLANNERS
from tests.strategies import graphs, richer_worlds, worlds


def plain_sweeps(world, gamma, sweeps, combine):
    """Synchronous sweeps from zeros, in plain Python."""
    mdp, values = world.mdp, [0.0] * len(world.standable)
    for _ in range(sweeps):
        values = [
            combine(
                [
                    sum(
                        chance * (reward + (0 if done else gamma * values[following]))
                        for chance, following, reward, done in zip(
                            *(column[state, action] for column in mdp[:4]), strict=True
                        )
                    )
                    for action in world.choices[state]
                ]
            )
            for state in range(len(values))
        ]
    return np.array(values)


def test_five_sweeps_on_the_grid_with_exits():
    run = Run("exits", "value-iteration").train(5)
    assert run.values[:4] == pytest.approx([0.5076, 0.7155, 0.8409, 1], abs=5e-5)
    assert (run.steps, run.finished_episodes) == (55, 5)


@pytest.mark.parametrize(
    ("world", "cells", "values"),
    [
        ("corners", slice(1, 4), [-14, -20, -22]),
        ("teleports", slice(5), [3.3090, 8.7893, 4.4276, 5.3224, 1.4922]),
        ("random-walk", slice(1, 6), np.arange(1, 6) / 6),
        ("long-walk", slice(1, 20), np.arange(-9, 10) / 10),
    ],
)
def test_the_random_policy_is_worth_what_the_book_says(world, cells, values):
    assert qviz.solve(world, policy="random").values[cells] == pytest.approx(values, abs=5e-5)
    swept = Run(world, "policy-evaluation").train(1000)
    assert swept.values[cells] == pytest.approx(values, abs=5e-5)


def test_the_first_sweeps_of_figure_4_1():
    run = Run("corners", "policy-evaluation")
    rows = [run.train(sweeps).values[1:4].round(1).tolist() for sweeps in (1, 1, 1, 7)]
    assert rows == [[-1, -1, -1], [-1.8, -2, -2], [-2.4, -2.9, -3], [-6.1, -8.4, -9]]


@given(worlds() | graphs(), st.floats(0, 1), st.integers(0, 6))
def test_sweeps_match_a_plain_loop_and_are_the_very_ones_that_solve_makes(world, gamma, sweeps):
    for name, policy, combine in (
        ("value-iteration", None, max),
        ("policy-evaluation", "random", np.mean),
    ):
        values, can_stand = Run(world, name, gamma=gamma).train(sweeps).values, world.standable
        expected = plain_sweeps(world, gamma, sweeps, combine)
        assert values[can_stand] == pytest.approx(expected[can_stand], abs=1e-9)
        solved, _ = after_sweeps(world, gamma, sweeps, policy)
        assert values[can_stand].tolist() == solved[can_stand].tolist()


@pytest.mark.parametrize("world", BUILT_IN)
def test_every_planner_reaches_the_exact_values(world):
    for name, own in (
        ("value-iteration", {}),
        ("policy-iteration", {}),
        ("policy-evaluation", {"policy": "optimal"}),
    ):
        run = Run(world, name, **own).train(600)
        solution = qviz.solve(run.world, run.settings.gamma)
        assert solution.error(run.q) < 1e-5
        assert solution.optimal_arrows(run.arrows) == pytest.approx(1, abs=0.02)


@settings(max_examples=20)
@given(richer_worlds() | graphs(), st.floats(0, 0.9))
def test_policy_iteration_finds_the_best_values_in_any_world(world, gamma):
    run = Run(world, "policy-iteration", gamma=gamma).train(400)
    assert qviz.solve(run.world, gamma).error(run.q) < 1e-5


def test_policy_iteration_flips_arrows_only_once_the_values_have_settled():
    run, improvements, change = Run("exits", "policy-iteration"), [], np.inf
    for _ in range(60):
        arrows, values = run.arrows, run.values
        flipped = (run.train(1).arrows != arrows).any(axis=1)
        if run.memory.counts[IMPROVING]:
            assert change <= run.settings.tolerance
            assert run.memory.flipped.tolist() == flipped.tolist()
            improvements.append(flipped.sum())
        else:
            assert not flipped.any()
        change = np.nanmax(np.abs(run.values - values))
    assert improvements[0] == 9
    assert improvements[-1] == 0


def test_policy_iteration_gives_up_evaluating_a_policy_that_never_settles():
    run = Run("cliff", "policy-iteration")
    assert not run.train(100).memory.flipped.any()
    assert run.train(1).memory.flipped.any()


def test_a_step_backs_up_one_state_from_the_last_sweeps_values():
    run = Run("exits", "value-iteration").train(2)
    before, steps = run.values, [run.step() for _ in range(3)]
    assert [step.state for step in steps] == [0, 1, 2]
    assert run.values[3:] == pytest.approx(before[3:], nan_ok=True)
    # A slip upward stays in the cell, whose value was 0.72 before this sweep.
    assert steps[2].new == pytest.approx(0.8 * 0.9 * 1 + 0.1 * 0.9 * 0.72)
    for step in steps:
        assert step.reward + step.gamma * step.next_value == pytest.approx(step.new)


def test_the_optimal_policy_to_evaluate_follows_gamma():
    run = Run("two-prizes", "policy-evaluation", policy="optimal", gamma=0.3).train(20)
    for gamma in (0.99, 0.3):
        run.set(gamma=gamma).train(100)
        assert qviz.solve("two-prizes", gamma).error(run.q) < 1e-9


@pytest.mark.parametrize("name", PLANNERS)
def test_a_wall_on_the_next_state_starts_the_sweep_again(name):
    run = Run(qviz.parse_world("....\nS..G"), name).seek(2).paint(2)
    assert [run.step().state for _ in range(7)] == [0, 1, 3, 4, 5, 6, 0]
    assert run.finished_episodes == 1


@pytest.mark.parametrize("name", PLANNERS)
def test_a_planner_cannot_be_steered(name):
    with pytest.raises(InputError, match="no agent to steer"):
        Run(algorithm=name).step("up")


def test_a_random_policy_that_never_ends_has_no_value_at_gamma_1():
    with pytest.raises(qviz.UnboundedError, match="random policy's values are unbounded"):
        qviz.solve("rooms", 1, policy="random")
