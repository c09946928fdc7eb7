import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError, Run
from qviz.algorithms import ALGORITHMS
from qviz.run import Change, checkpoints
from tests.kinds import CONTROLLERS, step
from tests.strategies import changeable_settings, everything, worlds

algorithms = st.sampled_from(sorted(ALGORITHMS))
commands = st.one_of(
    st.tuples(st.just("seek"), st.integers(0, 700)),
    st.tuples(st.just("train"), st.integers(0, 3)),
    st.tuples(st.just("step"), st.none() | st.integers(0, 3)),
    st.tuples(st.just("set"), changeable_settings),
)


@given(worlds(), algorithms, st.lists(commands, max_size=12))
def test_however_a_run_was_handled_its_recipe_gives_the_same_numbers(world, algorithm, script):
    run = Run(world, algorithm, max_steps=30)
    for name, argument in script:
        do = {"set": lambda s: run.set(**s), "step": lambda a: step(run, a)}.get(name)
        (do or getattr(run, name))(argument)

    in_bulk, one_by_one = Run.from_recipe(run.recipe).seek(run.steps), Run.from_recipe(run.recipe)
    for _ in range(run.steps):
        one_by_one.step()
    assert everything(run) == everything(in_bulk) == everything(one_by_one)


def test_a_seed_gives_the_numbers_that_it_always_has():
    run = Run("four-by-three", alpha=0.1, epsilon=0.5, epsilon_decay=0.998, seed=3).train(50)
    # Links and saved runs rest on this. If it fails, the order of random draws has changed.
    assert (run.steps, run.q[8].tolist()) == (
        685,
        [-0.06721754001259038, 0.0350359734787577, -0.07075474157782222, -0.06598405112140612],
    )


def test_different_seeds_differ():
    assert Run(seed=1).train(5).q.tolist() != Run(seed=2).train(5).q.tolist()


def test_a_change_keeps_what_was_learned_and_never_rewrites_the_past():
    run, untouched = Run().seek(300), Run()
    learned = run.q
    assert (run.set(alpha=0.1).q == learned).all()
    assert run.step().alpha == 0.1
    assert everything(run.seek(299)) == everything(untouched.seek(299))


def test_seeking_keeps_the_future_and_the_settings_follow():
    run = Run().seek(100).set(alpha=0.1).seek(900)
    before = everything(run)
    assert run.seek(50).settings.alpha == 0.5
    assert everything(run.seek(900)) == before


def test_a_change_or_a_move_by_hand_drops_what_came_after():
    run = Run().seek(100).set(alpha=0.1).seek(50).set(gamma=0.5)
    assert run.recipe.changes == (Change(50, {"gamma": 0.5}),)
    run.seek(20).step("left")
    assert run.recipe.changes == (Change(20, action=3),)


def test_setting_epsilon_makes_it_the_epsilon_now():
    run = Run(epsilon=0.3, epsilon_decay=0.5).train(2)
    assert (run.epsilon, run.settings.epsilon) == (0.075, 0.3)
    assert run.set(epsilon=0.3).epsilon == 0.3


def test_train_finishes_that_many_more_episodes():
    run = Run().seek(3).train(2).train(3)
    assert run.episodes["episode"].tolist() == [1, 2, 3, 4, 5]
    assert run.episodes["steps"].sum() == run.steps


def test_a_return_is_the_undiscounted_sum_of_rewards():
    run = Run("cliff", gamma=0.5)
    for action in ["right", "up", *["right"] * 11, "down"]:
        run.step(action)
    assert run.episodes[["steps", "return"]].to_numpy().tolist() == [[14, -113]]


def test_changing_the_table_that_was_handed_out_leaves_the_run_alone():
    run = Run()
    run.q[:] = 7
    assert not run.q.any()


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_the_history_of_a_cell_is_the_latest_steps_that_updated_each_move(algorithm):
    run, steps, expected = Run(algorithm=algorithm), [], [[], [], [], []]
    for _ in range(700):
        before = run.q[10]
        steps.append(run.step())
        for action, (old, new) in enumerate(zip(before, run.q[10], strict=True)):
            taken = (run.last.state, run.last.action) == (10, action)
            if old != new or (taken and algorithm not in ("monte-carlo", "n-step-sarsa")):
                expected[action].append((run.steps, old, new))
    for found, revisions in zip(run.revisions(10, most=5), expected, strict=True):
        np.testing.assert_allclose(found, revisions[-5:], rtol=1e-12)
    assert repr(run.recent(60)) == repr(steps[-60:])


def test_a_longer_run_keeps_no_more_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_KEPT", 8)
    run = Run("cliff", epsilon=1, alpha=0)  # It seldom finishes, so there are few episode rows.
    early = everything(run.seek(1000))
    size = len(pickle.dumps(run.seek(2000)))
    assert len(pickle.dumps(run.seek(60_000))) < size * 1.2
    assert everything(run.seek(1000)) == early


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Run(alpha=1.5), "alpha must be a number from 0 to 1, not 1.5"),
        (lambda: Run(gamma=float("nan")), "gamma must be a number from 0 to 1, not nan"),
        (lambda: Run(epsilon="0.1"), "epsilon must be a number"),
        (lambda: Run(initial_q=float("inf")), "initial_q must be a finite number"),
        (lambda: Run(max_steps=0.5), "max_steps must be a whole number from 1"),
        (lambda: Run(alhpa=0.1), "Did you mean alpha"),
        (lambda: Run(algorithm="qlearning"), "Did you mean q-learning"),
        (lambda: Run().step("north"), "up, right, down, left"),
        (lambda: Run().step(4), "action must be a whole number from 0 to 3"),
        (lambda: Run().seek(-1), "step must be a whole number"),
        (lambda: Run().set(seed=1), "starts a new run"),
        (lambda: Run(learning_rate=0.7), "Use alpha"),
        (lambda: Run(algorithm="sarsa").set(learning_rate=0.001), "Use alpha"),
    ],
)
def test_bad_input_names_the_setting_and_its_range(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_a_refused_change_loses_nothing():
    run = Run().seek(100).set(alpha=0.1).seek(50)
    recipe = run.recipe
    with pytest.raises(InputError):
        run.set(gamma=0.5, alpha=9)
    assert (run.recipe, run.settings.gamma) == (recipe, 0.9)


def test_importing_qviz_loads_neither_streamlit_nor_numba():
    check = "import qviz, sys; print({'streamlit', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize("algorithm", ["q-learning", "dqn"])
def test_another_runs_whole_settings_are_accepted_though_some_go_unused(algorithm):
    settings = Run(alpha=0.1).settings
    assert Run(algorithm=algorithm, **settings._asdict()).settings == settings
