import json
import os
import zlib
from collections import defaultdict
from functools import partial
from queue import SimpleQueue

import pytest

from qviz.lab.request import Request
from qviz.saved.link import read_query
from qviz.serving import line, processes, seats
from qviz.serving.processes import MOST_DEATHS, KeepsDyingError, preparations
from qviz.serving.seats import RoomLostError, Seat, tidy_rooms
from tests.lab.viewer import VIEW


@pytest.fixture(autouse=True)
def new_server(monkeypatch):
    monkeypatch.setattr(seats, "_doors", [])
    monkeypatch.setattr(processes, "_deaths", defaultdict(list))
    yield
    preparations.clear()
    for door in seats._doors:
        door.helper.stop()


def test_output_to_a_rooms_real_stdout_leaves_its_pipe_alone():
    preparations[:] = [partial(os.system, "echo hello"), partial(os.read, 0, 100)]
    request = Request.read({"id": 1, "command": "frames", "view": VIEW})
    answer = Seat(read_query("step=3")).answer(request).result()
    assert json.loads(zlib.decompress(answer))["frames"]


def test_a_room_that_keeps_dying_is_reported_and_not_started_again(capsys):
    preparations[:] = [partial(os._exit, 7)]
    for _ in range(MOST_DEATHS):
        with pytest.raises(RoomLostError):
            Seat(read_query(""))
    with pytest.raises(KeepsDyingError):
        Seat(read_query(""))
    tidy_rooms()
    assert not seats._doors
    err = capsys.readouterr().err
    assert err.count("exit status 7") == MOST_DEATHS
    assert "has not been started again" in err


def test_work_is_refused_once_its_worker_keeps_dying(monkeypatch):
    ends = SimpleQueue()

    class Watched(line.Errand):
        def end(self, failure):
            super().end(failure)
            ends.put(failure)

    monkeypatch.setattr(line, "_lines", [line.Line()])
    monkeypatch.setattr(processes, "MOST_DEATHS", 1)
    preparations[:] = [partial(os._exit, 7)]
    for expected in ("has stopped", "has not been started again"):
        Watched(list, print, lambda: True)
        assert expected in str(ends.get())
