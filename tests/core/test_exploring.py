"""Softmax, and the schedules of ε."""

from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import Run
from qviz.errors import InputWarning
from qviz.rl.policy import chances, expected_value, explore
from qviz.rl.schedules import decayed
from qviz.settings import choose_settings

ONE_STEP = qviz.parse_world("SG")
FORMULAS = {
    "multiply": lambda first, floor, decay, k: max(floor, first * decay**k),
    "approach": lambda first, floor, decay, k: floor + (first - floor) * decay**k,
    "linear": lambda first, floor, decay, k: first + (floor - first) * min(k / 20, 1),
    "inverse": lambda first, floor, decay, k: max(floor, first / (k + 1)),
}


@given(st.floats(0.3, 1), st.floats(0, 0.3), st.floats(0.5, 1))
@pytest.mark.parametrize("schedule", FORMULAS)
def test_each_schedule_follows_its_formula_and_can_be_seen_ahead(schedule, first, floor, decay):
    run = Run(
        ONE_STEP, epsilon=first, epsilon_min=floor, epsilon_decay=decay, epsilon_episodes=20,
        epsilon_schedule=schedule,
    )  # fmt: skip
    expected = [FORMULAS[schedule](first, floor, decay, k) for k in range(30)]
    assert run.train(30).episodes["epsilon_now"].tolist() == pytest.approx(expected, abs=1e-12)
    ahead = [decayed(expected[5], 5, run.settings, episodes) for episodes in range(25)]
    assert ahead == pytest.approx(expected[5:], abs=1e-12)


def test_the_hugging_face_courses_lake():
    run = Run(
        "gym:FrozenLake-v1", slip=0, alpha=0.7, gamma=0.95, max_steps=99, epsilon=1,
        epsilon_min=0.05, epsilon_schedule="approach", epsilon_decay=exp(-0.0005),
    )  # fmt: skip
    assert run.train(6000).epsilon == pytest.approx(0.0973, abs=5e-5)
    assert run.train(4000).greedy_value() == pytest.approx(0.95**5)


def test_setting_epsilon_starts_its_schedule_again():
    run = Run(ONE_STEP, epsilon=1, epsilon_schedule="linear", epsilon_episodes=10).train(15)
    assert (run.epsilon, run.set(epsilon=0.5).train(5).epsilon) == (0, pytest.approx(0.25))


@pytest.mark.parametrize("schedule", FORMULAS)
def test_no_schedule_raises_epsilon_to_the_floor(schedule):
    assert (
        Run(ONE_STEP, epsilon=0.1, epsilon_min=0.5, epsilon_schedule=schedule).train(3).epsilon
        == 0.1
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"explore": "softmax", "temperature": 1}, [0.6652, 0.2447, 0, 0.0900]),
        ({"explore": "softmax", "temperature": 1e-6}, [1, 0, 0, 0]),
        ({"explore": "softmax", "temperature": 1e9}, [1 / 3, 1 / 3, 0, 1 / 3]),
        ({}, [0.8, 0.1, 0, 0.1]),
    ],
)
def test_the_chances_shown_are_those_drawn_and_those_averaged(settings, expected):
    Q, rng = np.array([[1002, 1001, -np.inf, 1000]]), np.random.default_rng(0)
    settings = choose_settings({}, settings)
    assert chances(Q, 0.3, settings)[0] == pytest.approx(expected, abs=1e-4)
    choices = [explore(Q, None, 0, 0.3, settings, rng) for _ in range(10_000)]
    actions = [action for action, _, _ in choices]
    assert np.bincount(actions, minlength=4) / 10_000 == pytest.approx(expected, abs=0.015)
    if settings.explore:
        assert [c[2] for c in choices] == pytest.approx(np.take(expected, actions), abs=1e-4)
    mean = 1000 + np.dot(expected, [2, 1, 0, 0])
    assert expected_value(Q[0], 0.3, settings) == pytest.approx(mean, abs=2e-4)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"temperature": 2}, "temperature does nothing unless explore is softmax"),
        (
            {"epsilon": 0.2, "explore": "softmax"},
            "epsilon does nothing unless explore is epsilon-g",
        ),
        ({"epsilon_episodes": 50}, "epsilon_schedule is linear"),
    ],
)
def test_a_setting_that_another_switches_off_is_warned_of(settings, words):
    with pytest.warns(InputWarning, match=words):
        Run(**settings)
    with pytest.warns(InputWarning, match=words):
        qviz.compare(seeds=1, episodes=1, **settings)
