import os
import re
import shutil
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

import qviz
from benchmarks.harness import CHECKOUT, QVIZ, running, unused_port
from tests.browser.pages import LabPage

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def nginx_command(folder, ports):
    """With the manual's own configuration, on other ports."""
    manual = (CHECKOUT / "docs/hosting.md").read_text("utf-8")
    block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    block = re.sub("|".join(ports), lambda usual: ports[usual[0]], block)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    spare = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {spare}\n{block} }}"
    )
    return [NGINX, "-p", str(folder), "-c", "nginx.conf", "-e", "error.log"]


def has_visitors(replica, port):
    connections = psutil.Process(replica.pid).net_connections()
    return any(each.status == "ESTABLISHED" and each.laddr.port == port for each in connections)


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed.")
def test_losing_a_replica_behind_nginx_loses_nothing(visit, tmp_path):
    front, *ports = (unused_port() for _ in range(3))
    site = f"http://localhost:{front}/rl"
    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "log").open("w"))
        replicas = {}
        for port in ports:
            command = [*QVIZ, "--no-browser", f"--port={port}", f"--public-url={site}"]
            replicas[port] = stack.enter_context(running(command, port, output=log))
        used = {"8080": f"127.0.0.1:{front}", "8511": str(ports[0]), "8512": str(ports[1])}
        stack.enter_context(running(nginx_command(tmp_path, used), front))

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
