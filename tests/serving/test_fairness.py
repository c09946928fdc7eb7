import os
import time
from functools import partial
from itertools import repeat, starmap
from threading import Event

import psutil
import pytest

from qviz import InputError
from qviz.lab.pace import LOWEST_RATE, Crowd, Pace
from qviz.serving import line, turns
from qviz.serving.line import Errand, Line, rest_workers
from qviz.serving.turns import Kind, Turns


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def order_of_turns(kinds):
    """They all arrive while the turn is taken."""
    queue, begun, released, order = Turns(), Event(), Event(), []
    queue.add(Kind.URGENT, lambda: begun.set() or released.wait())
    begun.wait()
    for name, kind in kinds.items():
        queue.add(kind, partial(order.append, name))
    released.set()
    until(lambda: len(order) == len(kinds))
    return order


@pytest.mark.parametrize(
    ("patience", "order"),
    [
        (1000, ["step", "play", "episode", "jump 1", "jump 2"]),
        (-1, ["episode", "jump 1", "jump 2", "step", "play"]),
    ],
)
def test_a_step_goes_before_play_and_play_before_jumps_until_those_starve(
    monkeypatch, patience, order
):
    monkeypatch.setattr(turns, "LONGEST_TURN", 1000)
    monkeypatch.setattr(turns, "HEAD_START", 1000)
    monkeypatch.setattr(turns, "SECONDS_BETWEEN_LONG_TURNS", patience)
    kinds = {"jump 1": Kind.LONGER, "jump 2": Kind.LONGER, "episode": Kind.LONG}
    assert order_of_turns(kinds | {"play": Kind.AHEAD, "step": Kind.URGENT}) == order


def test_work_that_never_ends_holds_nobody_else_up():
    queue, stuck, done = Turns(), Event(), Event()
    queue.add(Kind.URGENT, stuck.wait)
    queue.add(Kind.URGENT, done.set)
    assert done.wait(120)
    stuck.set()


@pytest.mark.parametrize(
    ("crowd", "rate"),
    [(Crowd(1), 30), (Crowd(80), 10), (Crowd(40, delay=0.12), 10), (Crowd(5000), LOWEST_RATE)],
)
def test_a_crowd_gets_fewer_frames_that_cover_as_many_steps(crowd, rate):
    pace = Pace()
    for _ in range(60):
        pace.note(0.001)
    frames, stride = pace.batch(30, crowd)
    assert 30 / stride == pytest.approx(rate)
    assert 30 <= round(frames * stride) <= 60


@pytest.fixture(autouse=True)
def one_line(monkeypatch):
    monkeypatch.setattr(line, "_lines", line._lines[:1])


def errand(work, is_wanted=lambda: True):
    heard = []
    return Errand(work, lambda item, seconds: heard.append(item), is_wanted), heard


def test_endless_work_takes_turns_and_each_errand_knows_its_place(monkeypatch):
    monkeypatch.setattr(line, "SECONDS_PER_TURN", 1000)
    endless = [errand(partial(map, sum, repeat(range(100_000)))) for _ in range(2)]
    short, heard = errand(partial(iter, "abc"))
    until(lambda: endless[0][1])
    assert [each.ahead for each in (endless[0][0], endless[1][0], short)] == [0, 1, 2]
    assert (endless[1][1], heard) == ([], [])

    monkeypatch.setattr(line, "SECONDS_PER_TURN", 0.01)
    endless[0][0].cancel()
    until(lambda: short.finished)
    assert heard == ["a", "b", "c"]
    assert not endless[1][0].finished
    endless[1][0].cancel()


def test_the_work_of_someone_who_has_left_is_dropped():
    here = [True]
    left, heard = errand(partial(map, sum, repeat(range(100_000))), lambda: here[0])
    until(lambda: heard)
    here[0] = False
    until(lambda: left.finished)
    assert left.failure


def test_spare_cores_get_workers_of_their_own_which_end_when_idle(monkeypatch):
    monkeypatch.setattr(line, "_lines", [*line._lines, Line()])
    both = [errand(partial(starmap, os.getpid, repeat(()))) for _ in range(2)]
    until(lambda: all(heard for _, heard in both))
    pids = {heard[0] for _, heard in both}
    rest_workers()
    assert [each.ahead for each, _ in both] == [0, 0]
    assert list(map(psutil.pid_exists, pids)) == [True, True]

    for each, _ in both:
        each.cancel()
    until(lambda: rest_workers() or not any(map(psutil.pid_exists, pids)))


def test_if_the_worker_dies_its_errand_says_so_and_the_next_one_runs():
    fatal, _ = errand(partial(map, os._exit, [1]))
    following, heard = errand(partial(iter, [1]))
    until(lambda: following.finished)
    assert isinstance(fatal.failure, InputError)
    assert heard == [1]
