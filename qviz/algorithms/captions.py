"""What an algorithm tells the pages, so that they can explain its steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from qviz.rl.mdp import Floats
from qviz.rl.rule import Transition


class Detail(NamedTuple):
    """What was special about one step. Words between stars are shown in bold."""

    # The last clause of the step's sentence. {moves} becomes "rises", "falls" or "stays", and
    # {entry} becomes a description of `entry`.
    effect: str = ""
    fault: str = ""  # In a few words, how a student's code differs from Q-learning.
    table: str = "Q"  # The name of the table in the equation.
    updated_table: str = ""  # The title of the extra table that was updated, if any.
    source_table: str = ""  # The title of the extra table that gave the next value.
    old_label: str = ""  # What the old value is, if it is not the one from before this step.
    board_label: str = ""  # What the boards show for the entry, if it is not the new value.
    next_label: str = ""  # Overrides Captions.next_label. {action} names the first source.
    sources: Sequence[int] | None = None  # The next actions in the target, if not the greedy ones.
    entry: tuple[int, int] | None = None  # The entry in the equation, if not the move just made.
    also: Floats | None = None  # From 0 to 1: how much every other entry was involved.
    asides: Mapping[str, float | str] = {}  # More to show beside the equation, by label.


class OwnTable(NamedTuple):
    """Another number for each entry, which the Lab can show in place of the Q-values."""

    read: Callable[[Any], Floats]  # From the rule's memory.
    shares: bool = False  # True if the numbers are weights from 0 to 1, not Q-values.


@dataclass(frozen=True)
class Captions:
    explain: Callable[[Any, Transition], Detail] = lambda memory, move: Detail()
    next_symbol: str = "max Q′"  # Empty if the target holds no estimate.
    next_label: str = "best next value"
    q_label: str = ""  # What the Q-values are, if there is more to say.
    source: str = ""  # The code to show, if it is not that of the rule's `update`.
    also_label: str = ""  # A label for the entries that Detail.also outlines.
    tables: Mapping[str, OwnTable] = field(default_factory=dict)  # By title.


def moves(count: int, kind: str = "") -> str:
    """A count of moves, in words."""
    return " ".join(filter(None, (f"{count:,}", kind, "move" if count == 1 else "moves")))
