from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.rl.rule import Transition
from qviz.settings import choose_settings
from tests.kinds import AGENTS, SEEKERS
from tests.strategies import worlds

CORRIDOR = qviz.parse_world("S..G")
CHOOSING_AHEAD = [name for name, algorithm in ALGORITHMS.items() if algorithm.rule.chooses_ahead]


def steered(world, algorithm, actions, **settings):
    run = qviz.Run(world, algorithm, **settings)
    for action in actions:
        run.step(action)
    return run


@pytest.mark.parametrize("name", SEEKERS)
def test_every_algorithm_learns_the_way_through_the_starter_world(name):
    rows = qviz.compare("starter", name, seeds=3, episodes=300, exact=True, alpha=0.2)
    assert rows[rows["episode"] == 300]["greedy_value"].median() > 0.34


@pytest.mark.parametrize("name", AGENTS)
def test_no_algorithm_draws_on_what_follows_an_ending(name):
    run = qviz.Run(qviz.parse_world("SG"), name, initial_q=5).seek(200)
    while run.last.episode > run.finished_episodes:
        run.step()
    assert run.step("right").target == 1


@pytest.mark.parametrize("name", sorted(set(AGENTS) - {"monte-carlo", "dqn"}))
def test_a_time_limit_is_not_an_ending(name):
    step = qviz.Run("cliff", name, gamma=0.9, initial_q=5, max_steps=1).step("up")
    assert step.target == pytest.approx(3.5)


@pytest.mark.parametrize("name", CHOOSING_AHEAD)
def test_the_action_chosen_ahead_is_the_one_taken_even_across_a_change(name):
    run = qviz.Run("windy", name, epsilon=1)
    for turn in range(200):
        planned = run.step().next_action
        assert run.set(epsilon=turn % 2).step().action == planned or planned is None


def test_sarsa_draws_on_the_action_that_it_takes_next():
    run = qviz.Run("cliff", "sarsa", epsilon=1).seek(500)
    for _ in range(200):
        before, step = run.q, run.step()
        assert step.next_value == before[step.next_state, run.step().action]


def test_expected_sarsa_shares_partial_ties():
    algorithm, Q = ALGORITHMS["expected-sarsa"], np.array([[0.0] * 4, [1, 1, 0, 0]])
    move, settings = Transition(0, 0, 0.0, 1, done=False, epsilon=0.2), choose_settings({}, {})
    update = algorithm.rule.update(Q, algorithm.rule.remember(Q), move, settings, None)
    assert update.next_value == pytest.approx(0.9)


def test_expected_sarsa_settles_on_the_best_soft_values():
    run = qviz.Run("cliff", "expected-sarsa", alpha=1, epsilon=0.5).train(50_000)
    solution = qviz.solve("cliff")
    assert np.abs(run.q - solution.soft_q(0.5))[solution.reachable].max() < 1e-3


def test_double_q_breaks_ties_in_the_table_being_updated():
    algorithm, rng, drawn = ALGORITHMS["double-q"], np.random.default_rng(0), Counter()
    for _ in range(4000):
        memory = algorithm.rule.remember(Q := np.zeros((2, 2)))
        memory.tables[:, 1] = [[1, 1], [4, 0]]
        move = Transition(0, 0, 0.0, 1, done=False)
        drawn[algorithm.rule.update(Q, memory, move, choose_settings({}, {}), rng).next_value] += 1
    # Updating A draws 4 or 0 from B. Updating B draws 1 from A.
    assert {value: count / 4000 for value, count in drawn.items()} == pytest.approx(
        {4: 0.25, 0: 0.25, 1: 0.5}, abs=0.025
    )


def test_double_q_changes_one_table_and_shows_the_mean_of_both():
    run = qviz.Run("noisy", "double-q").seek(300)
    before = {name: run.table(f"Table {name}") for name in "AB"}
    run.step()
    changed = [name for name in "AB" if (run.table(f"Table {name}") != before[name]).any()]
    assert changed == [run.detail.table]
    np.testing.assert_allclose(run.q, (run.table("Table A") + run.table("Table B")) / 2)


def test_traces_carry_a_reward_back_along_greedy_moves():
    run = steered(CORRIDOR, "q-lambda", ["right"] * 3, alpha=0.5, gamma=0.9, trace_decay=0.8)
    assert run.table("Traces")[:3, 1] == pytest.approx([0.72**2, 0.72, 1])
    assert run.q[:3, 1] == pytest.approx([0.2592, 0.36, 0.5])


