"""What qviz adds to Streamlit's server."""

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from qviz.page_files import plotly_script
from qviz.ui.server.compressed import CompressedOnce
from qviz.ui.server.downloads import serve_download
from qviz.ui.server.head_start import HeadStart
from qviz.ui.server.lessons import serve_lessons
from qviz.ui.server.paths import ASSETS, asset_path, lessons_path, our_path, player_socket_path
from qviz.ui.server.player_socket import serve_player
from qviz.ui.server.same_origin import SameOriginOnly


def routes() -> list[BaseRoute]:
    return [
        WebSocketRoute(player_socket_path(), serve_player),
        Route(lessons_path(), serve_lessons, methods=["POST"]),
        Route(f"{our_path()}/download/{{key}}", serve_download),
        Route(f"{asset_path()}/plotly/plotly.min.js", _serve_plotly),
        *(Mount(f"{asset_path()}/{n}", StaticFiles(directory=path)) for n, path in ASSETS.items()),
    ]


def _serve_plotly(request: Request) -> Response:
    return Response(plotly_script(), media_type="text/javascript")


def middleware() -> list[Middleware]:
    return [Middleware(SameOriginOnly), Middleware(CompressedOnce), Middleware(HeadStart)]
