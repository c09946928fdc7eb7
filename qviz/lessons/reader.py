"""Reads a lesson's file: TOML between two lines of +++, and then Markdown."""

import re
from pathlib import Path
from typing import Any

from qviz.algorithms import AGENT, ALGORITHMS, DEFAULT_ALGORITHM
from qviz.errors import InputError, quoted
from qviz.lessons.fields import Fields, known, within
from qviz.lessons.format_1 import as_format_2
from qviz.lessons.lesson import Lesson
from qviz.lessons.markdown import headings
from qviz.lessons.question_reader import read_choice, read_questions
from qviz.run import Recipe, Run
from qviz.saved.options import CHARTS, PARTS, view_names
from qviz.settings import SETTINGS, Range, choose_settings
from qviz.toml_errors import read_toml
from qviz.worlds import DEFAULT_WORLD, World, parse_world
from qviz.worlds.catalogue import NAMES, built_in
from qviz.worlds.named import find_built_in

FORMAT = 2
BUTTONS = ("reset", "back", "step", "episode", "play", "jump", "steer", "predict", "diagnose")
EXTRAS = ("", "sizes", "starter file", "code")
SECTIONS = ("try it", "why")
_LAYOUT = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*\n(.*)", re.DOTALL)
_UNSPACED = re.compile(r"^##(?=(try it|why)[ \t]*$)", re.MULTILINE | re.IGNORECASE)
_WORDS = re.compile(r"[\w -]*[a-z][\w -]*")


def parse_lesson(text: str, key: str, folder: Path | None = None) -> Lesson:
    if not (parts := _LAYOUT.fullmatch("\n".join(text.splitlines()) + "\n")):
        raise InputError("A lesson must start with its data, between two lines of +++.")
    # The blank line stands for the +++, so line numbers are the file's.
    table = read_toml("The data", "\n" + parts[1])
    if Range("format", 1, 1000, whole=True).check(table.pop("format", 1)) > FORMAT:
        raise InputError(f"This qviz reads lessons up to format {FORMAT}. It needs a newer qviz.")

    fields, prose = Fields(as_format_2(table), "The lesson"), _sections(parts[2])
    world = _world(fields.take("world", str, DEFAULT_WORLD))
    algorithms = fields.some_of("algorithms", ALGORITHMS, []) or (DEFAULT_ALGORITHM,)
    extra = fields.one_of("extra", EXTRAS, "")
    if extra in ("starter file", "code") and AGENT in ALGORITHMS:  # The student's code was loaded.
        algorithms = tuple(dict.fromkeys((AGENT, *algorithms)))
    with within("[settings]"):
        settings = world.settings_with(fields.take("settings", dict, {}))
    recipe = Run.from_recipe(Recipe(world, algorithms[0], settings)).recipe
    with within("[predict]"):
        asked = Fields(fields.take("predict"), "It") if "predict" in fields else None
        predict = read_choice(asked) if asked else None

    read: dict[str, Any] = {
        "title": fields.take("title", str),
        "versus": _versus(fields.take("versus", dict, {}), recipe),
        "controls": fields.some_of("controls", SETTINGS, []),
        "buttons": fields.some_of("buttons", BUTTONS, list(BUTTONS[:6])),
        "show": fields.some_of("show", PARTS, []) or PARTS,
        "view": fields.one_of("view", ("", *view_names()), ""),
        "chart": fields.one_of("chart", ("", *CHARTS), ""),
        "relearn": fields.number(Range("relearn", 0, 100_000, whole=True), 0),
    }
    questions = fields.take("questions", object, [])
    fields.finish()
    return Lesson(
        key=key, recipe=recipe, algorithms=algorithms, extra=extra, predict=predict,
        intro=prose[""], try_it=prose["try it"], why=prose["why"],
        questions=read_questions(questions, recipe), folder=folder, **read,
    )  # fmt: skip


def _sections(text: str) -> dict[str, str]:
    """The text under each of the SECTIONS, and under "" what comes before them."""
    text = _UNSPACED.sub("## ", text)
    lines, starts, found = text.split("\n"), {"": (0, 0)}, list(headings(text, "##"))
    exact = {title.lower() for title, _, _ in found}
    for title, first, after in found:
        plain = title.lower().rstrip(".:?!")
        if (name := title.lower() if plain in exact else plain) in SECTIONS:
            if name in starts:
                raise InputError(f"The heading {quoted(title)} comes twice.")
            starts[name] = first, after
    _, *ends = *(first for first, _ in starts.values()), len(lines)
    spans = zip(starts.items(), ends, strict=True)
    # Only blank lines are trimmed. The spaces that begin a line may make it code.
    prose = {name: "\n".join(lines[after:end]).strip("\n") for (name, (_, after)), end in spans}
    return dict.fromkeys(SECTIONS, "") | prose


def _world(written: str) -> World:
    """What is neither a name nor a map is taken for a name if it has small letters."""
    if (name := written.strip()).lower() not in map(str.lower, NAMES):
        try:
            return parse_world(written, "Lesson")
        except InputError as error:
            if not _WORDS.fullmatch(name):
                raise InputError(f"world: {error}") from None
    return built_in(find_built_in(name))


def _versus(table: dict[str, Any], first: Recipe) -> Recipe | None:
    """The first learner, but for the algorithm and any settings that the table names."""
    if not table:
        return None
    settings = dict(table)
    with within("[versus]"):
        algorithm = known("algorithm", settings.pop("algorithm", first.algorithm), ALGORITHMS)
        second = Recipe(first.world, algorithm, choose_settings(first.settings._asdict(), settings))
        return Run.from_recipe(second).recipe
