"""Links to the Lab.

A typed link, such as ?world=cliff&alpha=0.5, takes the current defaults for whatever it leaves out.
A shared link has a `format` and lists everything, and any error in it refuses the whole link.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from qviz.algorithms import find_algorithm, usual_algorithm
from qviz.doubts import doubts
from qviz.errors import InputError, unknown
from qviz.rl.settings import Settings
from qviz.run import Recipe
from qviz.run.run import EPISODES
from qviz.saved.bookmark import (
    FORMAT,
    STEP,
    Bookmark,
    as_object,
    check_format,
    checked_recipe,
    read_json,
    require,
    written_changes,
)
from qviz.saved.file import LARGEST_RUN
from qviz.saved.packing import pack, unpack
from qviz.settings import OTHER_NAMES, SETTINGS, Choice, Range, choose_settings, written
from qviz.worlds import (
    BUILT_IN,
    DEFAULT_WORLD,
    GridWorld,
    World,
    load_world,
    parse_world,
    world_text,
)
from qviz.worlds.reader import LARGEST_FILE

SPEED = Range("speed", 1, 10_000)
USUAL_SPEED = 5
CLASS_SITE = "QVIZ_CLASS_SITE"  # Environment variable: the address Share uses for localhost.
WORLD_FILE = "edit_map"
LONGEST_QUERY = 7000  # Servers and mail programs start to refuse links at about 8,000 characters.
ADDED_BY_OTHER_SITES = ("utm_", "fbclid", "gclid", "embed")
FURTHEST = replace(STEP, name="furthest")
RELEARN = Choice("relearn", 0, 1, whole=True, default=0, label="", symbol="", help="")
_OF_THE_PAGE = (STEP, EPISODES, SPEED, FURTHEST, RELEARN)
_NUMBERS = {limits.name: limits for limits in (*SETTINGS.values(), *_OF_THE_PAGE)}


@dataclass
class Link:
    """What a link asks for, and what its reader should be told."""

    bookmark: Bookmark
    episodes: int = 0  # Train on until this many are finished, if the step comes before that.
    speed: float = USUAL_SPEED
    furthest: int = 0  # The last step on the scrubber.
    relearn: bool = False
    earlier: Bookmark | None = None  # The run whose returns are the grey curve.
    is_typed: bool = False
    errors: list[str] = field(default_factory=list)  # Why some of it had to be left out.
    doubts: list[str] = field(default_factory=list)  # Warnings about values that were accepted.

    @property
    def problems(self) -> list[str]:
        return self.errors + self.doubts


def write_query(bookmark: Bookmark, earlier: Bookmark | None = None) -> str:
    """The map comes last, so that its checksum shows if a link has been cut short."""
    recipe = bookmark.recipe
    fields = {"format": FORMAT, "step": bookmark.step, "algorithm": recipe.algorithm}
    packed = {
        "changes": _pack_json(written_changes(recipe)) if recipe.changes else "none",
        **({"before": _pack_earlier(earlier, recipe)} if earlier else {}),
        "map": pack_world(recipe.world),
    }
    return urlencode(fields | written(recipe.settings._asdict()) | packed)


def _pack_json(value: object) -> str:
    return pack(json.dumps(value, separators=(",", ":")))


def _pack_earlier(earlier: Bookmark, now: Recipe) -> str:
    """Pack the earlier run. It shares the world, so only differing settings are stored."""
    recipe = earlier.recipe
    fields = {"step": earlier.step, "algorithm": recipe.algorithm}
    fields |= {"settings": written(recipe.settings_unlike(now))}
    return _pack_json(fields | {"changes": written_changes(recipe)})


def _unpack_earlier(packed: str, now: Recipe) -> Bookmark:
    what = "The earlier run"
    fields = as_object(read_json(unpack(packed, LARGEST_RUN, what)), what)
    require(("step", "algorithm", "settings", "changes"), fields)
    settings = now.settings._asdict() | as_object(fields["settings"], "The settings")
    recipe = checked_recipe(now.world, fields["algorithm"], settings, fields["changes"])
    return Bookmark(recipe, STEP.check(fields["step"]))


def query_to_type(bookmark: Bookmark) -> str | None:
    """A short query for the run. None unless its world is built in and it has no changes."""
    recipe = bookmark.recipe
    world = next((name for name in BUILT_IN if load_world(name) == recipe.world), None)
    if world is None or recipe.changes:
        return None

    def fields(world: str, algorithm: str, settings: Settings, step: int) -> dict[str, Any]:
        return {"world": world, "algorithm": algorithm, **written(settings._asdict()), "step": step}

    usual = fields(DEFAULT_WORLD, usual_algorithm(), choose_settings(recipe.world.suggested, {}), 0)
    ours = fields(world, recipe.algorithm, recipe.settings, bookmark.step)
    if find_algorithm(recipe.algorithm).tabular:
        del ours["learning_rate"]  # It would cause a warning, since a table does not use it.
    return urlencode({name: value for name, value in ours.items() if value != usual[name]})


def world_query(world: GridWorld) -> str:
    """The query that opens this world on the Worlds page."""
    return urlencode({WORLD_FILE: pack_world(world)})


def address_for(query: str) -> str:
    """The query after a ?, or after a # if it is long: browsers never send that to a server."""
    return ("?" if len(query) <= LONGEST_QUERY else "#") + query


