"""What the server adds to Streamlit: it serves the player and Plotly, and turns strangers away."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from qviz.experiment.classics import OPENING_CLASSIC
from qviz.experiment.jobs import classic_job
from qviz.lab.seats import tidy_rooms
from qviz.ui.player_socket import serve_player
from qviz.ui.visitor import SECONDS_BETWEEN_ROLL_CALLS, call_the_roll

PLAYER = Path(__file__).parent / "player"
POLICY_VIOLATION = 1008


def _our_path() -> str:
    """Streamlit leaves its base path off routes that are not its own."""
    return "/" + f"{str(st.get_option('server.baseUrlPath')).strip('/')}/qviz".lstrip("/")


def player_socket_path() -> str:
    return f"{_our_path()}/player"


@cache
def asset_path() -> str:
    """Where the player's files are served. It changes with them, so no browser keeps old ones."""
    digest = sha256(version("plotly").encode())
    for file in sorted(PLAYER.rglob("*.*")):
        digest.update(file.read_bytes())
    return f"{_our_path()}/{digest.hexdigest()[:12]}"


def routes() -> list[BaseRoute]:
    plotly = StaticFiles(directory=str(files("plotly") / "package_data"))
    return [
        WebSocketRoute(player_socket_path(), serve_player),
        Mount(f"{asset_path()}/plotly", plotly),
        Mount(f"{asset_path()}/player", StaticFiles(directory=PLAYER)),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    gc.freeze()  # What is loaded by now stays, so collections need not go through it.
    tidy_rooms()
    classic_job(OPENING_CLASSIC)  # So that it is finished by the time anyone looks.
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()


async def _tidy_up() -> None:
    """Give back the memory of visitors who have left, once they have stopped leaving."""
    untidy = False
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_ROLL_CALLS)
        if not (leaving := call_the_roll()) and untidy:
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # It keeps freed memory unless it is asked.
                ctypes.CDLL(None).malloc_trim(0)
            tidy_rooms()
        untidy = leaving


class SameOriginOnly:
    """Refuses a connection made by another site's page.

    Streamlit would refuse it too, but only after asking an outside service for its own address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        welcome = scope["type"] != "websocket" or _is_ours(Headers(scope=scope))
        await (self.app if welcome else WebSocketClose(POLICY_VIOLATION))(scope, receive, send)


def _is_ours(headers: Headers) -> bool:
    origin = headers.get("origin")
    return (
        origin is None
        or urlsplit(origin).netloc == headers.get("host")
        or origin in st.get_option("server.corsAllowedOrigins")
    )


def middleware() -> list[Middleware]:
    return [Middleware(SameOriginOnly)]
