import os
import time
from functools import partial
from itertools import repeat, starmap
from pathlib import Path
from threading import Event

import psutil
import pytest

from qviz import InputError
from qviz.lab.frame_budget import LOWEST_RATE, FrameBudget, ServerLoad
from qviz.serving import job_queue, scheduler
from qviz.serving.job_queue import JobQueue, Task, stop_idle_workers
from qviz.serving.scheduler import Priority, Scheduler


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def order_of_turns(kinds):
    """They all arrive while the turn is taken."""
    queue, begun, released, order = Scheduler(), Event(), Event(), []
    queue.add(Priority.URGENT, lambda: begun.set() or released.wait())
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
    monkeypatch.setattr(scheduler, "LONGEST_TURN", 1000)
    monkeypatch.setattr(scheduler, "HEAD_START", 1000)
    monkeypatch.setattr(scheduler, "SECONDS_BETWEEN_LONG_TURNS", patience)
    kinds = {
        "jump 1": Priority.LONG_CONTINUED,
        "jump 2": Priority.LONG_CONTINUED,
        "episode": Priority.LONG,
    }
    assert order_of_turns(kinds | {"play": Priority.PREFETCH, "step": Priority.URGENT}) == order


def test_work_that_never_ends_holds_nobody_else_up():
    queue, stuck, done = Scheduler(), Event(), Event()
    queue.add(Priority.URGENT, stuck.wait)
    queue.add(Priority.URGENT, done.set)
    assert done.wait(120)
    stuck.set()


@pytest.mark.parametrize(
    ("load", "rate"),
    [
        (ServerLoad(1), 30),
        (ServerLoad(70), 10),
        (ServerLoad(35, delay=0.18), 10),
        (ServerLoad(5000), LOWEST_RATE),
    ],
)
def test_a_busy_server_gives_fewer_frames_that_cover_as_many_steps(load, rate):
    budget = FrameBudget()
    for _ in range(60):
        budget.note(0.001)
    frames, stride = budget.batch(30, load)
    assert 30 / stride == pytest.approx(rate)
    assert 30 <= round(frames * stride) <= 60


@pytest.fixture(autouse=True)
def one_queue(monkeypatch):
    monkeypatch.setattr(job_queue, "_queues", job_queue._queues[:1])


def task(work, is_wanted=lambda: True, is_urgent=False):
    heard = []
    return Task(work, lambda item, seconds: heard.append(item), is_wanted, is_urgent), heard


def test_endless_work_takes_turns_and_each_task_knows_its_place(monkeypatch):
    monkeypatch.setattr(job_queue, "SECONDS_PER_TURN", 1000)
    endless = [task(partial(map, sum, repeat(range(100_000)))) for _ in range(2)]
    short, heard = task(partial(iter, "abc"))
    until(lambda: endless[0][1])
    assert [each.ahead for each in (endless[0][0], endless[1][0], short)] == [0, 1, 2]
    assert (endless[1][1], heard) == ([], [])

    monkeypatch.setattr(job_queue, "SECONDS_PER_TURN", 0.01)
    endless[0][0].cancel()
    until(lambda: short.finished)
    assert heard == ["a", "b", "c"]
    assert not endless[1][0].finished
    endless[1][0].cancel()


def test_urgent_work_goes_first_but_only_briefly(monkeypatch):
    monkeypatch.setattr(job_queue, "SECONDS_PER_TURN", 1000)
    endless = partial(map, sum, repeat(range(100_000)))
    (first, heard), (greedy, _) = task(endless), task(endless, is_urgent=True)
    short, letters = task(partial(iter, "abc"), is_urgent=True)
    short.wait()
    assert letters == ["a", "b", "c"]
    before = len(heard)
    until(lambda: len(heard) > before)
    assert not greedy.may_go_first
    assert (first.ahead, greedy.ahead) == (0, 1)
    for each in (first, greedy):
        each.cancel()


def test_work_that_cannot_pause_holds_nobody_else_up(monkeypatch, tmp_path):
    monkeypatch.setattr(job_queue, "SECONDS_PER_TURN", 1000)
    os.mkfifo(pipe := tmp_path / "pipe")
    stuck, heard = task(partial(map, Path.read_bytes, [pipe]))
    following, _ = task(partial(iter, [1]))
    following.wait()
    assert not stuck.finished
    pipe.write_bytes(b"at last")
    stuck.wait()
    assert heard == [b"at last"]


def test_the_work_of_someone_who_has_left_is_dropped():
    here = [True]
    left, heard = task(partial(map, sum, repeat(range(100_000))), lambda: here[0])
    until(lambda: heard)
    here[0] = False
    until(lambda: left.finished)
    assert left.failure


def test_spare_cores_get_workers_of_their_own_which_end_when_idle(monkeypatch):
    monkeypatch.setattr(job_queue, "_queues", [*job_queue._queues, JobQueue()])
    both = [task(partial(starmap, os.getpid, repeat(()))) for _ in range(2)]
    until(lambda: all(heard for _, heard in both))
    pids = {heard[0] for _, heard in both}
    stop_idle_workers()
    assert [each.ahead for each, _ in both] == [0, 0]
    assert list(map(psutil.pid_exists, pids)) == [True, True]

    for each, _ in both:
        each.cancel()
    until(lambda: stop_idle_workers() or not any(map(psutil.pid_exists, pids)))


def test_if_the_worker_dies_its_task_says_so_and_the_next_one_runs():
    fatal, _ = task(partial(map, os._exit, [1]))
    following, heard = task(partial(iter, [1]))
    until(lambda: following.finished)
    assert isinstance(fatal.failure, InputError)
    assert heard == [1]
