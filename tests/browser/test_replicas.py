import os

import psutil
import pytest
from playwright.sync_api import expect

import qviz
from benchmarks.replicas import NGINX, behind_nginx
from tests.browser.pages import LabPage


def has_visitors(replica, port):
    connections = psutil.Process(replica.pid).net_connections()
    return any(each.status == "ESTABLISHED" and each.laddr.port == port for each in connections)


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed.")
def test_losing_a_replica_behind_nginx_loses_nothing(visit, tmp_path):
    with (tmp_path / "log").open("w") as log, behind_nginx(log) as (front, replicas):
        site = f"http://localhost:{front}/rl"
        lab = LabPage(visit(f"{site}/?step=50", outages=True))
        lab.expect_to_show(run := qviz.Run().seek(50))
        run.set(alpha=lab.drag("α", to=0.2)).step("up")
        lab.press("Steer up")
        lab.expect_to_show(run)

        (mine,) = (replica for port, replica in replicas.items() if has_visitors(replica, port))
        mine.kill()
        lab.press("Episode")
        expect(lab.counter).to_have_text(str(run.train(1).steps), timeout=90_000)
        assert lab.expect_to_replay().recipe == run.recipe
        lab.press("Share")
        expect(lab.page.get_by_label("The link")).to_have_value(lab.page.url)
        assert lab.page.url.startswith(f"{site}/?format=")
    printed = (tmp_path / "log").read_text("utf-8")
    assert f"Give your class this address: {site}" in printed
    assert "Traceback" not in printed