def read_query(query: str) -> Link:
    given = dict(_tidied(query))
    try:
        return _shared(given) if given.keys() & {"format", "map", "changes"} else _typed(given)
    except InputError as error:
        return Link(_typed({}).bookmark, errors=[str(error)])


def read_lists(query: str) -> dict[str, str]:
    """A typed query's parameters. One that is repeated gives all its values, between commas."""
    given: dict[str, list[str]] = {}
    for name, text in _tidied(query):
        given.setdefault(name, []).append(text)
    return {name: ",".join(texts) for name, texts in given.items()}


def _tidied(query: str) -> list[tuple[str, str]]:
    parameters = parse_qsl(query, keep_blank_values=True)
    given = ((name.lower().replace("-", "_"), text.strip()) for name, text in parameters)
    return [(name, text) for name, text in given if not name.startswith(ADDED_BY_OTHER_SITES)]


def check_one_world(given: Mapping[str, str]) -> None:
    if "map" in given and "world" in given:
        raise InputError("This link holds its own map, so it cannot also name a world.")


@lru_cache(maxsize=32)
def pack_world(world: World) -> str:
    return pack(world_text(world))


@lru_cache(maxsize=32)
def unpack_world(packed: str) -> GridWorld:
    return parse_world(unpack(packed, LARGEST_FILE, "The world"))


def _shared(given: dict[str, str]) -> Link:
    check_format(Range("format").parse(given["format"]) if "format" in given else FORMAT)
    require(("format", "step", "algorithm", "changes", "map"), given)
    check_one_world(given)
    world, algorithm, changes = (given.pop(name) for name in ("map", "algorithm", "changes"))
    earlier = given.pop("before", None)
    numbers = {name: _number(name, text) for name, text in given.items() if name != "format"}
    listed = [] if changes == "none" else read_json(unpack(changes, LARGEST_RUN, "A change"))
    recipe = checked_recipe(unpack_world(world), algorithm, _settings(numbers), listed)
    link = _link(recipe, numbers)
    link.earlier = None if earlier is None else _unpack_earlier(earlier, recipe)
    return link


def _typed(given: dict[str, str]) -> Link:
    world, algorithm, numbers, errors = DEFAULT_WORLD, usual_algorithm(), {}, []
    for name, text in given.items():
        try:
            if name == "algorithm":
                algorithm = find_algorithm(text.lower()).name
            elif name != "world":
                numbers[name] = _number(name, text)
            elif text.lower() in BUILT_IN:  # A link must not open a file or import a module.
                world = text.lower()
            else:
                raise unknown("world", text, BUILT_IN)
        except InputError as error:
            errors.append(str(error))
    loaded, settings = load_world(world), _settings(numbers)
    link = _link(Recipe(loaded, algorithm, choose_settings(loaded.suggested, settings)), numbers)
    link.errors, link.is_typed = errors, True
    link.doubts = doubts(loaded.suggested, settings, find_algorithm(algorithm).tabular)
    return link


def _number(name: str, text: str) -> Any:
    if name not in _NUMBERS:
        raise unknown("setting", name, ["world", "algorithm", *_NUMBERS], OTHER_NAMES)
    return _NUMBERS[name].parse(text)


def _settings(numbers: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in numbers.items() if name in SETTINGS}


def _link(recipe: Recipe, numbers: Mapping[str, Any]) -> Link:
    return Link(
        Bookmark(recipe, numbers.get("step", 0)),
        episodes=numbers.get("episodes", 0),
        speed=numbers.get("speed", USUAL_SPEED),
        furthest=numbers.get("furthest", 0),
        relearn=bool(numbers.get("relearn")),
    )
