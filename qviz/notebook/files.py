"""The player's files. A notebook has no web server of ours, so they go in one message."""

import gzip
import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from qviz.page_files import font, player_files, plotly_script, read_tree, under


@cache
def _texts() -> dict[str, str]:
    here = {
        name: data
        for name, data in read_tree(Path(__file__).parent).items()
        if name.startswith("view.")
    }
    files = under("player", player_files()) | under("notebook", here)
    return {name: data.decode() for name, data in files.items()}


def version() -> str:
    """Widgets with the same version share one copy of the files in a page."""
    return sha256(repr(sorted(_texts().items())).encode()).hexdigest()[:12]


@cache
def packed_files() -> bytes:
    large = {"plotly/plotly.min.js": plotly_script().decode(), "font": b64encode(font()).decode()}
    return gzip.compress(json.dumps(_texts() | large).encode(), 1)
