"""What an algorithm tells the pages, so that they can explain its steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from qviz.rl.mdp import Floats, Ints
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings


class Detail(NamedTuple):
    """What was special about one step. Words between stars are shown in bold."""

    # The last clause of the step's sentence. {moves} becomes "rises", "falls" or "stays", and
    # {entry} becomes a description of `entry`.
    effect: str = ""
    brief: str = ""  # Beside another learner, this takes the place of how it chose its move.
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
    terms: Mapping[str, tuple[float, str]] = {}  # Another "reward" or "gamma", with its label.


class OwnTable(NamedTuple):
    """Another number for each entry, which the Lab can show in place of the Q-values."""

    read: Callable[[Any], Floats | Ints]  # From the rule's memory.
    kind: Literal["values", "shares", "counts", "errors"] = "values"  # It decides the colours.
    caption: str = ""


@dataclass(frozen=True)
class Captions:
    explain: Callable[[Any, Transition, Settings], Detail] = lambda memory, move, settings: Detail()
    next_symbol: str = "max Q′"  # Empty if the target holds no estimate.
    next_label: str = "best next value"
    q_label: str = ""  # What the Q-values are, if there is more to say.
    # Like Detail.terms, for when there are no numbers yet.
    symbols: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    source: Callable[[], str] | None = None  # The code to show, if not the rule's `update`.
    also_label: str = ""  # A label for the entries that Detail.also outlines.
    tables: Mapping[str, OwnTable] = field(default_factory=dict)  # By title.


def moves(count: int, kind: str = "") -> str:
    """A count of moves, in words."""
    return " ".join(filter(None, (f"{count:,}", kind, "move" if count == 1 else "moves")))
