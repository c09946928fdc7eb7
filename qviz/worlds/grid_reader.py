"""Reads the fields of a world's file that describe a grid."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from qviz.errors import InputError, quoted, unknown
from qviz.settings import LARGEST_REWARD, LARGEST_WHOLE, SETTINGS, WORLD_SETTINGS, Range
from qviz.worlds.fields import Fields, check_keys, check_switch
from qviz.worlds.grid import FLOOR, MOVES, Grid, Tile
from qviz.worlds.grid_world import GridWorld
from qviz.worlds.maps import DEFAULT_TILES, LONGEST_SIDE, legend_of, read_map
from qviz.worlds.world import ScheduledChange

NUMBERS = (SETTINGS["step_reward"], Range("step_noise", 0, LARGEST_REWARD), SETTINGS["slip"])
BUMP = Range("bump_reward", -LARGEST_REWARD, LARGEST_REWARD)
WIND = Range("wind", 0, LONGEST_SIDE, whole=True)
MOST_CHANGES = 100
FORMAT_1_KEYS = ("map", "wind", "tiles", *(number.name for number in NUMBERS))
KEYS = (*FORMAT_1_KEYS, "moves", "gusts", "bump_reward", "changes")
_CHANGE_STEP = Range("A change's step", 1, LARGEST_WHOLE, whole=True)


class Legend:
    """What each letter stands for."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self.tiles: dict[str, Tile] = {}
        self.targets: dict[str, str] = {}  # The letter that each jump lands on.
        for letter, written in fields.table("tiles", (*KEYS, "name", "description")).items():
            with fields.at("tiles", letter):
                if len(letter) != 1:
                    raise InputError(f"A tile is named by one character, not {quoted(letter)}.")
                self.tiles[letter] = read_tile(letter, written)
                if self.tiles[letter].kind == "jump":
                    self.targets[letter] = _target(letter, written.get("to"))
        for target in self.targets.values():
            if target.upper() not in DEFAULT_TILES:
                self.tiles.setdefault(target, FLOOR)

    def read(self, written: object) -> tuple[int, tuple[Tile, ...]]:
        """A map's width and its tiles."""
        rows, legend = read_map(written, self.tiles), legend_of(self.tiles)
        letters = [legend.get(letter, legend[" "])[0] for row in rows for letter in row]
        tiles = dict(legend.values())
        for jump in self.targets.keys() & letters:
            target = legend[self.targets[jump]][0]
            with self._fields.at("tiles", jump):
                if (count := letters.count(target)) != 1:
                    raise InputError(
                        f"The jump {jump} lands on {target}, so the map must have exactly one "
                        f"{target}. It has {count or 'none'}."
                    )
                if tiles[target].kind in ("wall", "restart"):
                    raise InputError(
                        f"The jump {jump} cannot land on {target}: none can stay there."
                    )
            tiles[jump] = tiles[jump]._replace(to=letters.index(target))
        return len(rows[0]), tuple(map(tiles.__getitem__, letters))


def read_grid_world(fields: Fields, format: int | None) -> GridWorld:
    """A file with no `format` has format 1, unless it uses something that is newer."""
    legend = Legend(fields)
    if "map" not in fields:
        raise InputError("This world has no map. A graph needs transitions or an r_matrix.")
    newer = [key for key in KEYS if key in fields and key not in FORMAT_1_KEYS]
    newer += ["A jump"] * bool(legend.targets)
    if format == 1 and newer:
        with fields.at("format"):
            raise InputError(f"{newer[0]} needs format = 2.")
    width, tiles = legend.read(fields["map"])
    checks: dict[str, Any] = {number.name: number.check for number in (*NUMBERS, BUMP)}
    checks["wind"] = lambda wind: check_wind(wind, width)
    checks["moves"], checks["gusts"] = _check_moves, lambda gusts: check_switch("gusts", gusts)
    given: dict[str, Any] = {"wind": (0,) * width}
    for key in (key for key in checks if key in fields):
        with fields.at(key):
            given[key] = checks[key](fields[key])
    is_old = (format or (2 if newer else 1)) == 1 and any(tile.kind == "exit" for tile in tiles)
    world = GridWorld("", Grid(width, tiles, has_format_1_exits=is_old, **given))
    return replace(world, changes=_read_changes(fields, legend, world))


def _read_changes(fields: Fields, legend: Legend, world: GridWorld) -> tuple[ScheduledChange, ...]:
    listed = fields.items_of("changes", dict, "[[changes]], with a step and a map below it")
    changes: list[ScheduledChange] = []
    for index, written in enumerate(listed):
        with fields.at("changes", index):
            if index == MOST_CHANGES:
                raise InputError(f"A world can have at most {MOST_CHANGES} changes.")
            changes.append(change := _read_change(written, legend, world.grid))
            if index and change.step <= (before := changes[-2].step):
                raise InputError(f"The change at step {change.step} must come after {before}.")
            world = world.changed(change.settings, change.tiles)
    return tuple(changes)


def _read_change(written: Mapping[str, Any], legend: Legend, grid: Grid) -> ScheduledChange:
    check_keys("key of a change,", written, ("step", "map", *WORLD_SETTINGS))
    if "step" not in written or len(written) == 1:
        raise InputError("A change needs a step, and a map, a slip or a step_reward.")
    step = _CHANGE_STEP.check(written["step"])
    settings = {n: SETTINGS[n].check(written[n]) for n in WORLD_SETTINGS if n in written}
    if "map" not in written:
        return ScheduledChange(step, settings)
    width, tiles = legend.read(written["map"])
    if (width, len(tiles)) != (grid.width, len(grid.tiles)):
        raise InputError(
            f"The map at step {step:,} is {len(tiles) // width} × {width}, but the world is "
            f"{grid.height} × {grid.width}. A change must keep the size."
        )
    return ScheduledChange(step, settings, dict(enumerate(tiles)))


def read_tile(name: str, written: Any) -> Tile:
    if written in ("floor", "wall", "start"):
        return Tile(written)
    if not isinstance(written, dict):
        raise InputError(
            f'Tile {name} must be "floor", "wall", "start" or a table such as '
            f'{{ reward = 1, then = "end" }}, not {quoted(written)}.'
        )
    check_keys(f"key of tile {name},", written, ("reward", "then", "to"))
    endings = ("end", "restart", "exit", "jump")
    if "then" in written and written["then"] not in endings:
        raise unknown(f'"then" of tile {name},', written["then"], endings)
    if "to" in written and written.get("then") != "jump":
        raise InputError(f'Tile {name} has a "to", so it needs then = "jump".')
    reward = Range(f"The reward of tile {name}", -LARGEST_REWARD, LARGEST_REWARD)
    return Tile(written.get("then", "reward"), reward.check(written.get("reward", 0)))


def _target(letter: str, to: object) -> str:
    if not isinstance(to, str) or len(to) != 1 or to.isspace():
        raise InputError(
            f'The jump {letter} needs the letter of the cell that it lands on, such as to = "P".'
        )
    return to


def _check_moves(moves: object) -> str:
    if not isinstance(moves, str) or (name := moves.lower().replace(" ", "")) not in MOVES:
        raise unknown("moves", moves, MOVES)
    return name


def check_wind(wind: object, width: int) -> tuple[int, ...]:
    if not isinstance(wind, list) or len(wind) != width:
        raise InputError(f"wind must be a list of {width} numbers, one for each column.")
    return tuple(map(WIND.check, wind))
