import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import FlattenObservation, StickyAction, TransformAction, TransformReward
from hypothesis import given, settings

import qviz
from qviz.worlds import BUILT_IN, MapWorld
from qviz.worlds.catalogue import GROUPS
from qviz.worlds.real_steps import disagreement
from tests.strategies import any_worlds


class Coin(gymnasium.Env):
    """Two actions, a table with no row for its last state, and no stated starts."""

    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(2)

    def __init__(self, next_state=1):
        self.P = {0: {0: [(1.0, 0, 0.0, False)], 1: [(1.0, next_state, 2.0, True)]}}

    def reset(self, *, seed=None, options=None):
        return 0, {}


gymnasium.register("tests/Coin-v0", Coin)
gymnasium.register("tests/FaultyCoin-v0", Coin, kwargs={"next_state": 7})


def mean_return(env, q, episodes):
    total = 0
    for seed in range(episodes):
        (state, _), over = env.reset(seed=seed), False
        while not over:
            state, reward, ended, truncated, _ = env.step(int(q[state].argmax()))
            total, over = total + reward, ended or truncated
    return total / episodes


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [  # Gymnasium's tables as solved by pymdptoolbox.
        ("FrozenLake-v1", 0.99, 0.5420),
        ("FrozenLake8x8-v1", 0.99, 0.4146),
        ("CliffWalking-v1", 0.9, -7.4581),  # Not −10: its goal leads on, but is flagged as done.
        ("Taxi-v4", 0.95, 1.7299),
    ],
)
def test_an_environments_start_value_is_the_published_one(name, gamma, value):
    assert qviz.solve(f"gym:{name}", gamma).start_value == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "episodes", "least"),
    [("Taxi-v4", 10_000, 7), ("FrozenLake-v1", 5000, 0.6), ("CliffWalking-v1", 2000, -13)],
)
def test_a_learned_table_drives_the_real_environment(name, episodes, least):
    run = qviz.Run(f"gym:{name}", alpha=0.1, gamma=0.99, epsilon=1, epsilon_decay=0.9995)
    env = gymnasium.make(name, max_episode_steps=200)
    assert mean_return(env, run.train(episodes).q, 200) >= least


@pytest.mark.parametrize("name", GROUPS["Gymnasium"])
def test_every_listed_environment_can_be_compared(name):
    rows = qviz.compare(name, ["sarsa", "q-lambda"], seeds=2, episodes=3, exact=True)
    assert len(rows.dropna()) == 12


def test_an_environment_keeps_its_own_action_order_and_time_limit():
    run = qviz.Run("gym:FrozenLake-v1")
    assert (run.step("left").action, run.settings.max_steps) == (0, 100)
    assert list(run.q_table()) == ["state", "left", "down", "right", "up"]


def tables_agree(world, env):
    for state, row in env.unwrapped.P.items():
        for action, outcomes in row.items():
            ours = zip(*(table[state, action] for table in world.mdp[:4]), strict=True)
            np.testing.assert_allclose([o for o in ours if o[0]], [o for o in outcomes if o[0]])
    np.testing.assert_allclose(world.mdp.start, env.unwrapped.initial_state_distrib)


