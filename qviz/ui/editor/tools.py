"""The editor's sidebar: the brush, and the numbers of the world."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from qviz.settings import SETTINGS
from qviz.ui.editor.state import EditorState
from qviz.worlds import GridWorld
from qviz.worlds.editing import resized
from qviz.worlds.generate import random_lake, random_maze
from qviz.worlds.grid import Tile
from qviz.worlds.maps import LONGEST_SIDE
from qviz.worlds.reader import LARGEST_REWARD, WIND, check_wind

Maker = Callable[[int, int, np.random.Generator], GridWorld]

BRUSHES = {
    "Wall": Tile("wall"),
    "Floor": Tile("floor"),
    "Start": Tile("start"),
    "Goal": Tile("end", 1.0),
    "Pit": Tile("end", -1.0),
    "Cliff": Tile("restart", -100.0),
    "Reward": Tile("reward", 0.5),
}
BRUSH_HELP = (
    "A goal or a pit ends the episode. A cliff sends the agent back to the start. "
    "A reward tile pays each time that it is landed on."
)
_REWARD: dict[str, Any] = {
    "min_value": -float(LARGEST_REWARD),
    "max_value": float(LARGEST_REWARD),
    "format": "%g",
}


def brush() -> Tile:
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
    draft, grid = editor.draft, editor.draft.world.grid

    def resize(height: int | None = None, width: int | None = None) -> None:
        now = draft.world.grid
        draft.reshape(resized(now, height or now.height, width or now.width))

    def set_wind(text: str) -> None:
        pushes = [WIND.parse(word) for word in re.findall(r"[^\s,;\[\]]+", text)]
        draft.adjust(wind=check_wind(pushes or None, draft.world.grid.width))

    left, right = st.columns(2, gap="xsmall")
    rows = editor.bind_widget("rows", grid.height, lambda height: resize(height=height))
    left.number_input("Rows", 1, LONGEST_SIDE, **rows)
    columns = editor.bind_widget("columns", grid.width, lambda width: resize(width=width))
    right.number_input("Columns", 1, LONGEST_SIDE, **columns)

    left, right = st.columns(2, gap="xsmall")
    step = editor.bind_widget(
        "step", grid.step_reward, lambda reward: draft.adjust(step_reward=reward)
    )
    left.number_input("Step reward", step=0.01, **_REWARD, **step)
    wind = " ".join(map(str, grid.wind)) if any(grid.wind) else ""
    right.text_input(
        "Wind", placeholder="none", **editor.bind_widget("wind", wind, set_wind),
        help="How far each column pushes the agent up, such as 0 0 1 2 0.",
    )  # fmt: skip

    slip = editor.bind_widget("slip", grid.slip, lambda slip: draft.adjust(slip=slip))
    st.slider("Slip", 0.0, 1.0, help="The chance that a move turns sideways.", **slip)
    gamma = editor.bind_widget("gamma", draft.gamma, lambda gamma: draft.suggest(gamma=gamma))
    st.slider(SETTINGS["gamma"].label, 0.0, 1.0, help=SETTINGS["gamma"].help, **gamma)

    st.caption("A random one of this size")
    rng, makers = np.random.default_rng(), {"Maze": random_maze, "Lake": random_lake}
    for column, (label, make) in zip(st.columns(2, gap="xsmall"), makers.items(), strict=True):

        def generate(make: Maker = make) -> None:
            draft.become(make(draft.world.grid.height, draft.world.grid.width, rng))

        column.button(label, on_click=editor.attempt, args=(generate,), width="stretch")
