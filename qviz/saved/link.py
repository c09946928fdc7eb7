"""Links to the Lab.

A typed link, such as ?world=cliff&alpha=0.5, takes the current defaults for whatever it leaves out.
A shared link has a `format` and lists everything, and any error in it refuses the whole link.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from qviz.algorithms import find_algorithm, usual_algorithm
from qviz.doubts import doubts, without_effect
from qviz.errors import InputError, unknown
from qviz.rl.settings import Settings
from qviz.run import Recipe
from qviz.run.run import EPISODES
from qviz.saved.bookmark import (
    FORMAT,
    IF_LEFT_OUT,
    STEP,
    Bookmark,
    as_object,
    check_format,
    checked_recipe,
    read_beside,
    read_json,
    read_sync_points,
    require,
    written_beside,
    written_changes,
)
from qviz.saved.file import LARGEST_RUN
from qviz.saved.options import OPTIONS, PageOptions
from qviz.saved.packing import pack, unpack
from qviz.settings import OTHER_NAMES, SETTINGS, Range, written
from qviz.worlds import (
    DEFAULT_WORLD,
    World,
    load_world,
    parse_world,
    world_text,
)
from qviz.worlds.named import built_in_name, named_world
from qviz.worlds.reader import LARGEST_FILE

CLASS_SITE = "QVIZ_CLASS_SITE"  # Environment variable: the address Share uses for localhost.
WORLD_FILE = "edit_map"
LONGEST_QUERY = 7000  # Servers and mail programs start to refuse links at about 8,000 characters.
ADDED_BY_OTHER_SITES = ("utm_", "fbclid", "gclid", "embed")
VERSUS = "versus"  # Names a second learner's algorithm. Its settings are such as versus.alpha.
_PACKED = ("map", "changes", "before", f"{VERSUS}.changes", f"{VERSUS}.sync")
_POSITIONS = {limits.name: limits for limits in (STEP, EPISODES, replace(STEP, name="furthest"))}


@dataclass
class Link:
    """What a link asks for, and what its reader should be told."""

    bookmark: Bookmark
    episodes: int = 0  # Train on until this many are finished, if the step comes before that.
    furthest: int = 0  # The last step on the scrubber.
    options: PageOptions = field(default_factory=PageOptions)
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
    fields: dict[str, Any] = {
        "format": FORMAT,
        "step": bookmark.step,
        "algorithm": recipe.algorithm,
    }
    fields |= written(_worth_writing(recipe.settings)) | {
        "changes": _pack_list(written_changes(recipe))
    }
    if versus := bookmark.versus:
        fields |= _versus_fields(versus, recipe)
        fields[f"{VERSUS}.changes"] = _pack_list(written_changes(versus))
        fields[f"{VERSUS}.sync"] = _pack_list(bookmark.sync_points)
    if earlier:
        beside = {"step": earlier.step, **written_beside(earlier.recipe, recipe)}
        fields["before"] = _pack_json(beside)
    return urlencode(fields | {"map": pack_world(recipe.world)})


def _worth_writing(settings: Settings) -> dict[str, float]:
    """Leaving out what goes without saying keeps a QR code's dots large."""
    return {n: value for n, value in settings._asdict().items() if value != IF_LEFT_OUT.get(n)}


def _versus_fields(versus: Recipe, first: Recipe) -> dict[str, Any]:
    settings = written(versus.settings_unlike(first)).items()
    return {VERSUS: versus.algorithm} | {f"{VERSUS}.{name}": value for name, value in settings}


def _pack_json(value: object) -> str:
    return pack(json.dumps(value, separators=(",", ":")))


def _pack_list(items: Sequence[object]) -> str:
    return _pack_json(items) if items else "none"


def _unpack_json(packed: str, what: str) -> object:
    return [] if packed == "none" else read_json(unpack(packed, LARGEST_RUN, what))


def query_to_type(bookmark: Bookmark) -> str | None:
    """A short query for the run. None unless its world is built in and it has no changes."""
    recipe, versus = bookmark.recipe, bookmark.versus
    world = built_in_name(recipe.world)
    if world is None or bookmark.sync_points or any(each.changes for each in bookmark.recipes):
        return None

    def fields(world: str, algorithm: str, settings: Settings, step: int) -> dict[str, Any]:
        return {"world": world, "algorithm": algorithm, **written(settings._asdict()), "step": step}

    usual = fields(DEFAULT_WORLD, usual_algorithm(), recipe.world.settings_with(), 0)
    ours = fields(world, recipe.algorithm, recipe.settings, bookmark.step)
    if _are_tables(bookmark):
        del ours["learning_rate"]  # It would cause a warning, since a table does not use it.
    unusual = {name: value for name, value in ours.items() if value != usual[name]}
    return urlencode(unusual | (_versus_fields(versus, recipe) if versus else {}), safe=":")


