"""A run's Q-values and updates as columns, and as CSV."""

import csv
from collections.abc import Mapping
from io import StringIO
from math import isnan
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from qviz.rl import policy
from qviz.rl.mdp import NOT_OFFERED, Floats, Ints
from qviz.run.step import Step
from qviz.worlds import GraphWorld, GridWorld, World
from qviz.worlds.grid import GYMNASIUM_MOVES

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, Any]  # Each is a list or an array, or one value for every row.
WHY = {
    policy.EXPLOITED: "exploited",
    policy.BROKE_TIE: "broke a tie",
    policy.EXPLORED: "explored",
    policy.BY_HAND: "by hand",
    policy.DRAWN: "softmax",
    policy.FOLLOWED: "followed the policy",
    policy.BACKED_UP: "backed up",
}


def q_columns(world: World, q: Floats, has_action_values: bool = True) -> Columns:
    """A row for each state that the agent can stand on. An action that is not offered is NaN."""
    states = np.flatnonzero(world.listed)
    columns = {"state": states, **_state_labels(world, states)}
    if not has_action_values:
        return columns | {"value": q.max(axis=1)[states]}
    for action, values in zip(world.actions, np.where(world.offered, q, np.nan).T, strict=True):
        while action in columns:  # A graph's action can have any name.
            action += " (action)"
        columns[action] = values[states]
    return columns


def _state_labels(world: World, states: Ints) -> Columns:
    """A world that keeps Gymnasium's numbering needs no more than its numbers."""
    if isinstance(world, GridWorld) and world.grid.moves not in GYMNASIUM_MOVES:
        return {"row": states // world.grid.width + 1, "column": states % world.grid.width + 1}
    return {"name": [world.graph.states[s] for s in states]} if _has_names(world) else {}


def update_columns(world: World, steps: list[Step]) -> Columns:
    left_out = "chance", "discarded", "outcome", "next_action"
    names = [name for name in Step._fields if name not in left_out]
    columns = {name: [getattr(step, name) for step in steps] for name in names}
    columns["action"] = [world.action_name(step.state, step.action) for step in steps]
    columns["why"] = [WHY[step.why] for step in steps]
    if _has_names(world):
        for name in ("state", "next_state"):
            columns[f"{name}_name"] = [world.graph.states[state] for state in columns[name]]
    return {"step": columns.pop("number"), **columns}


def _has_names(world: World) -> TypeGuard[GraphWorld]:
    states = world.graph.states if isinstance(world, GraphWorld) else ()
    return states != tuple(map(str, range(len(states))))


def as_data_frame(columns: Columns, index: Any = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(dict(columns), index, copy=False)


def as_csv(columns: Columns) -> str:
    """The columns as CSV, in the format that pandas writes: NaN is an empty cell."""
    text, cells = StringIO(), np.broadcast_arrays(*map(np.asarray, columns.values()))
    rows = zip(*(column.tolist() for column in cells), strict=True)
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (columns, *rows))
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a name such as =A1, unless it follows an apostrophe."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value != value else value


def as_json_rows(q: Floats) -> list[list[float | None]]:
    """JSON has no infinity, so an action that is not offered is null."""
    return [[None if value == NOT_OFFERED else value for value in row] for row in q.tolist()]


def as_json_values(values: Floats) -> list[float | None]:
    return [None if isnan(value) else value for value in values.tolist()]
