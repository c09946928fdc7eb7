import pickle
from concurrent.futures import CancelledError

import pytest

from benchmarks.worlds import large_world
from qviz.experiment.classics import CLASSICS, OPENING_CLASSIC, ExperimentSpec
from qviz.experiment.measures import EXACT_MEASURES
from qviz.experiment.results import Results, most_bytes
from qviz.serving import jobs
from qviz.serving.jobs import Job, TooBigError, classic_job

ALPHAS = [n / 45 for n in range(1, 46)]
ENDLESS = ExperimentSpec("cliff", ("q-learning",), 1000, 2000, {"epsilon": 1.0})


def finish(job):
    job.task.wait()
    return job


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (
            ExperimentSpec("cliff", ("sarsa",), 1000, 2001),
            "2,001,000 episodes in all, .* 2,000,000",
        ),
        (
            ExperimentSpec("maze", ("dyna-q",), 100, 1000, {"planning_steps": 50}),
            "counting planning",
        ),
        (ExperimentSpec("cliff", ("sarsa",), 1001, 1), "1,001 seeds"),
        (ExperimentSpec("cliff", ("sarsa",), 1000, 40, {"alpha": ALPHAS}), "MB of results"),
    ],
)
def test_an_experiment_past_the_pages_limit_is_refused_before_it_starts(spec, message):
    with pytest.raises(TooBigError, match=message):
        Job(spec)


@pytest.mark.parametrize(
    "spec",
    [
        ExperimentSpec(large_world("room", 30), ("sarsa",), 30, 500, {"alpha": ALPHAS}),
        ExperimentSpec(large_world("room"), ("sarsa",), 30, 1, {"max_steps": [*range(1, 151)]}),
        ENDLESS,
    ],
)
def test_the_largest_results_are_within_the_bound_and_have_a_path_to_draw(spec):
    experiment = spec.plan()
    trials = Results.blank(experiment, experiment.samples, EXACT_MEASURES).trials
    size = len(pickle.dumps(trials, protocol=5))
    assert size == pytest.approx(most_bytes(experiment, len(EXACT_MEASURES)), rel=0.02)
    assert size < jobs.MOST_MEGABYTES * 1e6
    assert len(trials[0].arrows)


@pytest.mark.parametrize("name", CLASSICS)
def test_every_classic_is_small_enough_to_follow_its_sliders(name):
    assert jobs.is_quick(CLASSICS[name].spec.plan())


def test_cancelling_frees_the_core_for_the_next_experiment():
    job = Job(ENDLESS)
    job.cancel()
    assert isinstance(finish(job).task.failure, CancelledError)
    following = finish(Job(ExperimentSpec("starter", ("sarsa",), 2, 10)))
    assert (following.episodes_done, len(following.results.trials)) == (20, 1)


def test_episodes_that_turn_out_too_long_are_stopped(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_SECONDS", 0.2)
    assert isinstance(finish(Job(ENDLESS)).task.failure, TooBigError)


def test_a_classic_is_shared_and_one_visitor_cannot_cancel_it_for_another():
    job = classic_job(OPENING_CLASSIC)
    job.cancel()
    assert finish(job).results
    assert classic_job(OPENING_CLASSIC) is job
