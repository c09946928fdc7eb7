"""A run's Q-values and updates as columns. No user-written text reaches them, or their CSV."""

import csv
from collections.abc import Mapping
from io import StringIO
from typing import TYPE_CHECKING, Any

import numpy as np

from qviz.rl.mdp import Floats
from qviz.rl.policy import BROKE_TIE, BY_HAND, EXPLOITED, EXPLORED
from qviz.run.step import Step
from qviz.worlds import GridWorld, World

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, Any]  # Each is a list or an array, or one value for every row.
WHY = {EXPLOITED: "exploited", BROKE_TIE: "broke a tie", EXPLORED: "explored", BY_HAND: "by hand"}


def q_columns(world: World, q: Floats) -> Columns:
    """A row for each state that the agent can stand on."""
    states = np.flatnonzero(world.standable)
    columns = {"state": states}
    if isinstance(world, GridWorld):
        columns |= {"row": states // world.grid.width + 1, "column": states % world.grid.width + 1}
    return columns | dict(zip(world.actions, q[states].T, strict=True))


def update_columns(world: World, steps: list[Step]) -> Columns:
    names = [name for name in Step._fields if name not in ("discarded", "outcome", "next_action")]
    columns = {name: [getattr(step, name) for step in steps] for name in names}
    columns["action"] = [world.actions[step.action] for step in steps]
    columns["why"] = [WHY[step.why] for step in steps]
    return {"step": columns.pop("number"), **columns}


def as_data_frame(columns: Columns, index: Any = None) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(dict(columns), index, copy=False)


def as_csv(columns: Columns) -> str:
    """The columns as CSV, in the format that pandas writes: NaN is an empty cell."""
    text, cells = StringIO(), np.broadcast_arrays(*map(np.asarray, columns.values()))
    rows = zip(*(column.tolist() for column in cells), strict=True)
    blanked = (["" if cell != cell else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([list(columns), *blanked])
    return text.getvalue()
