"""What each lesson says will happen, over many seeds; and that its challenge can go both ways."""

import re
from dataclasses import replace

import numpy as np
import pytest

import qviz
from qviz import Run
from qviz.figures.colours import value_scale
from qviz.figures.numbers import brief
from qviz.lessons.board import preset_for
from qviz.lessons.lesson import Challenge
from qviz.lessons.library import read_library
from qviz.saved.link import read_query
from tests.lab.viewer import Viewer

LESSONS = read_library().lessons
SEEDS = range(20)


def begin(key, algorithm=None, **settings):
    recipe = LESSONS[key].recipe
    algorithm = algorithm or {"convergence": "q-learning"}.get(key)
    first = recipe.settings._replace(**settings)
    return Run.from_recipe(replace(recipe, algorithm=algorithm or recipe.algorithm, settings=first))


def second(key, **settings):
    recipe = LESSONS[key].versus
    return Run.from_recipe(replace(recipe, settings=recipe.settings._replace(**settings)))


def steer(run, actions):
    for action in actions:
        run.step(action)
    return run


def error(run):
    return qviz.solve(run.world, run.settings.gamma).error(run.q)


def path(run):
    """The cells that the arrows lead through from the start, for a few moves."""
    cells = [run.world.grid.starts[0]]
    while len(cells) < 20 and run.world.standable[cells[-1]]:
        cells.append(int(run.world.mdp.next_state[cells[-1], run.q[cells[-1]].argmax(), 0]))
    return cells


TRIP = ["up", "right", "right"]
# For each challenge, a way that the lesson suggests, and one that falls just short.
ATTEMPTS = {
    "table": (lambda run: steer(run, TRIP * 3), lambda run: steer(run, TRIP * 2)),
    "gamma": (lambda r: r.set(gamma=0.8).train(1000), lambda r: r.set(gamma=0.81).train(1000)),
    "alpha": (lambda r: r.train(1000).set(alpha=0.01).train(5000), lambda r: r.train(6000)),
    "explore": (
        lambda r: r.train(100).set(epsilon=1).train(100).set(epsilon_decay=0.998).train(2000),
        lambda r: r.set(epsilon=1).train(2000),
    ),
    "convergence": (
        lambda r: r.set(alpha_power=0.7, epsilon=1).train(20_000),
        lambda r: r.set(alpha_power=0.7).train(20_000),
    ),
}


def test_there_are_thirteen_lessons_and_every_challenge_is_tried_here():
    assert (len(LESSONS), read_library().problems) == (13, [])
    assert set(ATTEMPTS) == {
        k for k, one in LESSONS.items() if isinstance(one.questions[0], Challenge)
    }


@pytest.mark.parametrize("key", ATTEMPTS)
def test_a_challenge_can_be_passed_and_failed(key):
    def passes(attempt):
        runs = (attempt(begin(key, seed=seed)) for seed in SEEDS)
        return [is_passed(key, run) for run in runs]

    good, bad = map(passes, ATTEMPTS[key])
    assert good[0]  # The seed that students get.
    assert sum(good) >= 16
    assert not any(bad)
    assert not any(passes(lambda run: run))


def is_passed(key, run):
    return all(need.is_met(run) for need in LESSONS[key].questions[0].needs)


@pytest.mark.parametrize(
    ("key", "trained", "slid"),
    [
        ("gamma", lambda run: run.set(gamma=0.79).train(1000), {"gamma": 0.8}),
        ("explore", lambda run: run.set(epsilon=1).train(1000), {"epsilon": 0}),
    ],
)
def test_a_slider_counts_only_once_a_step_has_been_taken_with_it(key, trained, slid):
    run = trained(begin(key)).set(**slid)
    assert not is_passed(key, run)
    assert is_passed(key, run.seek(run.steps + 1))


