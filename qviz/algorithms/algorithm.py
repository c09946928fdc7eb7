"""A learning rule or a planner as the app offers it: with a name, its settings and its limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from qviz.algorithms.captions import Captions
from qviz.algorithms.families import ADDED
from qviz.errors import InputError
from qviz.exact import Solution, try_to_solve
from qviz.rl.mdp import NOT_OFFERED, Floats
from qviz.rl.planning.planner import Planner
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
    order: int  # Its place in its family.

    rule: Rule | Planner
    family: str = ADDED  # Its heading in menus.
    captions: Captions = field(default_factory=Captions)
    begin: Callable[[World, Settings, Generator], Any] = blank_table  # Makes the first Q.
    own_settings: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # The shared settings that mean nothing to it.
    tabular: bool = True
    has_action_values: bool = True  # False if it learns only V.
    compiles: bool = True
    predictable: bool = False  # True if a step changes one value, which can be worked by hand.
    # The most steps in the Lab, a link or a file: about ten seconds to replay. Never lower this:
    # saved links may reach it.
    step_limit: int = STEP_LIMIT

    def uses(self, setting: str) -> bool:
        declared = SETTINGS[setting]
        suits = self.tabular or not declared.tabular
        is_shared = declared.shared and setting not in self.without
        return suits and (is_shared or setting in self.own_settings)

    @property
    def plans(self) -> bool:
        """Whether it works from the world's table of outcomes, with no agent."""
        return isinstance(self.rule, Planner)

    @property
    def is_by_state(self) -> bool:
        """Whether a step updates a state's value. Then it keeps V and its arrows apart from Q."""
        return self.plans or not self.has_action_values

    @property
    def takes_max(self) -> bool:
        return isinstance(self.rule, Planner) and self.rule.takes_max

    @property
    def evaluates(self) -> bool:
        """Whether it finds what a fixed policy is worth, and does not look for the best."""
        return "policy" in self.own_settings

    def policy(self, settings: Settings) -> str:
        """The name of the policy whose values it is after."""
        return str(SETTINGS["policy"].written(settings.policy)) if self.evaluates else "optimal"

    def truth(self, world: World, settings: Settings) -> tuple[Solution | None, str]:
        """The exact values that it is after, or None and the reason why there are none."""
        solution, why = try_to_solve(world, settings.gamma, self.policy(settings))
        return (solution.by_state if solution and not self.has_action_values else solution), why

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[[str], "Algorithm"], tuple[str]]:
        """A pickled run refers to its algorithm by name."""
        from qviz.algorithms import ALGORITHMS, find_algorithm

        if ALGORITHMS.get(self.name) is not self:
            raise InputError("A run of your own code cannot be pickled. Keep run.q instead.")
        return find_algorithm, (self.name,)
