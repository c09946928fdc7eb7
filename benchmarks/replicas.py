"""Two servers behind nginx, with the manual's own configuration on other ports."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import Popen
from tempfile import TemporaryDirectory
from typing import IO

from benchmarks.harness import CHECKOUT, QVIZ, running, unused_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PREFIX = "/rl"


@contextmanager
def behind_nginx(output: IO[str]) -> Iterator[tuple[int, dict[int, Popen[bytes]]]]:
    """Yields nginx's port, and a dict from each replica's port to its process."""
    front, *ports = (unused_port() for _ in range(3))
    public = f"--public-url=http://localhost:{front}{PREFIX}"
    with ExitStack() as stack:
        replicas = {}
        for port in ports:
            command = [*QVIZ, "--no-browser", f"--port={port}", public]
            replicas[port] = stack.enter_context(running(command, port, output=output))
        folder = Path(stack.enter_context(TemporaryDirectory()))
        used = {"8080": f"127.0.0.1:{front}", "8511": str(ports[0]), "8512": str(ports[1])}
        (folder / "nginx.conf").write_text(_configuration(used))
        nginx = [NGINX or "nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "error.log"]
        stack.enter_context(running(nginx, front))
        yield front, replicas


def _configuration(ports: dict[str, str]) -> str:
    manual = (CHECKOUT / "docs/hosting.md").read_text("utf-8")
    (block,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    block = re.sub("|".join(ports), lambda usual: ports[usual[0]], block)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    spare = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    return (
        "daemon off; master_process off; pid nginx.pid; events { worker_connections 4000; }\n"
        f"http {{ access_log off; {spare}\n{block} }}"
    )