def test_a_fade_that_comes_after_the_learning_does_not_count():
    run = begin("convergence", alpha=0.01, epsilon=1).train(5000).set(alpha_power=0.7).train(1)
    assert error(run) <= 0.1
    assert not is_passed("convergence", run)


@pytest.mark.parametrize("fade", [power / 100 for power in range(55, 101, 5)])
def test_every_fade_that_the_lesson_allows_meets_its_challenge_within_the_step_limit(fade):
    assert "alpha" not in LESSONS["convergence"].controls
    for seed in range(3):
        run = begin("convergence", alpha_power=fade, epsilon=1, seed=seed)
        while not is_passed("convergence", run.train(1000)):
            assert run.steps < run.algorithm.step_limit / 2


def test_the_first_lesson_shows_nothing_that_it_has_not_taught():
    preset = preset_for(LESSONS["table"], may_try=True)
    show = list(read_query(preset["link"]).options.show)
    viewer = Viewer({"show": show, "with_exact": preset["withExact"], "cell": 3})
    viewer.ask("open", link=preset["link"]).ask("steer", action=0)
    assert show == ["world", "values"]
    del viewer.scene["question"]  # It is for Predict, which this lesson does not offer.
    on_screen = [viewer.scene, *(viewer.channels[n] for n in ("inspector/columns", "story/path"))]
    assert not re.search(r"α|γ|Q\*", str(on_screen))


def test_one_trip_changes_one_value():
    assert np.count_nonzero(steer(begin("table"), TRIP).q) == 1


def test_each_trip_closes_half_the_gap():
    run = begin("update")
    assert [steer(run, ["right"] * 2).q[1, 1] for _ in range(3)] == [0.5, 0.75, 0.875]


def test_one_episode_teaches_q_learning_one_cell_and_monte_carlo_all_five():
    for algorithm, cells in (("q-learning", 1), ("monte-carlo", 5)):
        runs = (begin("bootstrapping", algorithm, seed=seed).train(1) for seed in SEEDS)
        assert {np.count_nonzero(run.q.max(axis=1)) for run in runs} == {cells}


def test_the_spread_can_be_seen_with_the_seed_that_students_get():
    def cells_seen(run):
        scale = value_scale(run.world, qviz.solve(run.world))
        return sum(scale.shade(best) > 0 and brief(best) != ".00" for best in run.q.max(axis=1))

    run = begin("bootstrapping")
    assert [cells_seen(run.train(1)) for _ in range(5)] == [1, 2, 3, 4, 5]
    assert cells_seen(second("bootstrapping").train(1)) == 5


def test_a_hasty_agent_goes_left_and_a_patient_one_right():
    for seed in SEEDS:
        run = begin("gamma", seed=seed).train(100)
        assert path(run)[-1] == 0
        assert path(run.set(gamma=0.9).train(100))[-1] == 9
    assert (
        qviz.solve("two-prizes", 0.8).q[2, 3] == 0.8 > 3 * 0.8**6 == pytest.approx(0.786, abs=5e-4)
    )


def test_a_small_alpha_ends_nearer_the_truth():
    for seed in SEEDS:
        small, large = (error(each("alpha", seed=seed).train(5000)) for each in (second, begin))
        assert small < large


def test_without_exploring_the_first_prize_is_kept_for_good():
    runs = [begin("explore", seed=seed).train(2000) for seed in SEEDS]
    stuck = [set(run.episode_column("return")) == {1} for run in runs]
    assert stuck[0]
    assert all(
        s or run.episode_column("return")[:5].max() == 10
        for s, run in zip(stuck, runs, strict=True)
    )


def test_random_moves_teach_the_edge_and_sarsa_earns_more():
    for seed in SEEDS:
        assert path(begin("off-policy", seed=seed).train(20)) == [36, *range(24, 36), 47]
    assert second("off-policy").recipe == begin("off-policy", "sarsa").recipe
    rows = qviz.compare("cliff", ["q-learning", "sarsa"], episodes=1000)
    late = rows[rows["episode"] > 500].groupby("algorithm")["return"].mean()
    assert late.to_dict() == pytest.approx({"q-learning": -50, "sarsa": -25}, abs=3)