@pytest.mark.parametrize("name", GROUPS["Gymnasium"])
def test_a_listed_world_has_gymnasiums_own_table_and_time_limit(name):
    env = gymnasium.make(name.removeprefix("gym:"))
    tables_agree(world := qviz.load_world(name), env)
    assert world.suggested.get("max_steps") == env.spec.max_episode_steps


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {"is_slippery": False}),
        (
            "FrozenLake-v1",
            {"desc": ["SFH", "FSG"], "success_rate": 0.7, "reward_schedule": (5, -2, -1)},
        ),
        ("CliffWalking-v1", {"is_slippery": True}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_an_environment_made_with_options_has_a_map_and_a_link(name, options):
    env = gymnasium.make(name, **options)
    state, _ = env.reset(seed=1)
    run = qviz.Run(env).train(3)
    tables_agree(run.world, env)
    assert isinstance(run.world, MapWorld)
    assert (qviz.open_run(qviz.link_to(run)).q == run.q).all()
    assert env.unwrapped.s == state


def test_a_lake_whose_table_has_been_altered_is_taken_as_it_is():
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    env.unwrapped.P[0][0] = [(1.0, 15, 7.0, True)]
    assert qviz.solve(env).start_value == 7


class FromOne(gymnasium.Env):
    """It is numbered from 1, lists only legal moves, and cannot be made without an argument."""

    observation_space = gymnasium.spaces.Discrete(3, start=1)
    action_space = gymnasium.spaces.Discrete(2, start=1)

    def __init__(self, prize):
        self.P = {1: {2: [(1.0, 2, -1, False)]}, 2: {1: [(1.0, 3, prize, True)], 2: []}}

    def reset(self, *, seed=None, options=None):
        self.s = 1
        return 1, {}

    def step(self, action):
        ((_, self.s, reward, done),) = self.P[self.s][action]
        return self.s, reward, done, False, {}


def test_a_table_of_legal_moves_numbered_from_one_works():
    assert qviz.solve(FromOne(-3), 1).q[:2].tolist() == [[-np.inf, -4], [-3, -np.inf]]
    assert qviz.Run(FromOne(-3)).q_table()["name"].tolist() == ["1", "2", "3"]
    with pytest.raises(qviz.InputError, match="action 2 in state 1 paid -2 and led to state 2"):
        qviz.solve(TransformReward(FromOne(-3), lambda reward: 2 * reward))


def test_an_environment_that_needs_arguments_says_how_to_give_them():
    gymnasium.register("tests/FromOne-v0", FromOne)
    with pytest.raises(qviz.InputError, match=r"no arguments.*'prize'.*give qviz the environment"):
        qviz.solve("gym:tests/FromOne-v0")


def test_anyones_environment_with_a_table_works_and_a_faulty_one_is_refused():
    assert qviz.solve("gym:tests/Coin-v0", 0.5).q.tolist() == [[1, 2], [0, 0]]
    with pytest.raises(qviz.InputError, match="next states from 0 to 1"):
        qviz.Run("gym:tests/FaultyCoin-v0")


def registered(make):
    name = f"tests/Made{len(gymnasium.registry)}-v0"
    gymnasium.register(name, lambda: make(), disable_env_checker=True)
    return f"gym:{name}"


def lake(**options):
    return gymnasium.make("FrozenLake8x8-v1", **options)


class StartsElsewhere(gymnasium.Wrapper):
    def reset(self, **options):
        _, info = super().reset(**options)
        self.unwrapped.s = 9
        return 9, info


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TransformReward(lake(), lambda r: r - 0.01), "paid -0.01 and led to state"),
        (lambda: TransformReward(lake(), lambda r: 10 * r), "paid 10 and ended the episode"),
        (lambda: gymnasium.make("Taxi-v4", fickle_passenger=True), "does not allow"),
        (lambda: TransformAction(lake(), lambda a: 3 - a, None), "does not allow"),
        (lambda: StickyAction(lake(is_slippery=False), 0.1), "does not allow"),
        (lambda: StartsElsewhere(lake()), "began in state 9"),
    ],
)
def test_an_environment_that_does_not_follow_its_table_is_refused(make, message):
    with pytest.raises(qviz.InputError, match=f"does not follow its transition table.*{message}"):
        qviz.solve(registered(make))


def test_an_environment_with_the_tables_outcomes_but_other_chances_is_refused():
    real = gymnasium.make("FrozenLake-v1", success_rate=0.8)
    fault = disagreement(real, qviz.load_world("gym:FrozenLake-v1").mdp, np.ones((16, 4), bool))
    assert "tries, and the table gives that a chance of" in fault


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("Taxi-v4", is_rainy=True),
        lambda: FlattenObservation(lake()),
        lambda: TransformReward(lake(reward_schedule=(1, -1, -0.1)), np.float32),
        lambda: qviz.to_gymnasium("noisy", max_steps=5),
        lambda: qviz.to_gymnasium("exits"),
    ],
)
def test_an_environment_that_follows_its_table_is_accepted_however_it_is_wrapped(make):
    assert np.isfinite(qviz.solve(registered(make), 0.9).start_value)


def assert_passes_the_checker(world):
    env = qviz.to_gymnasium(world)
    with warnings.catch_warnings(action="error"):
        check_env(env)
    assert env.observation_space.n == len(qviz.load_world(world).standable)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_world_passes_gymnasiums_checker(name):
    assert_passes_the_checker(name)


@settings(max_examples=20)
@given(any_worlds)
def test_any_world_passes_gymnasiums_checker(world):
    assert_passes_the_checker(world)


def test_the_best_policy_earns_the_exact_value_in_the_environment():
    solution = qviz.solve("four-by-three", gamma=1)
    earned = mean_return(qviz.to_gymnasium("four-by-three"), solution.q, 2000)
    assert earned == pytest.approx(solution.start_value, abs=0.02)


def test_the_time_limit_truncates_and_does_not_terminate():
    env = qviz.to_gymnasium("cliff", max_steps=2)
    env.reset()
    assert [env.step(np.int64(3))[1:4] for _ in range(2)] == [(-1, False, False), (-1, False, True)]
