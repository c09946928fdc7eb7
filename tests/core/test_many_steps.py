"""n-step SARSA and SARSA(λ), against hand-worked numbers and the book's own pseudocode."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import Run
from tests.strategies import worlds

CORRIDOR, RIGHT = qviz.parse_world("S....G"), 1


def after_five_steps_right(algorithm, **settings):
    run = Run(CORRIDOR, algorithm, alpha=0.5, gamma=0.9, **settings)
    for _ in range(5):
        run.step("right")
    return run.q[:5, RIGHT]


def test_three_step_sarsa_reaches_three_moves_back():
    assert after_five_steps_right("n-step-sarsa", n_steps=3) == pytest.approx(
        [0, 0, 0.405, 0.45, 0.5]
    )


def test_sarsa_lambda_reaches_every_move_by_less_and_less():
    expected = 0.5 * 0.72 ** np.arange(4, -1, -1)
    assert after_five_steps_right("sarsa-lambda", trace_decay=0.8) == pytest.approx(expected)


@given(worlds(), st.integers(0, 99), st.sampled_from([0, 0.7]))
@pytest.mark.parametrize(
    ("name", "simplest"), [("n-step-sarsa", {"n_steps": 1}), ("sarsa-lambda", {"trace_decay": 0})]
)
def test_each_reduces_to_sarsa(name, simplest, world, seed, fade):
    settings = {"seed": seed, "max_steps": 15, "alpha_power": fade, "initial_q": 1}
    ours, sarsa = Run(world, name, **simplest, **settings), Run(world, "sarsa", **settings)
    assert ours.seek(200).q.tolist() == sarsa.seek(200).q.tolist()


@given(worlds(), st.integers(1, 6), st.integers(1, 12))
def test_n_step_sarsa_makes_the_books_updates_at_endings_and_time_limits(world, n, limit):
    run = Run(world, "n-step-sarsa", n_steps=n, max_steps=limit, initial_q=2, gamma=0.9, alpha=0.5)
    Q, waiting = run.q, []
    for _ in range(80):
        waiting.append(step := run.step())
        following = 0 if step.done else Q[step.next_state, step.next_action]
        while len(waiting) >= (1 if step.done or step.timed_out else n):
            rewards = sum(0.9**k * each.reward for k, each in enumerate(waiting))
            target, first = rewards + 0.9 ** len(waiting) * following, waiting.pop(0)
            Q[first.state, first.action] += 0.5 * (target - Q[first.state, first.action])
        np.testing.assert_allclose(run.q, Q, atol=1e-9)


@given(worlds(), st.floats(0, 1), st.integers(1, 12))
def test_sarsa_lambda_makes_the_books_updates_at_endings_and_time_limits(world, decay, limit):
    run = Run(world, "sarsa-lambda", trace_decay=decay, max_steps=limit, initial_q=2, gamma=0.9)
    Q = run.q
    traces = np.zeros_like(Q)
    for _ in range(80):
        step = run.step()
        following = 0 if step.done else Q[step.next_state, step.next_action]
        traces[step.state, step.action] = 1
        Q += step.alpha * (step.reward + 0.9 * following - Q[step.state, step.action]) * traces
        traces *= 0 if step.done or step.timed_out else 0.9 * decay
        np.testing.assert_allclose(run.q, Q, atol=1e-9)


def test_lowering_n_in_mid_episode_updates_the_moves_that_have_waited_long_enough():
    run = Run("cliff", "n-step-sarsa", n_steps=9, alpha=1)
    for action in ("up", "right", "right"):
        run.step(action)
    run.set(n_steps=2).step("right")
    assert run.q[[36, 24, 25, 26], [0, RIGHT, RIGHT, RIGHT]].tolist() == [-4, -3, -2, 0]


def test_the_largest_n_holds_its_moves_through_a_longer_episode():
    run = Run(
        qviz.parse_world("step_reward = -1\nmap = 'S#G'"), "n-step-sarsa", n_steps=256, gamma=1
    )
    assert np.isnan(run.seek(255).last.target)
    assert run.step().target == -256
    assert run.seek(600).last.target == -256 + run.last.next_value
