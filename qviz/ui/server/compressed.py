"""Sends scripts and styles compressed, having compressed each only once.

Streamlit sends its own files uncompressed, and would compress Plotly again for each student.
"""

import asyncio
import gzip

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_FILES = 1000
SUFFIXES = (".js", ".css")
HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, max-age=31536000, immutable",  # Their paths change when they do.
}


class CompressedOnce:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._ready: dict[str, Response] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = None
        if scope.get("method") == "GET" and scope["path"].endswith(SUFFIXES):
            accepts_gzip = "gzip" in Headers(scope=scope).get("accept-encoding", "")
            response = await self._compressed(scope) if accepts_gzip else None
        await (response or self.app)(scope, receive, send)

    async def _compressed(self, scope: Scope) -> Response | None:
        if (path := scope["path"]) in self._ready or len(self._ready) >= MOST_FILES:
            return self._ready.get(path)
        messages: list[Message] = []

        async def handle(message: Message) -> None:
            messages.append(message)

        # Everyone gets this copy, so it is read to its end even if the first to ask has left.
        never_disconnects: Receive = asyncio.Queue[Message]().get
        await self.app({**scope, "headers": [], "extensions": {}}, never_disconnects, handle)
        kind = Headers(raw=messages[0]["headers"]).get("content-type", "")
        if messages[0]["status"] != 200 or not ("javascript" in kind or "css" in kind):
            return None
        whole = b"".join(message.get("body", b"") for message in messages)
        packed = await asyncio.to_thread(gzip.compress, whole, 4)
        return self._ready.setdefault(path, Response(packed, headers=HEADERS, media_type=kind))
