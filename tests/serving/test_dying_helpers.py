import os
from collections import defaultdict
from functools import partial
from queue import SimpleQueue

import pytest

from benchmarks.protocol import PlayerState
from qviz.serving import job_queue, lab_proxy, processes
from qviz.serving.lab_proxy import LabLostError, LabProxy, stop_unused_processes
from qviz.serving.processes import MOST_DEATHS, KeepsDyingError, preparations


@pytest.fixture(autouse=True)
def new_server(monkeypatch):
    monkeypatch.setattr(lab_proxy, "_clients", [])
    monkeypatch.setattr(processes, "_deaths", defaultdict(list))
    yield
    preparations.clear()
    for client in lab_proxy._clients:
        client.helper.stop()


def open_a_lab():
    player = PlayerState()
    return player.receive(LabProxy().ask(player.request("open", link="step=3")).result())


def test_output_to_a_helpers_real_stdout_leaves_its_pipe_alone():
    preparations[:] = [partial(os.system, "echo hello"), partial(os.read, 0, 100)]
    assert open_a_lab()["show"] == 3


def test_a_lab_process_that_keeps_dying_is_reported_and_not_started_again(capsys):
    preparations[:] = [partial(os._exit, 7)]
    for _ in range(MOST_DEATHS):
        with pytest.raises(LabLostError):
            open_a_lab()
    with pytest.raises(KeepsDyingError):
        open_a_lab()
    stop_unused_processes()
    assert not lab_proxy._clients
    err = capsys.readouterr().err
    assert err.count("exit status 7") == MOST_DEATHS
    assert "has not been started again" in err


def test_work_is_refused_once_its_worker_keeps_dying(monkeypatch):
    ends = SimpleQueue()

    class Watched(job_queue.Task):
        def end(self, failure):
            super().end(failure)
            ends.put(failure)

    monkeypatch.setattr(job_queue, "_queues", [job_queue.JobQueue()])
    monkeypatch.setattr(processes, "MOST_DEATHS", 1)
    preparations[:] = [partial(os._exit, 7)]
    for expected in ("has stopped", "has not been started again"):
        Watched(list, print, lambda: True)
        assert expected in str(ends.get())
