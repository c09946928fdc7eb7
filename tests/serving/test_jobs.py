import time
from concurrent.futures import CancelledError
from types import SimpleNamespace

import pytest

from qviz.experiment.classics import OPENING_CLASSIC, ExperimentSpec
from qviz.experiment.race import RaceSpec
from qviz.serving import jobs
from qviz.serving.jobs import Job, TooBigError, classic_job
from qviz.ui.race import report
from qviz.ui.visitor import Presence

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


def test_a_race_goes_on_when_its_visitor_is_back_unless_they_stopped_it(monkeypatch):
    visitor = SimpleNamespace(presence=Presence(last_seen=-1e9))
    monkeypatch.setattr(report, "visitor", lambda: visitor)
    theirs = finish(report.RaceState(RaceSpec(5)))
    assert theirs.race.steps == 0

    visitor.presence = Presence()
    theirs.resume_if_dropped()
    while not theirs.race.steps:
        assert not theirs.task.failure
        time.sleep(0.02)
    theirs.stop()
    finish(theirs).resume_if_dropped()
    assert theirs.stopped
