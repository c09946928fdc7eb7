"""What every planner is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import NOT_OFFERED, Bools, Floats, Ints
from qviz.rl.planning.model import KnownModel
from qviz.rl.policy import evenly
from qviz.rl.rule import Method, counters
from qviz.rl.settings import Settings

IMPROVING, EVALUATIONS = range(2)


class Tables(NamedTuple):
    visits: Ints  # How often each entry has been backed up.
    values: Floats  # V, as far as this sweep has got.
    last_values: Floats  # V as the last sweep left it. Every backup of this sweep reads these.
    policy: Floats  # The chance of each action in each state.
    arrows: Bools
    # For policy iteration: whether this sweep is IMPROVING, the sweeps of EVALUATIONS since one
    # was, and the states whose arrows the latest one flipped.
    counts: Ints
    flipped: Bools
    replaced: Floats  # For display: the latest state's row of Q, and of arrows, as they were.


def remember(Q: Floats) -> Tables:
    offered, values = Q != NOT_OFFERED, np.zeros((2, len(Q)))
    counts, flipped = np.zeros(2, dtype=np.int64), np.zeros(len(Q), dtype=np.bool_)
    replaced = np.zeros((2, Q.shape[1]))
    return Tables(
        counters(Q), values[0], values[1], evenly(offered), offered, counts, flipped, replaced
    )


class Sweep(NamedTuple):
    """Every state, backed up once."""

    Q: Floats
    V: Floats
    policy: Floats | None = None  # From a planner that learns one. Otherwise arrows follow Q.


@dataclass(frozen=True, kw_only=True)
class Planner(Method):
    """A way of finding values from the table of outcomes, with no agent and no luck."""

    sweep: Callable[[KnownModel, Tables, Settings], Sweep]
    before_sweep: Callable[[Tables, Settings], None] = lambda memory, settings: None
    takes_max: bool = False  # Of the actions' values. Otherwise it takes their mean.

    remember: Callable[[Floats], Tables] = remember
    values: Callable[[Floats, Tables], Floats] = lambda Q, memory: memory.values
    arrows: Callable[[Floats, Tables], Floats] = lambda Q, memory: memory.arrows.astype(float)
