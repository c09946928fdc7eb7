"""Files that are made only when they are asked for.

Streamlit's own download button has a new address for each version of its file, and the old one
soon goes. A browser that is a moment behind then gets an error.
"""

from collections.abc import Callable
from secrets import token_urlsafe
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from qviz.ui.server.paths import our_path
from qviz.ui.visitor import per_session

GONE = "This download is no longer on the server. Go back to qviz, and ask for it again."


class Offer:
    """What one visitor's button gives. It goes when they do."""

    def __init__(self) -> None:
        self.key, self.name = token_urlsafe(), ""
        self.make: Callable[[], str] = str
        _offers[self.key] = self


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def download_button(label: str, name: str, make: Callable[[], str], **options: Any) -> None:
    offer = per_session(f"download {label}", Offer)
    offer.name, offer.make = name, make
    st.link_button(label, f"{our_path()}/download/{offer.key}", **options)


def serve_download(request: Request) -> Response:
    if not (offer := _offers.get(request.path_params["key"])):
        return PlainTextResponse(GONE, status_code=404)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(offer.name)}"}
    return Response(offer.make(), headers=headers, media_type="application/octet-stream")
