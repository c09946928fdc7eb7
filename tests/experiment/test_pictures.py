import numpy as np
import plotly.graph_objects as go
import pytest

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.experiment import plan, run_experiment
from qviz.experiment.paths import greedy_walk
from qviz.experiment.statistics import measures_for
from qviz.figures.colours import DARK, LIGHT
from qviz.figures.comparison.curves import curves
from qviz.figures.comparison.path_map import has_path_map, path_map
from qviz.figures.comparison.sweep import sweep_heatmap, sweep_lines
from qviz.figures.comparison.table import score_table, with_margin
from qviz.worlds import BUILT_IN


def results_of(*arguments, **settings):
    experiment = plan(*arguments, **settings)
    return run_experiment(experiment, experiment.samples)


def test_a_curve_is_the_mean_over_seeds_inside_its_band():
    results = results_of("starter", "sarsa", 5, 250)
    band, line = curves(results.experiment, results.trials, "steps", LIGHT)["data"]
    rows = results.table(exact=False)
    expected = rows.groupby((rows["episode"] - 1) // 3)["steps"].mean()
    assert line["y"] == pytest.approx(expected.tolist())
    assert (line["x"][0], line["x"][-1]) == (3, 250)
    assert band["y"][0] > line["y"][0] > band["y"][-1]


def test_the_start_value_is_set_against_the_truth_and_the_best_soft_value():
    results = results_of("cliff", ["q-learning", "sarsa"], 2, 5)
    traces = curves(results.experiment, results.trials, "start_value", LIGHT)["data"]
    soft = qviz.solve("cliff").soft_q(0.1)[36].max()
    assert [trace["y"][0] for trace in traces[4:]] == [-13, soft]


def test_a_heatmap_puts_each_mean_at_its_two_settings():
    sweeps = {"alpha": [0.9, 0.1, 0.5], "planning_steps": [3, 0]}
    results = results_of("starter", ["dyna-q", "sarsa"], 3, 10, **sweeps)
    rows = results.table(exact=False)
    dyna = rows[rows["algorithm"] == "dyna-q"].pivot_table("return", "planning_steps", "alpha")
    sarsa = rows[rows["algorithm"] == "sarsa"].groupby("alpha")["return"].mean()
    for name, expected in [("dyna-q", dyna), ("sarsa", [sarsa, sarsa])]:
        figure = sweep_heatmap(results, ALGORITHMS[name], "return", LIGHT)
        np.testing.assert_allclose(figure["data"][0]["z"], expected)
    assert figure["layout"]["xaxis"]["ticktext"] == ["0.1", "0.5", "0.9"]


@pytest.mark.parametrize("world", BUILT_IN)
def test_every_world_and_measure_gives_valid_figures_from_a_single_episode(world):
    results = results_of(world, "sarsa", 1, 1, gamma=[0, 1])
    experiment, shown = results.experiment, results.trials
    figures = [path_map(experiment, shown, DARK)] if has_path_map(experiment) else []
    for measure in measures_for(experiment):
        figures += [curves(experiment, shown, measure, DARK), sweep_lines(results, measure, DARK)]
        assert "SARSA, γ 1</th>" in score_table(experiment, shown, measure, DARK)
    assert all(go.Figure(figure).data for figure in figures)


def test_a_path_that_goes_round_in_circles_stops_where_it_would_repeat():
    world, q = qviz.parse_world("S..G"), np.zeros((4, 4))
    q[[0, 1, 2], [1, 1, 3]] = 1
    path = greedy_walk(world.mdp, q, np.random.default_rng(0))
    assert ([move.state for move in path.moves][:2], path.ends) == ([0, 1], False)


@pytest.mark.parametrize(
    ("values", "text"), [([1, 2, 3], "2.0 ± 2.5"), ([-13, -13], "−13"), ([0.12345678], "0.1235")]
)
def test_a_score_has_as_many_digits_as_its_margin_allows(values, text):
    assert with_margin(np.array(values, dtype=float)) == text


def test_an_algorithm_has_one_colour_on_the_sweep_and_on_the_map():
    results = results_of("cliff", ["q-learning", "sarsa"], 2, 5, alpha=[0.1, 0.5])
    sweep = sweep_lines(results, "return", LIGHT)["data"]
    paths = path_map(results.experiment, results.trials, LIGHT)["data"]
    sarsa = [t["line"] for t in sweep + paths if t["name"].startswith("SARSA") and "line" in t]
    assert (len(sarsa), len({line["color"] for line in sarsa})) == (3, 1)
    assert sarsa[1]["dash"] != sarsa[2]["dash"]
