"""What a link or a lesson can say about how the Lab looks. None of it changes a run."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from qviz.algorithms import ALGORITHMS
from qviz.errors import InputError, quoted, unknown
from qviz.settings import Choice, Range

PARTS = ("world", "values", "equation", "td", "chart", "controls")
CHARTS = ("return", "steps", "arrows", "error")
VIEWS = ("q", "table", "visits", "exact", "error", "soft", "chances", "v")


@dataclass(frozen=True)
class PageOptions:
    speed: float = 30
    relearn: bool = False
    present: bool = False
    show: tuple[str, ...] = PARTS
    view: tuple[str, ...] = ()  # For each learner, or one for both. See `view_names`.
    chart: str = ""  # If it is empty, the learners' usual one.
    all_numbers: bool = False


def view_name(title: str) -> str:
    """What a link calls one of an algorithm's own tables."""
    return title.lower().replace(" ", "-")


def view_names() -> list[str]:
    own = (title for algorithm in ALGORITHMS.values() for title in algorithm.captions.tables)
    return list(dict.fromkeys(["world", *VIEWS, *map(view_name, own)]))


def _one_of(kind: str, known: Collection[str], text: str) -> str:
    if text.lower() not in known:
        raise unknown(kind, text, known)
    return text.lower()


def _some_of(kind: str, known: Collection[str], text: str) -> list[str]:
    return [_one_of(kind, known, name) for name in text.replace(",", " ").split() or [""]]


def _parts(text: str) -> tuple[str, ...]:
    named = _some_of("part", PARTS, text)
    return tuple(part for part in PARTS if part in named)


def _views(text: str) -> tuple[str, ...]:
    if len(views := _some_of("view", view_names(), text)) > 2:
        raise InputError(f"view takes a name for each of two learners at most, not {quoted(text)}.")
    return tuple(views)


def _switch(name: str, text: str) -> bool:
    return bool(Choice(name, 0, 1, whole=True, default=0, label="", symbol="", help="").parse(text))


# How each of the fields of PageOptions is read from a link.
OPTIONS: Mapping[str, Callable[[str], Any]] = {
    "speed": Range("speed", 1, 10_000).parse,
    **{name: partial(_switch, name) for name in ("relearn", "present", "all_numbers")},
    "show": _parts,
    "view": _views,
    "chart": partial(_one_of, "chart", CHARTS),
}
