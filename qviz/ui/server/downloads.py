"""Files that are made only when they are asked for.

Streamlit's own download button can do that, but it fails if a rerun comes between click and file.
"""

from collections.abc import Callable
from secrets import token_urlsafe
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from qviz.ui.server.paths import our_path
from qviz.ui.visitor import kept

GONE = "This download is no longer on the server. Go back to qviz, and ask for it again."


class Offer:
    """One visitor's file of one name. It goes when they do."""

    def __init__(self, name: str) -> None:
        self.name, self.key = name, token_urlsafe()
        self.make: Callable[[], str] = str
        _offers[self.key] = self


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def download_address(name: str, make: Callable[[], str]) -> str:
    offer = kept(f"download {name}", lambda: Offer(name))
    offer.make = make
    return f"{our_path()}/download/{offer.key}"


def serve_download(request: Request) -> Response:
    if not (offer := _offers.get(request.path_params["key"])):
        return PlainTextResponse(GONE, status_code=404)
    headers = {"Content-Disposition": f'attachment; filename="{offer.name}"'}
    return Response(offer.make(), headers=headers, media_type="application/octet-stream")
