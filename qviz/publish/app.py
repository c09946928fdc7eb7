"""The part of a site that is the same for every course. It is slow to make, so it is cached."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from qviz.lab.local import as_json
from qviz.lessons.guide import guide_parts
from qviz.lessons.markdown import to_html
from qviz.publish.browser_python import can_compile, library_files, python_files
from qviz.publish.classics import finished_classics
from qviz.publish.files import PACKAGE, Files, digest, read_tree, under, write_tree
from qviz.publish.runtime import cache_folder

AT_THE_ROOT = ("index.html", "service-worker.js")
PAGES = ("player/", "site/page/")
CREDITS = "This site uses Python, NumPy and Plotly: see their [licences](licences/README.txt)."


def app_files(runtime: Files, say: Callable[[str], object]) -> Files:
    page = read_tree(PACKAGE / "site" / "page")
    before, source, after = guide_parts()
    guide = to_html(f"{before}```\n{source}```\n{after}\n{CREDITS}")
    return {
        **under("player", read_tree(PACKAGE / "player")),
        **under("site", {name: data for name, data in page.items() if name not in AT_THE_ROOT}),
        "plotly/plotly.min.js": (files("plotly") / "package_data/plotly.min.js").read_bytes(),
        "guide.html": f"<div>{guide}</div>".encode(),
        **_cached(lambda: _slow_files(runtime, say)),
    }


def _slow_files(runtime: Files, say: Callable[[str], object]) -> Files:
    say("Preparing Python and running Compare's classics. This is done once, in about a minute.")
    classics = as_json(finished_classics()).encode()
    return under("python", python_files(runtime)) | {"classics.json": classics}


def _cached(make: Callable[[], Files]) -> Files:
    """The cache's folder is named for what went in and what came out, so damage is noticed."""
    ours = {name: data for name, data in read_tree(PACKAGE).items() if not name.startswith(PAGES)}
    key = digest(ours | library_files() | {"compiled": bytes(can_compile())})
    cache = cache_folder() / "built"
    with suppress(OSError):
        for folder in cache.glob(f"{key}-*"):
            if folder.name == f"{key}-{digest(kept := read_tree(folder))}":
                return kept
    made = make()
    with suppress(OSError):  # With nowhere to keep it, it is made each time.
        shutil.rmtree(cache, ignore_errors=True)
        write_tree(Path(cache, f"{key}-{digest(made)}"), made)
    return made
