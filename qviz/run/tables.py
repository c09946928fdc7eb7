"""A run's Q-values and updates as DataFrames. They hold no text of a user's, so nor does a CSV."""

from typing import TYPE_CHECKING

from qviz.algorithms.policy import BROKE_TIE, BY_HAND, EXPLOITED, EXPLORED
from qviz.mdp import Floats
from qviz.run.step import Step
from qviz.worlds import GridWorld, World

if TYPE_CHECKING:
    import pandas as pd

WHY = {EXPLOITED: "exploited", BROKE_TIE: "broke a tie", EXPLORED: "explored", BY_HAND: "by hand"}


def q_table(world: World, q: Floats) -> "pd.DataFrame":
    import pandas as pd

    table = pd.DataFrame(q, columns=world.actions).rename_axis("state").reset_index()
    if isinstance(world, GridWorld):
        table.insert(1, "row", table["state"] // world.grid.width + 1)
        table.insert(2, "column", table["state"] % world.grid.width + 1)
    return table[world.standable]


def update_table(world: World, steps: list[Step]) -> "pd.DataFrame":
    import pandas as pd

    table = pd.DataFrame(steps, columns=Step._fields).rename(columns={"number": "step"})
    table["action"] = table["action"].map(dict(enumerate(world.actions)))
    table["why"] = table["why"].map(WHY)
    return table.drop(columns=["discarded", "outcome", "next_action"])
