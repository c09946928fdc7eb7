"""One lesson, and how it is read from its file."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from qviz.algorithms import AGENT, ALGORITHMS, DEFAULT_ALGORITHM
from qviz.errors import InputError, quoted, unknown
from qviz.lessons.challenge import FACTS, Challenge, Need
from qviz.run import Recipe, Run
from qviz.saved.options import CHARTS, PARTS, view_names
from qviz.settings import SETTINGS, Range, choose_settings
from qviz.toml_errors import toml_error
from qviz.worlds import DEFAULT_WORLD, parse_world
from qviz.worlds.catalogue import NAMES, built_in

FORMAT = 1
BUTTONS = ("reset", "back", "step", "episode", "play", "jump", "steer", "predict", "diagnose")
EXTRAS = ("", "sweeps", "sizes", "starter file", "code")
_LAYOUT = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*\n(.*)", re.DOTALL)
_HEADING = re.compile(r"^##[ \t]*(?:try it|why)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_NAMES = {str: "text", list: "a list", dict: "a table", bool: "true or false"}


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str
    right: bool


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]

    def option(self, text: str | None) -> Option | None:
        return next((option for option in self.options if option.text == text), None)


@dataclass(frozen=True)
class Lesson:
    key: str  # Progress is stored under it.
    title: str
    recipe: Recipe
    versus: Recipe | None  # A second learner.
    algorithms: tuple[str, ...]  # The student's choices. The first is the default.
    controls: tuple[str, ...]
    buttons: tuple[str, ...]
    show: tuple[str, ...]
    view: str  # If it is empty, the Lab's usual one.
    chart: str
    extra: str
    intro: str
    predict: Question
    try_it: str
    why: str
    ending: Question | Challenge


class Fields:
    """A TOML table whose keys are taken one by one, so that any left over can be named."""

    def __init__(self, table: object, where: str) -> None:
        if not isinstance(table, dict):
            raise InputError(f"{where} must be a table, not {quoted(table)}.")
        self._table, self._where, self._known = table, where, list[str]()

    def take(self, key: str, kind: type, default: Any = None) -> Any:
        self._known.append(key)
        value = self._table.get(key, default)
        if value is None:
            raise InputError(f"{self._where} has no {key}.")
        if kind is float:
            return Range(key).check(value) if key in self._table else value
        if not isinstance(value, kind):
            raise InputError(f"{key} must be {_NAMES[kind]}, not {quoted(value)}.")
        return value

    def one_of(self, key: str, known: Collection[str], default: str | None = None) -> str:
        return _known(key, self.take(key, str, default), known)

    def some_of(self, key: str, known: Collection[str], default: list[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_known(key, n, known) for n in self.take(key, list, default)))

    def finish(self) -> None:
        for key in self._table:
            _known(f"key in {self._where},", key, self._known)


def _known(kind: str, name: object, known: Collection[str]) -> str:
    if not isinstance(name, str) or name not in known:
        raise unknown(kind, name, known)
    return name


def parse_lesson(text: str, key: str) -> Lesson:
    if not (parts := _LAYOUT.fullmatch("\n".join(text.splitlines()) + "\n")):
        raise InputError("A lesson must start with its data, between two lines of +++.")
    data = "\n" + parts[1]  # The blank line stands for the +++, so line numbers are the file's.
    try:
        table = tomllib.loads(data)
    except (ValueError, RecursionError) as error:
        raise toml_error("The data", data, error) from None
    fields = Fields(table, "The lesson")
    if fields.take("format", float, FORMAT) != FORMAT:
        raise InputError(
            f"This qviz reads lessons of format {FORMAT}. A newer one needs a newer qviz."
        )
    prose = [part.strip() for part in _HEADING.split(parts[2])]
    if len(prose) != 3:
        raise InputError('The text must have two headings: "## Try it", then "## Why".')

    written = fields.take("world", str, DEFAULT_WORLD)
    is_name = written in NAMES or ("\n" not in written.strip() and written.islower())
    world = built_in(_known("world", written, NAMES)) if is_name else parse_world(written, "Lesson")
    algorithms = fields.some_of("algorithms", ALGORITHMS, []) or (DEFAULT_ALGORITHM,)
    extra = fields.one_of("extra", EXTRAS, "")
    if extra in ("starter file", "code") and AGENT in ALGORITHMS:  # The student's code was loaded.
        algorithms = tuple(dict.fromkeys((AGENT, *algorithms)))
    settings = world.settings_with(fields.take("settings", dict, {}))
    if ("check" in table) == ("challenge" in table):
        raise InputError("A lesson must end with either a [check] or a [challenge].")

    recipe = Run.from_recipe(Recipe(world, algorithms[0], settings)).recipe
    lesson = Lesson(
        key=key,
        title=fields.take("title", str),
        recipe=recipe,
        versus=_versus(fields.take("versus", dict, {}), recipe),
        algorithms=algorithms,
        controls=fields.some_of("controls", SETTINGS, []),
        buttons=fields.some_of("buttons", BUTTONS, list(BUTTONS[:6])),
        show=fields.some_of("show", PARTS, []) or PARTS,
        view=fields.one_of("view", ("", *view_names()), ""),
        chart=fields.one_of("chart", ("", *CHARTS), ""),
        extra=extra,
        intro=prose[0],
        predict=_question(Fields(fields.take("predict", dict), "[predict]")),
        try_it=prose[1],
        why=prose[2],
        ending=_question(Fields(fields.take("check", dict), "[check]"))
        if "check" in table
        else _challenge(Fields(fields.take("challenge", dict), "[challenge]")),
    )
    fields.finish()
    return _with_value_iteration(lesson) if extra == "sweeps" else lesson


def _with_value_iteration(lesson: Lesson) -> Lesson:
    """Format 1's extra = "sweeps" opened on value iteration, with the lesson's board behind it."""
    ending = lesson.ending
    if isinstance(ending, Challenge):
        by_an_agent = Need("An agent has learned it, not a planner", "plans", at_most=0)
        ending = replace(ending, needs=(*ending.needs, by_an_agent))
    return replace(
        lesson,
        recipe=replace(lesson.recipe, algorithm="value-iteration"),
        algorithms=tuple(dict.fromkeys(("value-iteration", *lesson.algorithms))),
        buttons=tuple(dict.fromkeys((*lesson.buttons, "back", "episode"))),
        show=tuple(part for part in PARTS if part in (*lesson.show, "chart")),
        extra="",
        ending=ending,
    )


def _versus(table: dict[str, Any], first: Recipe) -> Recipe | None:
    """The first learner, but for the algorithm and any settings that the table names."""
    if not table:
        return None
    settings = dict(table)
    algorithm = _known("algorithm", settings.pop("algorithm", first.algorithm), ALGORITHMS)
    second = Recipe(first.world, algorithm, choose_settings(first.settings._asdict(), settings))
    return Run.from_recipe(second).recipe


def _question(fields: Fields) -> Question:
    text, options = fields.take("question", str), []
    for option in (Fields(table, "An option") for table in fields.take("options", list)):
        words = option.take("text", str), option.take("feedback", str)
        options.append(Option(*words, option.take("right", bool, False)))
        option.finish()
    fields.finish()
    if len({option.text for option in options}) != max(len(options), 2):
        raise InputError(f"The question {quoted(text)} needs at least two options, all different.")
    if not any(option.right for option in options):
        raise InputError(f"The question {quoted(text)} has no option with right = true.")
    return Question(text, tuple(options))


def _challenge(fields: Fields) -> Challenge:
    task, feedback, needs = fields.take("task", str), fields.take("feedback", str), []
    for need in (Fields(table, "A need") for table in fields.take("needs", list)):
        bounds = (
            need.take("at_least", float, Need.at_least),
            need.take("at_most", float, Need.at_most),
        )
        needs.append(Need(need.take("says", str), need.one_of("fact", FACTS), *bounds))
        need.finish()
        if bounds == (Need.at_least, Need.at_most) or bounds[0] > bounds[1]:
            raise InputError(
                f"The need {quoted(needs[-1].says)} must have at_least, at_most, or both in order."
            )
    fields.finish()
    if not needs:
        raise InputError("A challenge must have at least one need.")
    return Challenge(task, tuple(needs), feedback)