def _are_tables(bookmark: Bookmark) -> bool:
    return all(recipe.find_algorithm().tabular for recipe in bookmark.recipes)


def world_query(world: World) -> str:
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
def unpack_world(packed: str) -> World:
    return parse_world(unpack(packed, LARGEST_FILE, "The world"))


def _shared(given: dict[str, str]) -> Link:
    check_format(Range("format").parse(given["format"]) if "format" in given else FORMAT)
    require(("format", "step", "algorithm", "changes", "map"), given)
    check_one_world(given)
    if is_pair := any(name.partition(".")[0] == VERSUS for name in given):
        require((VERSUS, f"{VERSUS}.changes", f"{VERSUS}.sync"), given)
    packed = {name: given.pop(name) for name in _PACKED if name in given}
    values = {name: _read(name, text) for name, text in given.items() if name != "format"}

    changes = _unpack_json(packed["changes"], "A change")
    world = unpack_world(packed["map"])
    recipe = checked_recipe(world, values["algorithm"], _settings(values), changes)
    bookmark = Bookmark(recipe, values["step"])
    if is_pair:
        beside = {"algorithm": values[VERSUS], "settings": _settings(values, f"{VERSUS}.")}
        beside["changes"] = _unpack_json(packed[f"{VERSUS}.changes"], "A change")
        sync_points = read_sync_points(_unpack_json(packed[f"{VERSUS}.sync"], "A sync point"))
        bookmark = Bookmark(recipe, values["step"], read_beside(beside, recipe), sync_points)
    link = _link(bookmark, values)
    if "before" in packed:
        earlier = as_object(_unpack_json(packed["before"], "The earlier run"), "The earlier run")
        require(("step",), earlier)
        link.earlier = Bookmark(read_beside(earlier, recipe), STEP.check(earlier["step"]))
    return link


def _typed(given: dict[str, str]) -> Link:
    values, errors = {}, []
    for name, text in given.items():
        try:
            values[name] = _read(name, text)
        except InputError as error:
            errors.append(str(error))
    world = values.get("world") or load_world(DEFAULT_WORLD)
    for name in list(values):
        try:
            world.check_uses([name.removeprefix(f"{VERSUS}.")])
        except InputError as error:
            errors.append(str(error))
            del values[name]
    settings = _settings(values)
    algorithm = values.get("algorithm", usual_algorithm())
    recipes = [Recipe(world, algorithm, world.settings_with(settings))]
    if (differing := _settings(values, f"{VERSUS}.")) or VERSUS in values:
        second = world.settings_with(settings | differing)
        recipes.append(Recipe(world, values.get(VERSUS, algorithm), second))
    link = _link(Bookmark.of(recipes, values.get("step", 0)), values)
    link.errors, link.is_typed = errors, True
    link.doubts = doubts(world.suggested, settings, _are_tables(link.bookmark))
    link.doubts += doubts(world.suggested, differing, recipes[-1].find_algorithm().tabular)
    link.doubts += without_effect(settings | differing, [each.settings for each in recipes])
    return link


def _read(name: str, text: str) -> Any:
    if name in ("algorithm", VERSUS):
        return find_algorithm(text.lower()).name
    if name == "world":
        return named_world(text)
    if name in OPTIONS:
        return OPTIONS[name](text)
    if name in _POSITIONS:
        return _POSITIONS[name].parse(text)
    if (setting := name.removeprefix(f"{VERSUS}.")) in SETTINGS:
        return SETTINGS[setting].parse(text)
    if setting != name:
        raise unknown("setting of the second learner,", setting, SETTINGS, OTHER_NAMES)
    known = ["world", "algorithm", VERSUS, *SETTINGS, *_POSITIONS, *OPTIONS]
    raise unknown("setting", name, known, OTHER_NAMES)


def _settings(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    return {name: values[prefix + name] for name in SETTINGS if prefix + name in values}


def _link(bookmark: Bookmark, values: Mapping[str, Any]) -> Link:
    options = PageOptions(**{name: values[name] for name in OPTIONS if name in values})
    return Link(bookmark, values.get("episodes", 0), values.get("furthest", 0), options)
