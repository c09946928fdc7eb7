import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.experiment import plan, run_experiment
from qviz.experiment.plan import read_sweep, write_sweep
from qviz.experiment.statistics import default_measure, mean_and_margin
from qviz.figures.comparison.table import with_margin
from qviz.figures.comparison.words import unreached_change
from qviz.lab.recipes import bookmark_of
from qviz.saved import address_of


def test_each_seed_of_each_algorithm_is_exactly_that_single_run():
    rows = qviz.compare("exits", ALGORITHMS, seeds=3, episodes=20, seed=7, alpha=0.3)
    runs = [
        qviz.Run("exits", a, seed=s, alpha=0.3).train(20) for a in ALGORITHMS for s in (7, 8, 9)
    ]
    pd.testing.assert_frame_equal(rows, pd.concat([r.episodes for r in runs], ignore_index=True))


def test_the_number_of_cores_changes_nothing():
    experiment = plan("noisy", ["double-q"], 40, 30)
    one, many = (run_experiment(experiment, experiment.samples, cores=n) for n in (1, 5))
    pd.testing.assert_frame_equal(one.table(exact=True), many.table(exact=True))


def test_a_list_is_swept_but_only_for_the_algorithms_that_use_it():
    rows = qviz.compare(
        "maze", ["sarsa", "dyna-q"], 1, 1, alpha=np.array([0.1, 0.2]), planning_steps=(0, 5)
    )
    assert rows[["algorithm", "alpha", "planning_steps"]].fillna(-1).to_numpy().tolist() == [
        *(["sarsa", alpha, -1] for alpha in (0.1, 0.2)),
        *(["dyna-q", alpha, n] for alpha in (0.1, 0.2) for n in (0, 5)),
    ]


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_the_exact_measures_are_those_of_the_run_at_that_episode(gamma):
    rows = qviz.compare("cliff", "sarsa", seeds=9, episodes=200, exact=True, gamma=gamma)
    measured = rows.dropna().set_index(["seed", "episode"])
    assert len(measured) == 9 * 41
    solution = qviz.solve("cliff", gamma)
    for seed, episode in [(0, 1), (4, 55), (8, 200)]:
        run = qviz.Run("cliff", "sarsa", seed=seed, gamma=gamma).train(episode)
        expected = {
            "greedy_value": run.greedy_value(),
            "start_value": run.q[36].max(),
            "error": solution.error(run.q),
            "optimal_arrows": solution.optimal_arrows(run.q),
        }
        assert measured.loc[seed, episode][list(expected)].to_dict() == pytest.approx(expected)


def test_where_values_are_unbounded_the_measures_that_need_them_are_blank():
    world = qviz.parse_world('map = "S#G"\nstep_reward = -1')
    (row,) = qviz.compare(world, seeds=1, episodes=1, exact=True, gamma=1).itertuples()
    assert (row.greedy_value, np.isnan(row.error)) == (-1000, True)


def test_a_band_is_students_95_percent_interval():
    values = np.random.default_rng(0).normal(size=(8, 1))
    mean, margin = mean_and_margin(values)
    low, high = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (mean - margin, mean + margin) == (pytest.approx(low), pytest.approx(high))


def test_the_mean_and_margin_of_huge_values_are_those_of_small_ones_scaled_up():
    small = np.array([1.0, 1.1, 0.9, 1.7])
    assert np.divide(mean_and_margin(small * 1e308), 1e308) == pytest.approx(mean_and_margin(small))
    assert with_margin(np.array([1.7e308, -1.7e308])) == "0 ± inf"


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("initial_q", "0,1,5", [0, 1, 5]),
        ("initial_q", "−1, 0;5 ", [-1, 0, 5]),
        ("alpha", "0,0.5, 1", [0, 0.5, 1]),
        ("planning_steps", "0,5, 50", [0, 5, 50]),
        ("max_steps", "100,1,500", [100, 1, 500]),
    ],
)
def test_a_sweep_with_one_reading_is_read(name, text, values):
    assert read_sweep(name, text) == values


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("max_steps", "100, 1,500", "Write 1500 or 1, 500"),
        ("max_steps", "500,1,000", "comma inside a number"),
        ("max_steps", "500, 1.000", "could be 1000 or 1"),
        ("initial_q", "1,5; 2,5", "Write 1.5 or 1.0,5"),
        ("alpha", "0,01,0,1", "comma inside a number"),
        ("alpha", "0.5, 0,1", "Write 0.1 or 0.0,1"),
    ],
)
def test_a_sweep_whose_commas_may_be_inside_a_number_is_refused(name, text, message):
    with pytest.raises(qviz.InputError, match=message):
        read_sweep(name, text)


