"""The part of a site that is the same for every course. It is slow to make, so it is cached."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from qviz.lab.local import as_json
from qviz.lessons.guide import guide_parts
from qviz.lessons.markdown import Markdown
from qviz.page_files import PACKAGE, Files, font, player_files, plotly_script, read_tree, under
from qviz.publish.browser_python import can_compile, library_files, python_files, qviz_files
from qviz.publish.classics import finished_classics
from qviz.publish.files import digest, write_tree
from qviz.publish.folder import ENTRY_FILES
from qviz.publish.runtime import cache_folder

CREDITS = "This site uses Python, NumPy and Plotly: see their [licences](licences/README.txt)."


def app_files(runtime: Files, say: Callable[[str], object]) -> Files:
    page = read_tree(PACKAGE / "site" / "page")
    before, source, after = guide_parts()
    guide = Markdown().html(f"{before}```\n{source}```\n{after}\n{CREDITS}")
    return {
        **under("player", player_files()),
        **under("site", {name: data for name, data in page.items() if name not in ENTRY_FILES}),
        "plotly/plotly.min.js": plotly_script(),
        "site/source-sans.woff2": font(),
        "guide.html": f"<div>{guide}</div>".encode(),
        **_cached(lambda: _slow_files(runtime, say)),
    }


def _slow_files(runtime: Files, say: Callable[[str], object]) -> Files:
    say("Preparing Python and running Compare's classics. This is done once, and is slow.")
    classics = as_json(finished_classics()).encode()
    return under("python", python_files(runtime)) | {"classics.json": classics}


def _cached(make: Callable[[], Files]) -> Files:
    """The cache's folder is named for what went in and what came out, so damage is noticed."""
    makers = under("publish", read_tree(PACKAGE / "publish"))
    key = digest(qviz_files() | library_files() | makers | {"compiled": bytes(can_compile())})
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
