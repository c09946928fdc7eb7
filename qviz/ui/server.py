"""What the server adds to Streamlit: it serves the player and Plotly, and turns strangers away."""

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
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from qviz.experiment.classics import OPENING_CLASSIC
from qviz.experiment.jobs import classic_job

PLAYER = Path(__file__).parent / "player"
POLICY_VIOLATION = 1008


@cache
def asset_path() -> str:
    """Where the player's files are served. It changes with them, so no browser keeps old ones."""
    digest = sha256(version("plotly").encode())
    for file in sorted(PLAYER.rglob("*.*")):
        digest.update(file.read_bytes())
    # Streamlit leaves its base path off routes that are not its own.
    parts = (str(st.get_option("server.baseUrlPath")).strip("/"), "qviz", digest.hexdigest()[:12])
    return "/" + "/".join(filter(None, parts))


def routes() -> list[BaseRoute]:
    plotly = StaticFiles(directory=str(files("plotly") / "package_data"))
    return [
        Mount(f"{asset_path()}/plotly", plotly),
        Mount(f"{asset_path()}/player", StaticFiles(directory=PLAYER)),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Start on the Compare page's first experiment, so that it is finished when anyone looks."""
    classic_job(OPENING_CLASSIC)
    yield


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
