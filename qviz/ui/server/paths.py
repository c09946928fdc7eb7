"""Where the routes that qviz adds to Streamlit are."""

from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import streamlit as st

_PACKAGE = Path(__file__).parents[2]
ASSETS = {"player": _PACKAGE / "player", "js": _PACKAGE / "ui" / "js"}


def our_path() -> str:
    """The prefix of qviz's routes. Streamlit adds its base path only to its own routes."""
    return "/" + f"{str(st.get_option('server.baseUrlPath')).strip('/')}/qviz".lstrip("/")


def player_socket_path() -> str:
    return f"{our_path()}/player"


def lessons_path() -> str:
    return f"{our_path()}/lessons"


@cache
def asset_path() -> str:
    """The path of the static files. It includes their hash, so cached copies are never stale."""
    digest = sha256(version("plotly").encode() + (_PACKAGE / "page_files.py").read_bytes())
    for file in sorted(file for folder in ASSETS.values() for file in folder.rglob("*.*")):
        digest.update(file.read_bytes())
    return f"{our_path()}/{digest.hexdigest()[:12]}"
