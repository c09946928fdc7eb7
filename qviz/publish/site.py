"""Puts a site together from its parts."""

import json
from collections.abc import Callable
from pathlib import Path
from string import Template
from urllib.parse import quote

from qviz.exact import solve
from qviz.figures.boards.thumbnail import thumbnail
from qviz.page_files import PACKAGE, Files, under
from qviz.publish.app import app_files
from qviz.publish.browser_python import can_compile
from qviz.publish.course import course_files
from qviz.publish.files import digest
from qviz.publish.folder import ENTRY_FILES, check_folder, replace_site
from qviz.publish.licences import licence_files
from qviz.publish.runtime import cached_runtime, read_runtime
from qviz.rl.planning.path import greedy_path
from qviz.worlds import DEFAULT_WORLD
from qviz.worlds.catalogue import built_in

PAGE = PACKAGE / "site" / "page"
# The served Lab's links to a lesson have /lessons in their path.
TO_LESSONS = b"""<!doctype html>
<meta charset="utf-8">
<title>qviz</title>
<script>location.replace(`../${location.search || "?page=lessons"}`)</script>
"""


def publish(
    folder: Path,
    lessons: Path | None = None,
    worlds: Path | None = None,
    runtime: Path | None = None,
    say: Callable[[str], object] = print,
) -> Files:
    """Whatever can be refused quickly is checked first. Returns the site's files."""
    check_folder(folder)
    course = course_files(lessons, worlds, say)
    python = read_runtime(runtime) if runtime else cached_runtime(say)
    if not can_compile():
        say("Node.js is not installed, so the site will be slower to start.")
    site, version = site_files(app_files(python, say), course)
    site |= under("licences", licence_files(python))
    replace_site(folder, site, version)
    return site


def site_files(app: Files, course: Files) -> tuple[Files, str]:
    """The files and their version. Folders are named for their contents, so no cache goes stale."""
    template, worker = (PAGE / name for name in ENTRY_FILES)
    version = digest(app | course | {file.name: file.read_bytes() for file in (template, worker)})
    folders = {"app": f"app-{digest(app)}", "course": f"course-{version}"}
    fetched = [data for name, data in app.items() if name.endswith((".zip", ".wasm"))]
    page = Template(template.read_text("utf-8")).substitute(
        app=folders["app"],
        version=version,
        site=json.dumps(folders | {"bytes": sum(map(len, fetched))}),
        icon="data:image/svg+xml," + quote((PACKAGE / "ui" / "icon.svg").read_bytes()),
        picture=_picture(),
    )
    kept = under(folders["app"], app) | under(folders["course"], course)
    # A page that is fetched by its usual name might be from a later publishing than the rest.
    kept[offline_page := f"{folders['course']}/offline-page.htm"] = page.encode()
    site = json.dumps({"files": sorted(kept), "page": offline_page})
    at_the_root = {
        "service-worker.js": f"self.site = {site};\n".encode() + worker.read_bytes(),
        "index.html": page.encode(),
        "lessons/index.html": TO_LESSONS,
    }
    return kept | at_the_root, version


def _picture() -> str:
    world = built_in(DEFAULT_WORLD)
    return thumbnail(world, greedy_path(world.mdp, solve(world).q))
