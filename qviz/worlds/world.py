"""A world: a grid, with its name and the settings that show it well."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qviz.mdp import MDP, Bools
from qviz.worlds.dynamics import build_mdp
from qviz.worlds.grid import ACTIONS, Grid


@dataclass(frozen=True)
class World:
    """Learning and solving need only `mdp`, `actions`, `standable` and `place`."""

    name: str
    grid: Grid
    description: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict, hash=False)

    @cached_property
    def mdp(self) -> MDP:
        return build_mdp(self.grid)

    @property
    def actions(self) -> tuple[str, ...]:
        """The name of each action."""
        return ACTIONS

    @cached_property
    def standable(self) -> Bools:
        """For each state, whether the agent can choose a move there."""
        return np.array([tile.standable for tile in self.grid.tiles])

    def place(self, state: int) -> str:
        """A state, in words."""
        return self.grid.place(state)
