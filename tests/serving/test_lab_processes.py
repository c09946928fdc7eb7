import gc
import socket
import weakref
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.protocol import PlayerState
from qviz.cli import addresses, main
from qviz.serving import lab_proxy
from qviz.serving.lab_proxy import LabProxy, stop_unused_processes
from tests.lab.viewer import Viewer


def test_a_class_is_spread_over_processes_which_end_when_it_has_left(monkeypatch):
    monkeypatch.setattr(lab_proxy, "LABS_BEFORE_ANOTHER_PROCESS", 3)
    monkeypatch.setattr(lab_proxy, "MOST_PROCESSES", 2)
    labs, processes = [], []
    for _ in range(6):
        labs.append(LabProxy())
        processes.append(len(lab_proxy._clients))
    assert processes == [1, 1, 2, 2, 2, 2]  # The second starts before anyone needs it.
    pids = [lab.client.helper.pid for lab in labs]
    assert [pid == pids[0] for pid in pids] == [True] * 3 + [False] * 3

    player = PlayerState()
    for seed, lab in enumerate(labs):
        answer = player.receive(lab.ask(player.request("open", link=f"seed={seed}")).result())
        assert answer["address"] == Viewer(seed=seed).answer["address"]
    assert "not a request" in player.receive(labs[0].ask("{").result())["problem"]

    for lab in labs:
        lab.close()
    stop_unused_processes()
    assert not any(map(psutil.pid_exists, pids))


def test_another_world_frees_the_run_and_its_boards_without_waiting_for_the_collector():
    viewer = Viewer().ask("jump", episode=20).finish_jump()
    encoder = viewer.lab.playback.encoder
    held = [weakref.ref(each) for each in (viewer.run, encoder, *encoder.learners[0]._painters)]
    del encoder
    gc.disable()
    try:
        viewer.choose_world("cliff")
        assert [each() for each in held] == [None] * len(held)
    finally:
        gc.enable()


def test_the_class_is_given_the_address_on_a_real_network_first(monkeypatch):
    hosts = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "eth1": "169.254.3.4"}
    hosts["Wi-Fi"] = "192.168.1.23"
    found = {n: [SimpleNamespace(family=socket.AF_INET, address=h)] for n, h in hosts.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth0") for n in hosts}
    )
    assert addresses.hosts_for_others("0.0.0.0") == ["192.168.1.23", "172.17.0.1"]
    assert addresses.hosts_for_others("10.0.0.9") == ["10.0.0.9"]
    assert addresses.hosts_for_others("127.0.0.1") == addresses.hosts_for_others("localhost") == []


@pytest.mark.parametrize("url", ["", "example.edu/rl", "http://a/b c", "http://a/?x", "ftp://a"])
def test_a_public_url_that_is_not_one_is_refused(url, capsys):
    assert main(["--public-url", url]) == 2
    assert "must be like https://example.edu/rl" in capsys.readouterr().err
