"""What a rule's file declares: how to run it, and how to show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from qviz.algorithms.policy import epsilon_greedy
from qviz.algorithms.rule import Transition, Update, Visits, counters
from qviz.errors import InputError
from qviz.mdp import Floats, Ints
from qviz.settings import SETTINGS, Settings
from qviz.worlds import World

STEP_LIMIT = 1_000_000

Rule = Callable[[Any, Any, Transition, Settings, Generator], Update]
Chooser = Callable[[Any, int, float, Generator], tuple[int, int]]


class Detail(NamedTuple):
    """What was special about one step. Words between stars are shown in bold."""

    # Ends the sentence. {moves} stands for "rises", "falls" or "stays", and {entry} names `entry`.
    effect: str = ""
    table: str = "Q"  # The name of the table in the equation.
    updated_table: str = ""  # The title of the algorithm's own table that was updated, if any...
    source_table: str = ""  # ...and of the one that gave the next value.
    old_label: str = ""  # What the old value is, if it is not the one from before this step.
    board_label: str = ""  # What the boards show for the entry, if it is not the new value.
    next_label: str = ""  # Replaces the algorithm's own. {action} stands for the first source.
    sources: Sequence[int] | None = None  # The next actions drawn on, if not simply the best.
    entry: tuple[int, int] | None = None  # The one in the equation, if not the move just made.
    also: Floats | None = None  # From 0 to 1: how much every other entry was involved.
    asides: Mapping[str, float | str] = {}  # More to show beside the equation, by label.


class Table(NamedTuple):
    """Another number for each entry, which the Lab can show in place of the Q-values."""

    read: Callable[[Any], Floats]  # From the rule's memory.
    shares: bool = False  # True if they run from 0 to 1, and are not values.


def blank_table(world: World, settings: Settings, rng: Generator) -> Floats:
    return np.full(world.mdp.reward.shape[:2], settings.initial_q)


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # In flags and links.
    title: str
    summary: str
    order: int  # Its place in menus.

    update: Rule
    choose: Chooser = epsilon_greedy
    begin: Callable[[World, Settings, Generator], Any] = blank_table
    remember: Callable[[Any], Any] = lambda Q: Visits(counters(Q))
    make_room: Callable[[Any, int], Any] = lambda memory, episode_length: memory
    # About how many plain updates a step costs, given the number of entries in the table.
    cost: Callable[[Settings, int], int] = lambda settings, entries: 1
    own_settings: tuple[str, ...] = ()
    chooses_ahead: bool = False  # Picks its next action before it updates.
    on_policy: bool = False
    tabular: bool = True
    compiles: bool = True
    # Of a run in the Lab, a link or a file: ten seconds or so to replay. It must never fall.
    step_limit: int = STEP_LIMIT

    explain: Callable[[Any, Transition], Detail] = lambda memory, move: Detail()
    updates: Callable[[Any], Ints] = lambda memory: memory.visits  # Counts of direct updates.
    next_symbol: str = "max Q′"  # Empty if the target holds no estimate.
    next_label: str = "best next value"
    q_label: str = ""  # What the Q-values are, if there is more to say.
    predictable: bool = False  # True if a step changes one value, which can be worked by hand.
    source: str = ""  # If it is not that of `update`.
    also_label: str = ""  # What Detail.also marks.
    tables: Mapping[str, Table] = field(default_factory=dict)  # By title.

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


def moves(count: int, kind: str = "") -> str:
    """A count of moves, in words."""
    return " ".join(filter(None, (f"{count:,}", kind, "move" if count == 1 else "moves")))
