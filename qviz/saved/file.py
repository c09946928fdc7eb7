"""A saved run: a small JSON file."""

import json

from qviz.errors import InputError, unknown
from qviz.saved.bookmark import (
    FORMAT,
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
from qviz.settings import written
from qviz.text_files import check_size, decode
from qviz.worlds import parse_world, world_text

LARGEST_RUN = 5_000_000
KEYS = ("format", "algorithm", "step", "settings", "changes", "world")
VERSUS_KEYS = ("algorithm", "settings", "changes", "sync")


def write_run_file(bookmark: Bookmark) -> str:
    bookmark.check_shareable()
    recipe = bookmark.recipe
    fields = {
        "format": FORMAT,
        "algorithm": recipe.algorithm,
        "step": bookmark.step,
        "settings": written(recipe.settings._asdict()),
        "changes": written_changes(recipe),
        "world": world_text(recipe.world).splitlines(),  # A list of lines is easier to read.
    }
    if bookmark.versus:
        fields["versus"] = written_beside(bookmark.versus, recipe) | {"sync": bookmark.sync_points}
    text = json.dumps(fields, indent=1) + "\n"
    check_size(text, LARGEST_RUN, "A saved run")  # Never write a file too large to open.
    return text


def read_run_file(data: bytes) -> Bookmark:
    fields = as_object(read_json(decode(data, LARGEST_RUN, "A saved run")), "A saved run")
    check_format(fields.get("format", FORMAT))
    require(KEYS, fields)
    for key in fields.keys() - {*KEYS, "versus"}:
        raise unknown("key", key, (*KEYS, "versus"))
    lines = fields["world"]
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise InputError("The world must be a list of the lines of its file.")
    try:
        world = parse_world("\n".join(lines))
    except InputError as error:
        raise InputError(f"The world in this run cannot be read. {error}") from None
    recipe = checked_recipe(world, fields["algorithm"], fields["settings"], fields["changes"])
    step = STEP.check(fields["step"])
    if "versus" not in fields:
        return Bookmark(recipe, step)
    versus = as_object(fields["versus"], "The second learner")
    require(VERSUS_KEYS, versus)
    for key in versus.keys() - VERSUS_KEYS:
        raise unknown("key of the second learner,", key, VERSUS_KEYS)
    return Bookmark(recipe, step, read_beside(versus, recipe), read_sync_points(versus["sync"]))
