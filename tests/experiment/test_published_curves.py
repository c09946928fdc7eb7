"""Against Shangtong Zhang's reproductions of Sutton and Barto: means, and their standard errors."""

import numpy as np
import pytest

import qviz
from qviz.experiment import plan, run_experiment


def assert_agrees(per_seed, mean, error):
    assert abs(per_seed.mean() - mean) < 3 * np.hypot(error, per_seed.sem())


def per_seed(rows, column, first, last):
    return rows[rows["episode"].between(first, last)].groupby("seed")[column].mean()


@pytest.mark.parametrize(
    ("algorithm", "early", "late"),
    [
        ("q-learning", (-80.9, 0.7), (-50.2, 0.8)),
        ("sarsa", (-71.1, 0.6), (-26.2, 0.6)),
        ("expected-sarsa", (-57.4, 0.3), (-20.4, 0.2)),
    ],
)
def test_returns_on_the_cliff(algorithm, early, late):
    rows = qviz.compare("cliff", [algorithm], seeds=200, episodes=500)
    assert_agrees(per_seed(rows, "return", 1, 100), *early)
    assert_agrees(per_seed(rows, "return", 401, 500), *late)


def test_sarsas_steps_to_finish_170_windy_episodes():
    rows = qviz.compare("windy", ["sarsa"], seeds=200, episodes=170)
    assert_agrees(rows.groupby("seed")["steps"].sum(), 8239, 24)


@pytest.mark.parametrize(("planning", "steps"), [(0, (244, 11)), (5, (26, 0.8)), (50, (17.2, 0.4))])
def test_dyna_qs_steps_in_the_maze(planning, steps):
    rows = qviz.compare("maze", ["dyna-q"], seeds=200, episodes=10, planning_steps=planning)
    assert_agrees(per_seed(rows, "steps", 3, 10), *steps)


def test_how_often_each_goes_left_in_the_maximisation_bias_example():
    experiment = plan("max-bias", ["q-learning", "double-q"], seeds=1500, episodes=300)
    shares = [(93, 12), (31, 6.5)]  # From an independent loop, over 4,000 runs.
    for trials, expected in zip(run_experiment(experiment).trials, shares, strict=True):
        left = trials.measured("first_move")[1]
        assert ((left == 100) == (trials.episodes["steps"] == 2)).all()
        assert (left[:, 10:30].mean(), left[:, 280:].mean()) == pytest.approx(expected, abs=2)


def test_dyna_qs_goals_long_after_the_shortcut_opens():
    (trials,) = run_experiment(plan("shortcut-maze", "dyna-q", seeds=16, episodes=450)).trials
    ends = trials.episodes["steps"].cumsum(axis=1)
    assert np.median(((ends > 5000) & (ends <= 6000)).sum(axis=1)) == pytest.approx(56.1, abs=2.5)


def test_td_0s_error_on_the_random_walk():
    experiment = plan("random-walk", "td-0", seeds=1000, episodes=100, alpha=0.05, initial_q=0.5)
    (trials,) = run_experiment(experiment, (100,), tables=1000).trials
    errors = np.sqrt(((trials.values[:, 1:6] - np.arange(1, 6) / 6) ** 2).mean(axis=1))
    assert trials.exact["rms_error"][:, 0] == pytest.approx(errors)
    assert errors.mean() == pytest.approx(0.0352, abs=3 * np.hypot(0.0005, 0.0005))
