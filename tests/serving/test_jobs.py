import time
from concurrent.futures import CancelledError

import pytest

from qviz.experiment.classics import OPENING_CLASSIC, ExperimentSpec
from qviz.serving import jobs
from qviz.serving.jobs import Job, TooBigError, classic_job

ENDLESS = ExperimentSpec("cliff", ("q-learning",), 1000, 2000, {"epsilon": 1.0})


def finish(job):
    while not job.task.finished:
        time.sleep(0.02)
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
    ],
)
def test_an_experiment_past_the_pages_limit_is_refused_before_it_starts(spec, message):
    with pytest.raises(TooBigError, match=message):
        Job(spec)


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
