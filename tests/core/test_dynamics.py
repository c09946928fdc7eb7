from collections import Counter
from itertools import product
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given

import qviz
from qviz.rl.mdp import draw
from qviz.worlds import BUILT_IN
from tests.core.one_move import expected_outcomes
from tests.strategies import any_worlds, richer_worlds, worlds

UP, RIGHT, DOWN, LEFT = range(4)


def outcomes(world, state, action):
    """The chance of each (next state, reward, done)."""
    chances = Counter()
    for chance, *outcome in zip(*(table[state, action] for table in world.mdp[:4]), strict=True):
        chances[tuple(outcome)] += chance
    return +chances


@pytest.mark.parametrize(
    ("name", "gym_id", "gym_actions"),
    [
        ("cliff", "CliffWalking-v1", (0, 1, 2, 3)),
        ("frozen-lake", "FrozenLake-v1", (3, 2, 1, 0)),
        ("frozen-lake-8x8", "FrozenLake8x8-v1", (3, 2, 1, 0)),
    ],
)
def test_every_move_matches_gymnasium(name, gym_id, gym_actions):
    world, table = qviz.load_world(name), gymnasium.make(gym_id).unwrapped.P
    for state in np.flatnonzero(world.standable):
        for action, gym_action in enumerate(gym_actions):
            expected = Counter()
            for chance, *outcome in table[state][gym_action]:
                expected[tuple(outcome)] += chance
            assert outcomes(world, state, action) == pytest.approx(expected)


@given(worlds() | richer_worlds())
def test_every_move_on_a_grid_follows_the_manual(world):
    for state, action in product(np.flatnonzero(world.standable), range(len(world.actions))):
        expected = expected_outcomes(world.grid, state, action)
        assert outcomes(world, state, action) == pytest.approx(expected)


@given(any_worlds)
def test_chances_add_up_to_one_and_lead_where_the_agent_can_stand(world):
    mdp = world.mdp
    np.testing.assert_allclose(mdp.probability.sum(axis=2), world.offered)
    assert mdp.start.sum() == pytest.approx(1)
    assert world.standable[mdp.next_state[(mdp.probability > 0) & ~mdp.done]].all()


def test_rows_and_columns_are_not_swapped():
    world = qviz.parse_world("SFF\nFFG")
    assert outcomes(world, 0, DOWN) == {(3, 0, False): 1}
    assert qviz.solve(world, gamma=0.9).start_value == pytest.approx(0.81)


def test_the_cliff_sends_the_agent_back_within_the_same_episode():
    run = qviz.Run("cliff")
    step = run.step("right")
    assert (step.reward, step.next_state, step.done, run.finished_episodes) == (-100, 36, False, 0)


def test_the_wind_is_that_of_the_column_left_and_is_clipped():
    world = qviz.load_world("windy")
    assert outcomes(world, 32, RIGHT) == {(33, -1, False): 1}
    assert outcomes(world, 36, RIGHT) == {(17, -1, False): 1}
    assert outcomes(world, 16, RIGHT) == {(7, -1, False): 1}


def test_only_the_landing_cell_counts():
    world = qviz.parse_world('map = ["#.", "##", "SS"]\nwind = [1, 1]')
    assert outcomes(world, 5, UP) == {(1, 0, False): 1}  # Blown over a wall.
    assert outcomes(world, 4, UP) == {(4, 0, False): 1}  # Blown onto one.


def test_an_exit_pays_on_leaving_whatever_the_action():
    world = qviz.load_world("exits")
    assert outcomes(world, 2, RIGHT)[3, 0, False] == pytest.approx(0.8)
    assert [outcomes(world, 3, action) for action in range(4)] == [{(3, 1, True): 1}, {}, {}, {}]


def test_a_reward_tile_pays_in_place_of_the_noisy_step():
    world = qviz.parse_world(
        'map = ".SR"\nstep_reward = -1\nstep_noise = 11\n[tiles]\nR = { reward = 3 }'
    )
    assert outcomes(world, 1, LEFT) == {(0, 10, False): 0.5, (0, -12, False): 0.5}
    assert outcomes(world, 1, RIGHT) == {(2, 3, False): 1}


def test_each_of_several_starts_is_as_likely():
    world = qviz.parse_world("SCS")
    assert world.mdp.start.tolist() == [0.5, 0, 0.5]
    assert outcomes(world, 0, RIGHT) == {(0, -100, False): 0.5, (2, -100, False): 0.5}


def test_outcomes_are_drawn_with_their_chances():
    rng, chances = np.random.default_rng(0), np.array([0.1, 0, 0.6, 0.3, 0])
    drawn = np.bincount([draw(chances, rng) for _ in range(10_000)], minlength=5) / 10_000
    np.testing.assert_allclose(drawn, chances, atol=0.015)
    assert drawn[1] == drawn[4] == 0


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_world_is_described_and_suggests_settings(name):
    world = qviz.load_world(name)
    assert world.description
    assert {"alpha", "gamma", "epsilon", "epsilon_decay"} <= world.suggested.keys()


def test_every_built_in_file_is_in_a_group():
    folder = Path(qviz.worlds.__file__).with_name("builtin")
    assert {file.stem for file in folder.glob("*.toml")} == set(BUILT_IN)
