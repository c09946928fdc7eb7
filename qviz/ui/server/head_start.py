"""Has the browser fetch Plotly and the player while Streamlit's own page is still starting.

Otherwise it would hear of them only from the first run of the script.
"""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qviz.ui.server.paths import asset_path, our_path


class HeadStart:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].startswith(our_path() + "/"):
            await self.app(scope, receive, send)
            return
        is_page = False

        async def send_with_script(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_page = "text/html" in headers.get("content-type", "")
                # A stored copy of the page would name the scripts of an earlier release.
                for name in ("content-length", "etag", "last-modified") if is_page else ():
                    del headers[name]
            elif is_page and "body" in message:
                script = f'<script type="module" async src="{asset_path()}/player/mount.js">'
                added = f"{script}</script></head>".encode()
                message["body"] = message["body"].replace(b"</head>", added)
            await send(message)

        await self.app(scope, receive, send_with_script)
