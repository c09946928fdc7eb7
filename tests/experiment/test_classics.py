"""Each classic's finding, as the page words it, holds in its own results."""

from functools import cache

import numpy as np
import pytest

import qviz
from qviz.experiment import run_experiment
from qviz.experiment.classics import CLASSICS
from qviz.experiment.measures import EXACT_MEASURES
from qviz.experiment.paths import typical_path
from qviz.experiment.statistics import mean_and_margin, score
from qviz.figures.colours import LIGHT
from qviz.figures.comparison.curves import curves


@cache
def trials_of(name):
    experiment = CLASSICS[name].spec.plan()
    exact = CLASSICS[name].measure in EXACT_MEASURES
    return run_experiment(experiment, experiment.samples if exact else ()).trials


def clearly_above(one, other):
    (high, high_margin), (low, low_margin) = mean_and_margin(one), mean_and_margin(other)
    return high - high_margin > low + low_margin


def test_q_learning_walks_the_edge_and_sarsa_earns_more_the_long_way():
    q_learning, sarsa = trials_of("SARSA or Q-learning")
    assert clearly_above(score(sarsa, "return"), score(q_learning, "return"))
    edge, safe = (typical_path(qviz.load_world("cliff").mdp, t.arrows) for t in (q_learning, sarsa))
    assert [move.state for move in edge.moves] == [36, *range(24, 36)]
    assert (edge.ends, safe.ends, len(safe.moves)) == (True, True, 17)


def test_sarsa_gains_little_then_falls_back_and_expected_sarsa_is_best_at_every_alpha():
    scores = np.array([score(t, "return") for t in trials_of("α on the cliff")])
    q_learning, sarsa, expected = scores.reshape(3, 10, -1)
    assert sarsa[8].mean() - sarsa[4].mean() < (expected[8].mean() - expected[4].mean()) / 2
    assert clearly_above(sarsa[8], sarsa[9])
    assert (expected.mean(axis=1) > np.maximum(q_learning.mean(axis=1), sarsa.mean(axis=1))).all()


def test_windy_episodes_shrink_from_hundreds_of_steps_to_a_little_over_twenty():
    steps = trials_of("Windy grid")[0].measured("steps")[1].mean(axis=0)
    assert 200 < steps[0] < 1000
    assert 20 < steps[-10:].mean() < 25


def chart_of(name):
    classic = CLASSICS[name]
    figure = curves(classic.spec.plan(), trials_of(name), classic.measure, LIGHT)
    axis = figure["layout"]["yaxis"]
    low, high = np.power(10, axis["range"]) if axis.get("type") == "log" else axis["range"]
    return [trace for trace in figure["data"] if "line" in trace], low, high


def test_the_windy_chart_shows_the_first_episode_and_the_shortest_way():
    (sarsa, shortest), low, high = chart_of("Windy grid")
    first = trials_of("Windy grid")[0].measured("steps")[1][:, 0].mean()
    assert (sarsa["x"][0], sarsa["y"][0]) == (1, pytest.approx(first))
    assert shortest["name"] == "the shortest way: 15"
    assert 10 < low < 15 < first < high


@pytest.mark.parametrize("name", [name for name in CLASSICS if "sweep" not in name])
def test_a_classics_lines_are_on_its_chart_and_fill_it(name):
    drawn, low, high = chart_of(name)
    start = 5 if CLASSICS[name].measure == "return" else 0
    y = np.concatenate([line["y"][start:] for line in drawn])
    assert low < y.min() < y.max() < high
    assert np.ptp(y) > (high - low) / 2


def test_more_planning_needs_fewer_real_episodes():
    means = [trials.measured("steps")[1].mean(axis=0) for trials in trials_of("Dyna planning")]
    none, some, much = (np.argmax(steps < 20) for steps in means)
    assert none > 2 * some > 2 * much > 0


def test_q_learning_overestimates_and_double_q_stays_near_the_truth():
    single, double = (
        t.measured("start_value")[1].mean(axis=0) for t in trials_of("Overestimation")
    )
    assert single[-1] > 25
    assert double == pytest.approx(0.3627, abs=2)


def test_the_error_stops_falling_unless_alpha_fades():
    errors = [t.measured("error")[1].mean(axis=0) for t in trials_of("Constant or decaying α")]
    constant, fading = errors
    assert constant[-10:].mean() > 0.9 * constant[10:20].mean()
    assert fading[-1] < min(constant[-1] / 4, 0.8 * fading[10])


def test_q_learning_goes_left_for_scores_of_episodes_and_double_q_learning_soon_stops():
    one, two = (t.measured("first_move")[1].mean(axis=0) for t in trials_of("Maximisation bias"))
    assert one[10:60].min() > 60
    assert two[30:].max() < 30


def test_a_larger_alpha_nears_the_random_walks_truth_sooner_and_the_smallest_ends_nearest():
    (episodes, small), (_, middle), (_, large) = (
        t.measured("rms_error") for t in trials_of("Random walk")
    )
    (tenth,) = np.flatnonzero(episodes == 10)
    assert clearly_above(small[:, tenth], middle[:, tenth])
    assert clearly_above(middle[:, tenth], large[:, tenth])
    assert clearly_above(middle[:, -1], small[:, -1])
    assert clearly_above(large[:, -1], small[:, -1])


def test_a_middling_n_does_best_and_a_larger_n_suits_a_smaller_alpha():
    errors = np.array([score(t, "rms_error") for t in trials_of("n against α")]).reshape(7, 5, -1)
    best_alphas = errors.mean(axis=2).argmin(axis=0)
    one, _, four, _, many = errors[best_alphas, range(5)]
    assert clearly_above(one, four)
    assert clearly_above(many, four)
    assert sorted(best_alphas, reverse=True) == best_alphas.tolist()
    assert best_alphas[0] > best_alphas[2] > best_alphas[4]


def goals_between(trials, first, last):
    ends = trials.episodes["steps"].cumsum(axis=1)
    assert (ends[:, -1] >= last).all()
    return ((ends > first) & (ends <= last)).sum(axis=1)


def test_dyna_q_is_often_stuck_when_the_way_closes_and_dyna_q_plus_never_is():
    assert np.mean(trials_of("Blocking maze")[0].episodes["steps"].max(axis=1) > 2000) >= 0.5
    plain, plus = (goals_between(t, 1000, 2500) for t in trials_of("Blocking maze"))
    assert plus.min() > 30 > np.median(plain)


def test_only_dyna_q_pluss_line_gets_steeper_after_the_shortcut_opens():
    plain, plus = trials_of("Shortcut maze")
    # Shangtong Zhang's code gives 56.1 ± 0.4 and 82.3 ± 0.9.
    assert goals_between(plain, 5000, 6000).mean() == pytest.approx(56.1, abs=1.5)
    assert goals_between(plus, 5000, 6000).mean() == pytest.approx(82.3, abs=2.7)
    assert goals_between(plus, 2000, 3000).max() < 60


def test_prioritised_sweeping_needs_about_half_as_many_episodes():
    means = [t.measured("steps")[1].mean(axis=0) for t in trials_of("Prioritised sweeping")]
    dyna, sweeping = (1 + np.argmax(steps < 20) for steps in means)
    assert (dyna, sweeping) == (6, 3)
