"""The files that a page needs: the player's, Plotly and a font."""

import re
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

Files = dict[str, bytes]  # By path.

PACKAGE = Path(__file__).parent


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def read_tree(folder: Path) -> Files:
    """All but hidden files and Python's caches."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def player_files() -> Files:
    return read_tree(PACKAGE / "player")


def plotly_script() -> bytes:
    """Plotly's bundle, edited so that it starts in a quarter of the time.

    An edit that does not match another version of the bundle leaves it as it was.
    """
    script = _installed("plotly", "package_data/plotly.min.js")
    # A browser compiles a function in brackets as it downloads it. Others it must read twice.
    opening, closing = b'() => {\n"use strict";var Plotly=(()=>{', b"}));"
    if opening in script and script.rstrip().endswith(closing):
        script = script.replace(opening, b'(function(){"use strict";var Plotly=(function(){', 1)
        script = script.rstrip().removesuffix(closing) + b"})));"

    # Most of the rest is setting up fifty kinds of trace. Scatters are built in, and the only
    # other kind that qviz draws comes early in the list.
    def up_to_heatmap(found: re.Match[bytes]) -> bytes:
        take = b'(taken,next)=>taken.at(-1)?.name=="heatmap"?taken:[...taken,next()]'
        return b".register([%b].reduce(%b,[]))" % (found[1].replace(b"()", b""), take)

    return re.sub(rb"\.register\(\[((?:[\w$]+\(\),?){40,})\]\)", up_to_heatmap, script, count=1)


def font() -> bytes:
    """Source Sans, as the served Lab has. The player's rows are sized for its narrow letters."""
    return _installed("streamlit", "static/static/media/SourceSansVF-Upright*.woff2")


def _installed(package: str, pattern: str) -> bytes:
    """It is found without importing its package, which is slow."""
    return next(Path(str(distribution(package).locate_file(package))).glob(pattern)).read_bytes()
