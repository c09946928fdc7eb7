"""The editor's sidebar: the brush, and the numbers of the world."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from qviz.settings import LARGEST_REWARD, SETTINGS
from qviz.ui.editor.state import EditorState
from qviz.worlds import GridWorld
from qviz.worlds.generate import random_lake, random_maze
from qviz.worlds.grid import Grid, Tile
from qviz.worlds.grid_reader import WIND, check_wind
from qviz.worlds.maps import LONGEST_SIDE

Maker = Callable[[int, int, np.random.Generator], GridWorld]

BRUSHES = {
    "Wall": Tile("wall"),
    "Floor": Tile("floor"),
    "Start": Tile("start"),
    "Goal": Tile("end", 1.0),
    "Pit": Tile("end", -1.0),
    "Cliff": Tile("restart", -100.0),
    "Reward": Tile("reward", 0.5),
    "Exit": Tile("exit", 1.0),
    "Jump": Tile("jump", 1.0),
}
MOVE_TITLES = {"four": "Four", "king": "King's", "king+stay": "King's, or stay"}
BRUSH_HELP = (
    "A goal or a pit ends the episode. A cliff sends the agent back to the start. "
    "A reward tile pays each time that it is landed on. An exit pays on leaving, and ends the "
    "episode. For a jump, drag from its cell to the one that it lands on."
)
_REWARD: dict[str, Any] = {
    "min_value": -float(LARGEST_REWARD),
    "max_value": float(LARGEST_REWARD),
    "format": "%g",
}


def brush(editor: EditorState) -> Tile:
    if not isinstance(editor.draft.world, GridWorld):
        st.caption("Only a grid can be painted. Edit this world as text.")
        return BRUSHES["Wall"]
    name = st.pills(
        "Paint", BRUSHES, default="Wall", required=True, help=BRUSH_HELP,
        key="brush", persist_state="session",
    ) or "Wall"  # fmt: skip
    tile = BRUSHES[name]
    reward = st.number_input(
        "Reward of what is painted now" if tile.reward else "Reward",
        value=tile.reward or None, step=1.0, disabled=not tile.reward,
        key=f"{name} reward", persist_state="session", **_REWARD,
    )  # fmt: skip
    return tile._replace(reward=reward or 0.0)


def numbers(editor: EditorState) -> None:
    draft = editor.draft
    if isinstance(world := draft.world, GridWorld):
        _grid_numbers(editor, world.grid)
    gamma = editor.bind_widget("gamma", draft.gamma, lambda gamma: draft.suggest(gamma=gamma))
    st.slider(SETTINGS["gamma"].label, 0.0, 1.0, help=SETTINGS["gamma"].help, **gamma)
    if isinstance(world, GridWorld):
        _random_worlds(editor)
        with st.expander("Moves and bumps"):
            _other_rules(editor, world.grid)


def _bound(editor: EditorState, grid: Grid, name: str) -> dict[str, Any]:
    """The options of a widget for one of the grid's own fields."""
    adjust = editor.draft.adjust
    return editor.bind_widget(name, getattr(grid, name), lambda value: adjust(**{name: value}))


def _grid_numbers(editor: EditorState, grid: Grid) -> None:
    draft = editor.draft

    def set_wind(text: str) -> None:
        pushes = [WIND.parse(word) for word in re.findall(r"[^\s,;\[\]]+", text)]
        width = draft.grid_world.grid.width
        draft.adjust(wind=check_wind(pushes or [0] * width, width))

    left, right = st.columns(2, gap="xsmall")
    rows = editor.bind_widget("rows", grid.height, lambda height: draft.resize(height=height))
    left.number_input("Rows", 1, LONGEST_SIDE, **rows)
    columns = editor.bind_widget("columns", grid.width, lambda width: draft.resize(width=width))
    right.number_input("Columns", 1, LONGEST_SIDE, **columns)

    left, right = st.columns(2, gap="xsmall")
    left.number_input("Step reward", step=0.01, **_REWARD, **_bound(editor, grid, "step_reward"))
    wind = " ".join(map(str, grid.wind)) if any(grid.wind) else ""
    right.text_input(
        "Wind", placeholder="none", **editor.bind_widget("wind", wind, set_wind),
        help="How far each column pushes the agent up, such as 0 0 1 2 0.",
    )  # fmt: skip
    st.slider("Slip", 0.0, 1.0, help=SETTINGS["slip"].help, **_bound(editor, grid, "slip"))


def _other_rules(editor: EditorState, grid: Grid) -> None:
    titles, moves = (
        MOVE_TITLES | {grid.moves: MOVE_TITLES.get(grid.moves, "Gymnasium's")},
        _bound(editor, grid, "moves"),
    )
    st.radio("Moves", titles, [*titles].index(moves.pop("value")), titles.__getitem__, **moves)
    gusty = "In a windy column the wind is one less, the same or one more, by chance."
    st.toggle("Gusts", help=gusty, **_bound(editor, grid, "gusts"))
    st.number_input(
        "Reward for a bump", step=1.0, placeholder="as for a step", **_REWARD,
        **_bound(editor, grid, "bump_reward"),
    )  # fmt: skip


def _random_worlds(editor: EditorState) -> None:
    st.caption("A random one of this size")
    rng, makers = np.random.default_rng(), {"Maze": random_maze, "Lake": random_lake}
    for column, (label, make) in zip(st.columns(2, gap="xsmall"), makers.items(), strict=True):

        def generate(make: Maker = make) -> None:
            now = editor.draft.grid_world.grid
            editor.draft.become(make(now.height, now.width, rng))

        column.button(label, on_click=editor.attempt, args=(generate,), width="stretch")
