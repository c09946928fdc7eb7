import numpy as np
import pandas as pd
import pytest
from scipy import stats

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.experiment import plan, run_experiment
from qviz.experiment.statistics import mean_and_margin, telling_measure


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
    assert telling_measure(run_experiment(plan(world, "sarsa", 2, 3), ())) == measure
