"""A learning rule as the app offers it: with a name, its settings and its limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from qviz.algorithms.captions import Captions
from qviz.errors import InputError
from qviz.rl.mdp import NOT_OFFERED, Floats
from qviz.rl.rule import Rule
from qviz.rl.settings import Settings
from qviz.settings import SETTINGS
from qviz.worlds import World

STEP_LIMIT = 1_000_000


def blank_table(world: World, settings: Settings, rng: Generator) -> Floats:
    return np.where(world.offered, settings.initial_q, NOT_OFFERED)


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # In flags and links.
    title: str
    summary: str
    order: int  # Its place in menus.

    rule: Rule
    captions: Captions = field(default_factory=Captions)
    begin: Callable[[World, Settings, Generator], Any] = blank_table  # Makes the first Q.
    own_settings: tuple[str, ...] = ()
    tabular: bool = True
    compiles: bool = True
    predictable: bool = False  # True if a step changes one value, which can be worked by hand.
    # The most steps in the Lab, a link or a file: about ten seconds to replay. Never lower this:
    # saved links may reach it.
    step_limit: int = STEP_LIMIT

    def uses(self, setting: str) -> bool:
        declared = SETTINGS[setting]
        suits = self.tabular or not declared.tabular
        return suits and (declared.shared or setting in self.own_settings)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[[str], "Algorithm"], tuple[str]]:
        """A pickled run refers to its algorithm by name."""
        from qviz.algorithms import ALGORITHMS, find_algorithm

        if ALGORITHMS.get(self.name) is not self:
            raise InputError("A run of your own code cannot be pickled. Keep run.q instead.")
        return find_algorithm, (self.name,)