def test_each_sweep_shrinks_the_error_by_gamma_and_without_exploring_it_stays():
    run = begin("convergence", "value-iteration")
    errors = np.array([error(run), *(error(run.train(1)) for _ in range(30))])
    assert (errors[1:] <= 0.9 * errors[:-1] + 1e-12).all()
    assert min(error(begin("convergence", seed=seed).train(10_000)) for seed in SEEDS) > 0.2


def test_the_first_reward_moves_one_cell_of_a_table_and_every_cell_of_a_network():
    for algorithm, cells in (("q-learning", 1), ("dqn", 34)):
        for run in (begin("cost", algorithm, seed=seed).train(1) for seed in SEEDS):
            assert run.q[run.world.standable].any(axis=1).sum() == cells


def test_with_epsilon_at_one_a_right_update_reaches_q_star():
    runs = (begin("build", epsilon=1, seed=seed).train(2000) for seed in SEEDS)
    assert max(map(error, runs)) < 0.005


def test_value_iteration_cannot_pass_the_challenge_that_is_set_for_q_learning():
    run = begin("convergence", "value-iteration", alpha_power=0.7).train(50)
    assert error(run) < 0.1
    assert not is_passed("convergence", run)


def test_one_sweep_changes_only_the_exits_and_the_second_reaches_a_neighbour():
    run = begin("planning")
    changed = [np.flatnonzero(np.nan_to_num(run.train(1).values)).tolist() for _ in range(2)]
    assert changed == [[3, 7], [2, 3, 7]]


@pytest.mark.parametrize("slip", [0, 0.2, 0.6])
def test_both_planners_get_to_the_same_values_and_so_do_samples_with_a_small_alpha(slip):
    best = begin("planning", slip=slip).train(300).values
    by_policy = begin("planning", "policy-iteration", slip=slip).train(300).values
    assert by_policy == pytest.approx(best, nan_ok=True)
    for seed in range(5):
        sampled = begin(
            "planning", "q-learning", slip=slip, alpha=0.003, epsilon_decay=1, seed=seed
        )
        assert sampled.train(20_000).values[8] == pytest.approx(best[8], abs=0.05)


@pytest.mark.parametrize("seed", SEEDS)
def test_n_step_reaches_n_cells_and_traces_reach_all_by_less_and_less(seed):
    for n, cells in ((1, 1), (3, 3), (6, 6), (9, 6)):
        run = steer(begin("further-back", n_steps=n, seed=seed), ["right"] * 6)
        assert np.count_nonzero(run.q) == cells
    values = steer(second("further-back", seed=seed), ["right"] * 6).q[:6, 1]
    assert values[:-1] / values[1:] == pytest.approx([0.9 * 0.8] * 5)


def test_only_with_its_bonus_does_dyna_q_plus_find_the_short_way():
    def found(runs):
        return [run.train(400).episodes["steps"][-30:].min() < 16 for run in runs]

    assert found([begin("change"), second("change"), second("change", bonus=0)]) == [
        False,
        True,
        False,
    ]
    assert sum(found(begin("change", seed=seed) for seed in SEEDS)) <= 1
    assert sum(found(second("change", seed=seed, bonus=0) for seed in SEEDS)) <= 1
    assert all(found(second("change", seed=seed) for seed in SEEDS))


def test_the_bonus_costs_steps_for_ever_where_nothing_changes():
    world = replace(LESSONS["change"].recipe.world, changes=())
    rows = qviz.compare(world, ["dyna-q", "dyna-q-plus"], seeds=10, episodes=600)
    late = rows[rows["episode"] > 300].groupby(["algorithm", "seed"])["steps"].mean()
    assert 30 > late["dyna-q-plus"].mean() > late["dyna-q"].mean() + 0.5
