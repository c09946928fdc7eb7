from collections import Counter

import numpy as np
import pytest

import qviz
from qviz.rl.policy import EXPLORED, epsilon_greedy
from qviz.worlds import BUILT_IN

MISLEADING = {"noisy", "hidden-prize"}
ONE_COSTLY_STEP = 'map = "GS."\nstep_reward = -1\n[tiles]\nG = { reward = -1, then = "end" }'


def test_four_steered_episodes_give_the_values_worked_by_hand():
    run = qviz.Run("exits", slip=0, alpha=0.5, gamma=0.9)
    for action in ["up", "up", "right", "right", "right", "right"] * 4:
        run.step(action)
    assert run.q[:4].max(axis=1) == pytest.approx([0.0455625, 0.253125, 0.61875, 0.9375])


def test_an_update_shows_its_working():
    step = qviz.Run(qviz.parse_world(ONE_COSTLY_STEP), initial_q=5).step("right")
    assert (step.old, step.reward, step.target, step.td_error, step.new) == (5, -1, 3.5, -1.5, 4.25)


@pytest.mark.parametrize(("action", "target", "done"), [("right", 3.5, False), ("left", -1, True)])
def test_a_time_limit_bootstraps_and_an_ending_does_not(action, target, done):
    run = qviz.Run(qviz.parse_world(ONE_COSTLY_STEP), initial_q=5, max_steps=1)
    step = run.step(action)
    assert (step.target, step.done, step.timed_out) == (target, done, not done)
    assert run.episodes["timed_out"].tolist() == [not done]


def test_partial_ties_are_shared():
    rng, values = np.random.default_rng(0), np.array([1.0, 1, 0, 0])
    counts = Counter(epsilon_greedy(values[None], 0, 0.2, rng)[0] for _ in range(20_000))
    shares = [counts[action] / 20_000 for action in range(4)]
    assert shares == pytest.approx([0.45, 0.45, 0.05, 0.05], abs=0.01)


def test_random_ties_let_every_seed_cross_the_calm_lake():
    lake = qviz.parse_world("SFFF\nFHFH\nFFFH\nHFFG")
    for seed in range(20):
        run = qviz.Run(lake, epsilon=0.1, epsilon_decay=1, seed=seed).train(500)
        assert run.episodes["return"].max() == 1


def test_epsilon_decays_once_an_episode():
    run = qviz.Run(qviz.parse_world("S#G"), epsilon=0.5, epsilon_decay=0.99, max_steps=100)
    assert run.seek(99).epsilon == 0.5
    assert run.seek(100).epsilon == 0.5 * 0.99


@pytest.mark.parametrize(("epsilon", "after"), [(0.8, 0.3), (0.1, 0.1)])
def test_the_floor_stops_decay_but_never_raises_epsilon(epsilon, after):
    assert qviz.Run(epsilon=epsilon, epsilon_decay=0.5, epsilon_min=0.3).train(5).epsilon == after


def test_the_step_size_fades_with_visits_counting_this_one():
    run = qviz.Run(alpha=0.6, alpha_power=1)
    assert [run.step("left").alpha for _ in range(3)] == pytest.approx([0.6, 0.3, 0.2])


def test_at_alpha_zero_nothing_is_learned():
    assert (qviz.Run(alpha=0, initial_q=2).train(5).q == 2).all()


def test_at_epsilon_zero_nothing_is_explored():
    run = qviz.Run(epsilon=0)
    assert EXPLORED not in {run.step().why for _ in range(500)}


def test_with_an_unreachable_goal_every_episode_runs_out_of_time():
    episodes = qviz.Run(qviz.parse_world("S.#G"), max_steps=50).train(3).episodes
    assert episodes[["steps", "timed_out"]].to_numpy().tolist() == [[50, True]] * 3


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_random_behaviour_converges_to_q_star(gamma):
    run = qviz.Run("starter", gamma=gamma, epsilon=1, epsilon_decay=1).train(1500)
    assert qviz.solve("starter", gamma).error(run.q) < 1e-6


def test_a_fading_step_size_settles_in_a_slippery_world_and_a_constant_one_does_not():
    def error(**step_size):
        run = qviz.Run("four-by-three", gamma=0.9, epsilon=1, epsilon_decay=1, **step_size)
        return qviz.solve("four-by-three", 0.9).error(run.train(4000).q)

    assert error(alpha=1, alpha_power=0.7) < 0.12 < 0.25 < error(alpha=0.5)


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - MISLEADING))
def test_a_worlds_suggested_settings_learn_a_good_policy(name):
    run = qviz.Run(name).train(3000 if "lake" in name or name in ("taxi", "windy-gusts") else 600)
    best = qviz.solve(run.world).start_value
    assert run.greedy_value() >= best - 0.25 * abs(best)
