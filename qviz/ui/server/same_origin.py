"""Refuses WebSocket connections from other sites' pages."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

POLICY_VIOLATION = 1008


class SameOriginOnly:
    """Refuses a connection made by another site's page.

    Streamlit would refuse it too, but only after asking an outside service for this machine's
    public IP address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowed = scope["type"] != "websocket" or _is_ours(Headers(scope=scope))
        await (self.app if allowed else WebSocketClose(POLICY_VIOLATION))(scope, receive, send)


def _is_ours(headers: Headers) -> bool:
    origin = headers.get("origin")
    return (
        origin is None
        or urlsplit(origin).netloc == headers.get("host")
        or origin in st.get_option("server.corsAllowedOrigins")
    )
