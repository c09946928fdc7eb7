import gc
import json
import socket
import weakref
import zlib
from types import SimpleNamespace

import psutil
import pytest

from qviz import InputError
from qviz.cli import addresses, main
from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.saved.link import read_query
from qviz.serving import seats
from qviz.serving.seats import Seat, seats_by_key, tidy_rooms
from tests.lab.viewer import VIEW, Viewer


def test_a_class_is_spread_over_rooms_which_end_when_it_has_left(monkeypatch):
    monkeypatch.setattr(seats, "SEATS_BEFORE_ANOTHER_ROOM", 3)
    monkeypatch.setattr(seats, "MOST_ROOMS", 2)
    taken, rooms = [], []
    for seed in range(6):
        taken.append(Seat(read_query(f"step=30&seed={seed}")))
        rooms.append(len(seats._doors))
    assert rooms == [1, 1, 2, 2, 2, 2]  # The second starts before anyone needs it.
    pids = [seat.door.helper.pid for seat in taken]
    assert [pid == pids[0] for pid in pids] == [True] * 3 + [False] * 3

    request = Request.read({"id": 1, "command": "frames", "view": VIEW})
    for seed in range(6):
        answer = json.loads(zlib.decompress(taken[seed].answer(request).result()))
        assert answer["address"] == Viewer(seed=seed).answer["address"]
    with pytest.raises(InputError, match="Unknown world"):
        taken[0].call(Lab.shelved, "nowhere")

    taken.clear()
    gc.collect()
    tidy_rooms()
    assert not seats_by_key
    assert not any(map(psutil.pid_exists, pids))


def test_a_reset_frees_the_run_and_its_boards_without_waiting_for_the_collector():
    viewer = Viewer().ask("jump", episode=20).finish_jump()
    take = viewer.lab._take
    held = [weakref.ref(each) for each in (take.run, take.tape, *take.tape._cell_painters)]
    del take
    gc.disable()
    try:
        viewer.ask("reset")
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
