"""Files that are made only when they are asked for.

Streamlit's own download button gives each version of a file a new URL, and soon deletes the old
one. A browser that is slightly out of date then gets an error.
"""

from collections.abc import Callable
from secrets import token_urlsafe
from typing import Any
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from qviz.errors import InputError
from qviz.ui.server.paths import our_path
from qviz.ui.visitor import per_session

EXPIRED_MESSAGE = "This download is no longer on the server. Go back to qviz, and ask for it again."


class Download:
    """The file behind one visitor's download button. It is freed when the visitor leaves."""

    def __init__(self) -> None:
        self.key, self.name = token_urlsafe(), ""
        self.make: Callable[[], str] = str
        _downloads[self.key] = self


_downloads: WeakValueDictionary[str, Download] = WeakValueDictionary()


def download_button(label: str, name: str, make: Callable[[], str], **options: Any) -> None:
    download = per_session(f"download {label}", Download)
    download.name, download.make = name, make
    st.link_button(label, f"{our_path()}/download/{download.key}", **options)


def serve_download(request: Request) -> Response:
    if not (download := _downloads.get(request.path_params["key"])):
        return PlainTextResponse(EXPIRED_MESSAGE, status_code=404)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(download.name)}"}
    try:
        return Response(download.make(), headers=headers, media_type="application/octet-stream")
    except InputError as error:
        return PlainTextResponse(f"This download could not be made. {error}", status_code=503)
