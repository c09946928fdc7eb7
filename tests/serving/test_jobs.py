import time
from concurrent.futures import CancelledError
from types import SimpleNamespace

import pytest

from qviz.experiment.classics import OPENING_CLASSIC, Order
from qviz.experiment.race import Course
from qviz.serving import jobs
from qviz.serving.jobs import Job, TooBigError, classic_job
from qviz.ui.race import heat
from qviz.ui.visitor import Presence

ENDLESS = Order("cliff", ("q-learning",), 1000, 2000, {"epsilon": 1.0})


def finish(job):
    while not job.errand.finished:
        time.sleep(0.02)
    return job


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (Order("cliff", ("sarsa",), 1000, 2001), "2,001,000 episodes in all, .* 2,000,000"),
        (Order("maze", ("dyna-q",), 100, 1000, {"planning_steps": 50}), "counting planning"),
        (Order("cliff", ("sarsa",), 1001, 1), "1,001 seeds"),
    ],
)
def test_an_experiment_past_the_pages_limit_is_refused_before_it_starts(order, message):
    with pytest.raises(TooBigError, match=message):
        Job(order)


def test_cancelling_frees_the_core_for_the_next_experiment():
    job = Job(ENDLESS)
    job.cancel()
    assert isinstance(finish(job).errand.failure, CancelledError)
    following = finish(Job(Order("starter", ("sarsa",), 2, 10)))
    assert (following.episodes_done, len(following.results.trials)) == (20, 1)


def test_episodes_that_turn_out_too_long_are_stopped(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_SECONDS", 0.2)
    assert isinstance(finish(Job(ENDLESS)).errand.failure, TooBigError)


def test_a_classic_is_shared_and_one_visitor_cannot_cancel_it_for_another():
    job = classic_job(OPENING_CLASSIC)
    job.cancel()
    assert finish(job).results
    assert classic_job(OPENING_CLASSIC) is job


def test_a_race_goes_on_when_its_visitor_is_back_unless_they_stopped_it(monkeypatch):
    visitor = SimpleNamespace(presence=Presence(last_seen=-1e9))
    monkeypatch.setattr(heat, "visitor", lambda: visitor)
    theirs = finish(heat.Heat(Course(5)))
    assert theirs.race.steps == 0

    visitor.presence = Presence()
    theirs.go_on_if_cut_off()
    while not theirs.race.steps:
        assert not theirs.errand.failure
        time.sleep(0.02)
    theirs.stop()
    finish(theirs).go_on_if_cut_off()
    assert theirs.stopped