@given(
    st.tuples(st.just("planning_steps"), st.lists(st.integers(0, 1000)))
    | st.tuples(st.just("initial_q"), st.lists(st.floats(-1e300, 1e300) | st.integers(0, 999))),
    st.sampled_from([",", ", "]),
)
def test_any_sweep_that_is_written_reads_back(sweep, between):
    name, values = sweep
    assert read_sweep(name, write_sweep(name, values, between)) == values


def test_the_watcher_hears_of_every_episode_and_can_stop_the_work():
    heard = []
    run_experiment(plan("starter", "sarsa", 20, 30), watch=heard.append)
    assert sum(heard) == 600

    def stop_soon(episodes):
        heard.append(episodes)
        if sum(heard) > 1000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_experiment(plan("starter", "sarsa", 5000, 500), watch=stop_soon)
    assert sum(heard) < 5000 * 500 / 2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"algorithms": []}, "at least one algorithm"),
        ({"algorithms": ["sarsah"]}, "Did you mean sarsa"),
        ({"alpha": [0.1, 2]}, "alpha must be a number from 0 to 1, not 2"),
        ({"alpha": []}, "has no values"),
        ({"seed": [1, 2]}, "cannot be swept"),
        ({"planning_steps": [0, 5]}, "None of these algorithms uses planning_steps"),
        ({"seeds": 0}, "seeds must be a whole number from 1"),
        ({"seeds": 1000, "episodes": 10**9}, "an experiment can hold 100,000,000"),
    ],
)
def test_a_bad_experiment_is_refused_with_the_cause(given, message):
    with pytest.raises(qviz.InputError, match=message):
        qviz.compare("cliff", **given)


@pytest.mark.parametrize(("world", "measure"), [("maze", "steps"), ("cliff", "return")])
def test_an_experiment_opens_on_a_measure_that_is_not_a_flat_line(world, measure):
    assert default_measure(run_experiment(plan(world, "sarsa", 2, 3), ())) == measure


def test_two_contenders_open_in_the_lab_as_the_runs_that_were_scored():
    results = run_experiment(plan("cliff", ["q-learning", "sarsa"], 3, 20, alpha=[0.2, 0.9]))
    chosen = [results.trials[0], results.trials[-1]]
    bookmark, is_whole = bookmark_of(results.experiment, chosen, 2)
    assert is_whole
    for run, trials in zip(qviz.open_runs(address_of(bookmark)), chosen, strict=True):
        assert run.episodes["return"].tolist() == trials.measured("return")[1][2].tolist()


@pytest.mark.parametrize("world", ["blocking-maze", "teleports"])
def test_total_reward_against_steps_is_that_of_the_same_runs_stepped_there(world):
    results = run_experiment(plan(world, ["q-learning", "sarsa"], seeds=2, episodes=30))
    assert default_measure(results) == "total_reward"
    (steps, totals), (same_steps, _) = (t.measured("total_reward") for t in results.trials)
    assert (steps == same_steps).all()
    run = qviz.Run(world, seed=1)
    for step, total in list(zip(steps, totals[1], strict=True))[::10]:
        assert run.seek(step).updates()["reward"].sum() == total


def test_exact_measures_are_against_the_world_of_the_moment_and_of_the_sweep():
    given = {"algorithms": "dyna-q", "seeds": 2, "episodes": 40, "exact": True}
    rows = qviz.compare("blocking-maze", slip=[0, 0.2], **given)
    for row in rows.iloc[::13].itertuples():
        run = qviz.Run("blocking-maze", "dyna-q", seed=row.seed, slip=row.slip).train(row.episode)
        assert row.error == pytest.approx(qviz.solve(run.world).error(run.q))


def test_a_change_that_the_runs_do_not_reach_is_pointed_out():
    few, many = (run_experiment(plan("shortcut-maze", "dyna-q", 2, n)) for n in (3, 300))
    assert "changes at step 3,000" in unreached_change(few)[0]
    assert unreached_change(many) == []