@pytest.mark.parametrize(("second", "trace"), [("right", 0.72), ("up", 0)])
def test_a_trace_is_cut_if_the_next_action_is_not_greedy(second, trace):
    run = steered(CORRIDOR, "q-lambda", ["right"] * 4 + [second], gamma=0.9, trace_decay=0.8)
    assert run.table("Traces")[0, 1] == pytest.approx(trace)


@pytest.mark.parametrize("max_steps", [3, 1000], ids=["time limit", "ending"])
def test_no_trace_outlives_its_episode(max_steps):
    last = "up" if max_steps == 3 else "right"
    run = steered(CORRIDOR, "q-lambda", ["right", "right", last, "right"], max_steps=max_steps)
    assert np.argwhere(run.table("Traces")).tolist() == [[0, 1]]


@given(worlds(), st.sampled_from([0, 1e-200, 0.5, 1]), st.sampled_from([0, 0.3]))
def test_listing_the_live_traces_gives_what_the_whole_table_would(world, decay, epsilon):
    run = qviz.Run(world, "q-lambda", trace_decay=decay, epsilon=epsilon, gamma=0.9, max_steps=30)
    q, traces, best, episode = run.q, run.table("Traces"), [], 0
    for step in (run.step() for _ in range(80)):
        traces *= 0.9 * decay * (step.episode == episode and step.action in best)
        traces[step.state, step.action] = 1
        best, episode = np.flatnonzero(q[step.next_state] == q[step.next_state].max()), step.episode
        q += step.alpha * step.td_error * traces
        assert (run.q.tolist(), run.table("Traces").tolist()) == (q.tolist(), traces.tolist())
        assert run.updates_a_step == 2 + np.count_nonzero(traces) // 4


def test_a_trace_is_replaced_and_not_added_to():
    assert steered(CORRIDOR, "q-lambda", ["left"] * 3).table("Traces").max() == 1


@given(worlds(), st.integers(0, 50), st.sampled_from([0, 0.7]))
@pytest.mark.parametrize("name", ["q-lambda", "dyna-q"])
def test_with_no_traces_or_planning_it_is_q_learning(name, world, seed, power):
    given = {"trace_decay": 0, "planning_steps": 0, "alpha_power": power, "initial_q": 1}
    run = qviz.Run(world, name, seed=seed, max_steps=20, **given)
    plain, Q = ALGORITHMS["q-learning"].rule, run.q
    memory = plain.remember(Q)
    for step in (run.step() for _ in range(100)):
        memory.visits[step.state, step.action] += 1
        move = Transition(step.state, step.action, step.reward, step.next_state, step.done)
        plain.update(Q, memory, move, run.settings, None)
    assert Q.tobytes() == run.q.tobytes()


def test_planning_replays_only_moves_that_were_made_and_remembers_endings():
    run = steered(CORRIDOR, "dyna-q", ["right"] * 3, planning_steps=1000, initial_q=-5)
    assert run.q[:3, 1] == pytest.approx([0.81, 0.9, 1])
    assert (run.q[run.visits == 0] == -5).all()


def test_monte_carlo_waits_then_learns_from_every_visit():
    run = steered(CORRIDOR, "monte-carlo", ["right", "left", "right", "right"], gamma=0.5)
    assert not run.q.any()
    step = run.step("right")
    # Backward, the first cell's two visits see returns of 1/4 and then 1/16.
    assert run.q[:3, 1].tolist() == [0.125 + (0.0625 - 0.125) / 2, 0.25, 0.5]
    assert (step.old, step.target, step.new) == (0.125, 0.0625, run.q[0, 1])


def test_monte_carlo_uses_the_rewards_so_far_at_a_time_limit():
    run = steered("cliff", "monte-carlo", ["up", "up"], alpha=1, max_steps=2, initial_q=9)
    assert (run.q[36, 0], run.q[24, 0]) == (-2, -1)


def test_monte_carlo_with_a_step_size_of_one_over_n_gives_the_mean_return():
    path = ["left", "left", "right", "right", "right"]
    run = steered(CORRIDOR, "monte-carlo", path, alpha=1, alpha_power=1, gamma=0.5)
    assert run.q[0, 3] == (0.5**4 + 0.5**3) / 2


def test_lowering_the_time_limit_in_a_long_episode_ends_it_whole():
    run = qviz.Run(qviz.parse_world("S#G"), "monte-carlo").seek(700).set(max_steps=5)
    assert run.train(1).episodes["steps"].tolist() == [701]
