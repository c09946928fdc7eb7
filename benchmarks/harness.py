"""A real server, for the benchmarks and the browser tests."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

CHECKOUT = Path(__file__).parent.parent
QVIZ = (sys.executable, "-m", "qviz")
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run")
SECONDS_TO_START = 90


def unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str], port: int, folder: Path = CHECKOUT, output: IO[str] | None = None
) -> Iterator[str]:
    """Run a server until the block ends. Yields its address, once it listens on the port."""
    with running(command, port, folder, output):
        yield f"http://localhost:{port}"


@contextmanager
def running(
    command: Sequence[str], port: int, folder: Path = CHECKOUT, output: IO[str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Like `serving`, but yields the server's process."""
    server = subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output or subprocess.DEVNULL,
        stderr=output,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
    )
    try:
        deadline = time.monotonic() + SECONDS_TO_START
        while not _is_listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start.")
            time.sleep(0.1)
        yield server
    finally:
        _kill_with_helpers(server)


def _kill_with_helpers(server: subprocess.Popen[bytes]) -> None:
    """A helper that is still starting would notice its server's end only after writing files."""
    if server.poll() is None:
        process = psutil.Process(server.pid)
        process.suspend()  # So that it starts no more helpers.
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
