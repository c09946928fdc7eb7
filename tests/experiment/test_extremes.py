"""Compare's charts stay readable, and its words true, with outliers and with missing values."""

from dataclasses import replace

import numpy as np
import pytest

import qviz
from qviz.experiment import plan, run_experiment
from qviz.experiment.statistics import mean_goodness, measures_for
from qviz.figures.colours import LIGHT
from qviz.figures.comparison.curves import curves
from qviz.figures.comparison.scale import returns_worth_showing
from qviz.figures.comparison.sweep import sweep_heatmap, sweep_lines
from qviz.figures.comparison.table import score_table
from qviz.figures.comparison.words import caveats, seed_menu

PAYING_LOOP = qviz.parse_world('map = "SRG"\n[tiles]\nR = { reward = 1 }')
PLOTLYS_LARGEST = 1e304


def results_of(world="starter", algorithms=("q-learning", "sarsa"), **settings):
    experiment = plan(world, algorithms, 2, 4, max_steps=30, **settings)
    return run_experiment(experiment, experiment.samples)


def with_errors(results, errors):
    """The results with made-up errors: for each contender, one for each seed."""
    trials = [
        replace(each, exact={"error": np.tile(np.array(error, dtype=float)[:, None], 4)})
        for each, error in zip(results.trials, errors, strict=True)
    ]
    return replace(results, trials=tuple(trials))


def charts(results, measure):
    """The curves, and then the sweep's chart."""
    experiment = results.experiment
    overview = (
        sweep_lines(results, measure, LIGHT)
        if len(experiment.sweeps) == 1
        else sweep_heatmap(results, experiment.algorithms[0], measure, LIGHT)
    )
    return curves(experiment, results.trials, measure, LIGHT), overview


def test_one_wide_band_does_not_flatten_the_lines():
    errors = [(2, 2), (3, 3), (0, 8), (5, 5)]  # The third has a band of ±50.
    for figure in charts(with_errors(results_of(alpha=[0.1, 0.5]), errors), "error"):
        low, high = figure["layout"]["yaxis"]["range"]
        assert 1 < low < 2 < 5 < high < 6


def test_lines_that_differ_by_less_than_every_band_are_not_spread_apart():
    errors = [(1, 3), (1, 3.01)] * 2
    for figure in charts(with_errors(results_of(alpha=[0.1, 0.5]), errors), "error"):
        assert np.ptp(figure["layout"]["yaxis"]["range"]) > 25


def test_a_curve_far_behind_runs_off_only_if_two_others_stay():
    good, fair, dreadful = [-20, -10], [-30, -15], [-9000, -5000]
    assert -40 < returns_worth_showing(np.array([good, fair, dreadful]))[0] < -30
    assert returns_worth_showing(np.array([good, dreadful])) == (-9000, -10)


def test_the_legend_says_how_far_a_line_runs_off():
    results = results_of(algorithms="sarsa", alpha=[0.1, 0.2, 0.3, 0.4, 0.5])
    _, sweep = charts(with_errors(results, [(e, e) for e in (1, 2, 3, 4, 5000)]), "error")
    assert sweep["layout"]["yaxis"]["range"][1] < 5
    assert sweep["data"][1]["name"] == "SARSA (up to 5,000)"


def test_tiny_and_huge_numbers_have_no_si_prefix():
    results = results_of(algorithms="sarsa", alpha=[0.1, 0.5], gamma=[0.5, 0.9])
    errors = [(e, e) for e in (0.0008, 2.5, 25_000, 3e120)]
    lines, heatmap = charts(with_errors(results, errors), "error")
    cells, numbers = heatmap["data"]
    for axis in (lines["layout"]["xaxis"], lines["layout"]["yaxis"], cells["colorbar"]):
        assert (axis["exponentformat"], axis["minexponent"]) == ("e", 8)
    hovers = {line["text"][0] for line in lines["data"][1::2]}
    assert set(numbers["text"]) - {"2.50"} == hovers - {"2.5"} == {"0.0008", "25,000", "3e120"}


@pytest.mark.parametrize("more", [{}, {"alpha": [0.1, 0.5]}])
@pytest.mark.parametrize("measure", measures_for(plan("starter", "sarsa", 1, 1)))
def test_the_largest_first_values_are_drawn_in_units_that_plotly_can_hold(measure, more):
    results = results_of(initial_q=[-1.7e308, 0, 1e308], **more)
    for figure in charts(results, measure):
        numbers = [trace.get(key, 0) for trace in figure["data"] for key in "xyz"]
        numbers.append(figure["layout"]["yaxis"]["range"] or 0)
        assert all((np.abs(each) < PLOTLYS_LARGEST).all() for each in numbers)
        assert ("units of 1e30" in str(figure)) == (measure in ("start_value", "error"))
    assert np.isfinite([mean_goodness(each, measure) for each in results.trials]).all()


@pytest.mark.parametrize("more", [{}, {"epsilon": [0.1, 0.5]}])
def test_a_world_without_exact_values_says_why_it_has_no_error(more):
    results = results_of(PAYING_LOOP, gamma=1, alpha=[0.1, 0.5], **more)
    for figure in charts(results, "error"):
        assert "no values" in figure["layout"]["annotations"][0]["text"]
    assert "<td>none</td>" in score_table(results.experiment, results.trials, "error", LIGHT)
    assert "collects reward for ever" in caveats(results.experiment, "error")[0]
    assert caveats(results.experiment, "return") == []


def test_a_sweep_leaves_a_gap_where_values_are_unbounded():
    results = results_of(PAYING_LOOP, "sarsa", gamma=[0.5, 0.9, 1])
    band, line = charts(results, "error")[1]["data"]
    assert np.isnan(line["y"]).tolist() == [False, False, True]
    assert band["x"] == [0.5, 0.9, 0.9, 0.5]
    assert min(results.trials, key=lambda t: mean_goodness(t, "error")) is results.trials[2]


def test_seeds_are_ranked_only_if_the_measure_tells_them_apart():
    results = results_of(PAYING_LOOP, "sarsa", gamma=1)
    experiment, (trials,) = results.experiment, results.trials
    unranked = "Seed", {"seed 0: none": 0, "seed 1: none": 1}
    assert seed_menu(experiment, trials, "error") == unranked
    assert "worst" not in str(seed_menu(experiment, trials, "start_value"))
    tied, apart = (with_errors(results, [errors]).trials[0] for errors in ((1, 1), (1, 2)))
    assert "worst" not in str(seed_menu(experiment, tied, "error"))
    assert [*seed_menu(experiment, apart, "error")[1]] == ["seed 1: 2 (worst)", "seed 0: 1 (best)"]
