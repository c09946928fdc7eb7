"""A real server and a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, Error, Playwright

CHECKOUT = Path(__file__).parent.parent
QVIZ = (sys.executable, "-m", "qviz")
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run")
SECONDS_TO_START = 90
BROWSER_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)


def unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str], port: int, folder: Path = CHECKOUT, output: IO[str] | None = None
) -> Iterator[str]:
    """Run a command until the block ends. Gives its address, once it listens on the port."""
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
        yield f"http://localhost:{port}"
    finally:
        server.kill()
        server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch_browser(playwright: Playwright) -> Browser | None:
    """An installed Chromium or Chrome, else Playwright's own, else None."""
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser")))
    for path, channel in [*((path, None) for path in on_path), (None, "chrome"), (None, None)]:
        with suppress(Error):
            return playwright.chromium.launch(
                executable_path=path, channel=channel, args=BROWSER_FLAGS
            )
    return None
