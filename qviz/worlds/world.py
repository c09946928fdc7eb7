"""A world: a table of outcomes, with its name and the settings that show it well."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qviz.rl.mdp import MDP, Bools
from qviz.worlds.dynamics import build_mdp, check_outcomes
from qviz.worlds.grid import ACTIONS, Grid


class World(ABC):
    """Learning and solving need no grid. Only drawing and saving do."""

    name: str
    description: str
    suggested: Mapping[str, float]
    grid: Grid

    @property
    @abstractmethod
    def mdp(self) -> MDP:
        """The transition probabilities, rewards and start states."""

    @property
    @abstractmethod
    def actions(self) -> tuple[str, ...]:
        """The name of each action."""

    @property
    @abstractmethod
    def standable(self) -> Bools:
        """For each state, whether the agent can choose a move there."""

    @abstractmethod
    def place(self, state: int) -> str:
        """A state, in words."""


@dataclass(frozen=True)
class GridWorld(World):
    name: str
    grid: Grid
    description: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        check_outcomes(self.grid)

    @cached_property
    def mdp(self) -> MDP:
        return build_mdp(self.grid)

    @property
    def actions(self) -> tuple[str, ...]:
        return ACTIONS

    @cached_property
    def standable(self) -> Bools:
        return np.array([tile.standable for tile in self.grid.tiles])

    def place(self, state: int) -> str:
        return self.grid.place(state)
