"""Writes a world as the TOML that reads back as the very same world."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any

import numpy as np

from qviz.worlds.graph import Graph, GraphWorld
from qviz.worlds.grid import FLOOR, START, WALL, Grid, Tile
from qviz.worlds.grid_reader import NUMBERS
from qviz.worlds.grid_world import GridWorld
from qviz.worlds.maps import DEFAULT_TILES
from qviz.worlds.reader import FORMAT
from qviz.worlds.world import World

# Each kind of tile's preferred letter, then spare letters that have no usual meaning.
LETTERS = {
    **{"floor": ".", "wall": "#", "start": "S", "goal": "G", "pit": "H", "hole": "H"},
    **{"cliff": "C", "portal": "P", "reward": "R", "exit": "E", "jump": "J"},
}
SPARE_LETTERS = "ABDIKLMNQUVYZ"
MORE_SPARES = 0x4E00  # Twenty thousand characters that have no upper or lower case.

Symbol = tuple[Tile, int]  # What one letter stands for: a tile, and its cell if a jump lands there.


def world_text(world: World) -> str:
    is_old = isinstance(world, GridWorld) and world.grid.has_format_1_exits
    heading = {"format": 1 if is_old else FORMAT, "name": world.name}
    lines = _pairs(heading | ({"description": world.description} if world.description else {}))
    suggested = _table("[suggested]", world.suggested)
    if isinstance(world, GridWorld):
        lines += _grid_lines(world, suggested)
    elif isinstance(world, GraphWorld):
        lines += [*_graph_lines(world.graph), *suggested]
    else:
        lines += [*_pairs({"taxi": True, **world.own_settings}), *suggested]
    return "\n".join(lines) + "\n"


def written_tile(tile: Tile) -> str | dict[str, Any]:
    if tile in (FLOOR, WALL, START):
        return tile.kind
    return {"reward": tile.reward} | ({} if tile.kind == "reward" else {"then": tile.kind})


def _grid_lines(world: GridWorld, suggested: list[str]) -> list[str]:
    grid = world.grid
    given: dict[str, Any] = {} if grid.moves == "four" else {"moves": grid.moves}
    given |= {n.name: getattr(grid, n.name) for n in NUMBERS if getattr(grid, n.name)}
    given |= {} if grid.bump_reward is None else {"bump_reward": grid.bump_reward}
    given |= {"wind": list(grid.wind)} if any(grid.wind) else {}
    given |= {"gusts": True} if grid.gusts else {}

    later = {c.step: replace(grid, tiles=tuple(c.tiles.values())) for c in world.changes if c.tiles}
    letters = _letters([grid, *later.values()])
    defined = {}
    for (tile, _), letter in letters.items():
        if letter not in ".#S":
            defined[letter] = written = written_tile(tile)
            if tile.kind == "jump" and isinstance(written, dict):
                written["to"] = letters[grid.tiles[tile.to], tile.to]

    lines = [*_pairs(given), *_map(grid, letters), *_table("[tiles]", defined), *suggested]
    for change in world.changes:
        lines += _table("[[changes]]", {"step": change.step, **change.settings})
        lines += _map(later[change.step], letters) if change.tiles else []
    return lines


def _symbols(grid: Grid) -> list[Symbol]:
    targets = set(grid.jumps.values())
    return [(tile, cell if cell in targets else -1) for cell, tile in enumerate(grid.tiles)]


def _letters(grids: Iterable[Grid]) -> dict[Symbol, str]:
    spares: Iterator[str] = chain(SPARE_LETTERS, map(chr, count(MORE_SPARES)))
    places = {symbol: (grid, cell) for grid in grids for cell, symbol in enumerate(_symbols(grid))}
    letters: dict[Symbol, str] = {}
    taken = set()
    # Default tiles choose first, so that they keep their usual letters.
    for symbol in sorted(places, key=lambda s: (s[1], s[0] not in DEFAULT_TILES.values(), s[0])):
        grid, cell = places[symbol]
        wanted = LETTERS[grid.name(cell)]
        letters[symbol] = next(spares) if wanted in taken else wanted
        taken.add(wanted)
    return letters


def _map(grid: Grid, letters: Mapping[Symbol, str]) -> list[str]:
    cells = "".join(map(letters.__getitem__, _symbols(grid)))
    rows = (cells[first : first + grid.width] for first in range(0, len(cells), grid.width))
    return ['map = """', *rows, '"""']


def _graph_lines(graph: Graph) -> list[str]:
    states, transitions = graph.states, list(graph.transitions())
    starts = {states[s]: graph.mdp.start[s].item() for s in np.flatnonzero(graph.mdp.start)}
    is_even = set(starts.values()) == {1 / len(starts)}
    given: dict[str, Any] = {"start": starts}
    if is_even:
        given["start"] = list(starts) if len(starts) > 1 else next(iter(starts))
    given |= {"ends": [states[end] for end in sorted(graph.ends)]} if graph.ends else {}

    places = _table("[places]", {states[s]: list(place) for s, place in graph.places.items()})
    if matrix := _r_matrix(graph):
        given |= {} if states == tuple(map(str, range(len(states)))) else {"states": list(states)}
        return [
            *_pairs(given),
            "r_matrix = [",
            *(f"  {_value(row)}," for row in matrix),
            "]",
            *places,
        ]

    # Names are listed only if the transitions alone would number them differently.
    met = (each for t in transitions for each in (t.state, t.next_state))
    for key, names, order in (
        ("states", states, met),
        ("actions", graph.actions, (t.action for t in transitions)),
    ):
        given |= {} if list(dict.fromkeys(order)) == [*range(len(names))] else {key: list(names)}
    lines = [*_pairs(given), "transitions = ["]
    for t in transitions:
        row: dict[str, Any] = {"from": states[t.state], "action": graph.actions[t.action]}
        row |= {"to": states[t.next_state]} | ({"reward": t.reward} if t.reward else {})
        row |= {} if t.chance == 1 else {"chance": t.chance}
        row |= {"ends": True} if t.done and t.next_state not in graph.ends else {}
        lines.append(f"  {_value(row)},")
    return [*lines, "]", *places]


def _r_matrix(graph: Graph) -> list[list[float]]:
    """The graph in the tutorials' form, or [] if it cannot be written so."""
    if graph.actions != tuple(f"to {name}" for name in graph.states):
        return []
    matrix = [[-1.0] * len(graph.states) for _ in graph.states]
    for t in graph.transitions():
        ends = t.action in graph.ends
        if (t.chance, t.next_state, t.done) != (1, t.action, ends) or t.reward == -1:
            return []
        matrix[t.state][t.action] = t.reward
    return matrix


def _table(heading: str, values: Mapping[str, Any]) -> list[str]:
    return ["", heading, *_pairs(values)] if values else []


def _pairs(values: Mapping[str, Any]) -> list[str]:
    keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key) for key in values)
    return [f"{key} = {_value(value)}" for key, value in zip(keys, values.values(), strict=True)]


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)  # JSON's escapes are TOML's too.
    return repr(value).removesuffix(".0")
