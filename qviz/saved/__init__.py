"""Saves and opens runs as links or small files, which hold a recipe and no Q-values."""

import os
from pathlib import Path

from qviz.doubts import warn_of
from qviz.errors import InputError
from qviz.run import Run
from qviz.saved.bookmark import Bookmark
from qviz.saved.file import LARGEST_RUN, read_run_file, write_run_file
from qviz.saved.link import address_for, read_query, write_query
from qviz.text_files import read_bytes, replace_file

__all__ = ["Bookmark", "address_of", "link_to", "open_run", "open_runs", "save_run"]


def save_run(run: Run, path: str | os.PathLike[str]) -> None:
    """Write a run, at this step, to a JSON file. If that fails, any old file is as it was."""
    text = write_run_file(Bookmark(run.recipe, run.steps))
    replace_file(Path(path), lambda new: new.write_text(text, "utf-8"))


def link_to(run: Run, site: str = "http://localhost:8501") -> str:
    """A link that opens a run, at this step, in the Lab at a site."""
    return f"{site.rstrip('/')}/{address_of(Bookmark(run.recipe, run.steps))}"


def address_of(bookmark: Bookmark) -> str:
    """The part of a link after the site's address, starting with ? or #."""
    bookmark.check_shareable()
    return address_for(write_query(bookmark))


def open_run(source: str | os.PathLike[str]) -> Run:
    """The run in a file or a link, at its step. Of two learners, it is the first."""
    return open_runs(source)[0]


def open_runs(source: str | os.PathLike[str]) -> list[Run]:
    """The run of each learner in a file or a link. A link is only read, never visited."""
    text = os.fspath(source).strip()
    if "://" in text or (("?" in text or "#" in text) and not os.path.lexists(text)):
        before, _, fragment = text.partition("#")
        query = before.partition("?")[2] or fragment
        link = read_query(query)
        if link.errors or not query:
            raise InputError(" ".join(link.errors[:3]) or "This link holds no run.")
        warn_of(link.doubts)
        runs = link.bookmark.open()
        ticks_left = min(run.algorithm.step_limit for run in runs) - link.bookmark.step
        for run in runs:
            run.advance(run.steps + ticks_left, link.episodes)
        return runs
    data = read_bytes(Path(source), LARGEST_RUN)
    try:
        return read_run_file(data).open()
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
