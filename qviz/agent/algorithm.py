"""A student's code as an algorithm like the others."""

import sys
from dataclasses import dataclass, replace
from functools import cache, partial
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from qviz.agent.binding import UPDATE_Q
from qviz.agent.code import StudentCode, load_code
from qviz.agent.errors import AgentError
from qviz.agent.functions import ChooseAction, UpdateArguments, UpdateQ
from qviz.algorithms import AGENT, ALGORITHMS, DEFAULT_ALGORITHM, add_algorithm
from qviz.algorithms.algorithm import Algorithm, blank_table
from qviz.algorithms.captions import Captions, Detail
from qviz.rl import q_learning
from qviz.rl.mdp import NOT_OFFERED, Floats, Ints
from qviz.rl.policy import EXPLOITED, EXPLORED, Choice, explore, pick
from qviz.rl.rule import Rule, Transition, Update, counters
from qviz.rl.settings import Settings
from qviz.worlds import World

SEEDS = 2**32


@dataclass
class SpareRow:
    """A Q-table with an extra row of zeros, which is the next state after a terminal move.

    The student's code sees that row. The rest of qviz does not.
    """

    rows: Floats

    def __getitem__(self, where: Any) -> Any:
        return self.rows[:-1][where]

    def copy(self) -> Self:
        return type(self)(self.rows.copy())

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes


class AgentMemory(NamedTuple):
    visits: Ints
    # For the last update: the student's new value, Q-learning's new value, whether the two differ,
    # and whether the code changed any other entry.
    latest: Floats


@dataclass
class Tally:
    """Counts the code's updates, and those that differ from Q-learning, across all runs."""

    updates: int = 0
    disagreements: int = 0


def _begin(world: World, settings: Settings, rng: Generator) -> SpareRow:
    return SpareRow(np.vstack([blank_table(world, settings, rng), np.zeros(len(world.actions))]))


def _update(
    update_q: UpdateQ,
    tally: Tally,
    Q: SpareRow,
    memory: AgentMemory,
    move: Transition,
    settings: Settings,
    rng: Generator,
) -> Update:
    """Run the student's update. Returns Q-learning's terms, with the student's new value."""
    entry = state, action = int(move.state), int(move.action)
    expected = Q.rows.copy()
    right = q_learning.update(expected, memory, move, settings, rng)

    following = len(Q.rows) - 1 if move.done else int(move.next_state)
    arguments = UpdateArguments(
        state, action, float(move.reward), following, float(right.alpha), settings.gamma,
        bool(move.done), bool(move.timed_out),
    )  # fmt: skip
    update_q(pick(SEEDS, rng), Q.rows, arguments)
    Q.rows[-1] = 0
    Q.rows[absent := expected == NOT_OFFERED] = NOT_OFFERED
    if not np.all(absent | (np.abs(Q.rows) < 1e300)):
        raise AgentError(f"update_q made a value infinite or NaN, in state {state}.")

    # Another way of writing the update rounds differently, in proportion to its largest term.
    rounding = 1e-9 * max(abs(right.old), abs(move.reward), abs(right.next_value), 1e-300)
    theirs = expected[entry] = Q.rows[entry]
    gives_another = abs(theirs - right.new) > rounding
    changes_others = not np.array_equal(Q.rows, expected)
    memory.latest[:] = theirs, right.new, gives_another, changes_others
    tally.updates += 1
    tally.disagreements += bool(gives_another or changes_others)
    return right._replace(new=theirs)


def _choose(
    choose_action: ChooseAction,
    Q: SpareRow,
    memory: AgentMemory,
    state: int,
    epsilon: float,
    settings: Settings,
    rng: Generator,
) -> Choice:
    """It is shown only the columns that this state offers, so any that it picks can be taken."""
    offered = np.flatnonzero(Q[state] != NOT_OFFERED)
    shown = Q.rows if len(offered) == Q.rows.shape[1] else Q.rows[:, offered]
    action = int(offered[choose_action(pick(SEEDS, rng), shown, int(state), epsilon)])
    return action, EXPLOITED if Q[state, action] == Q[state].max() else EXPLORED, nan


def _explain(memory: AgentMemory, move: Transition, settings: Settings) -> Detail:
    theirs, right, gives_another, changes_others = memory.latest
    if gives_another:
        digits = next(n for n in range(4, 18) if f"{theirs:.{n}g}" != f"{right:.{n}g}")
        ours, true = (f"{value:.{digits}g}" for value in (theirs, right))
        fault = f"*Q-learning gives {true}*".replace(" -", " −")
        return Detail(f"your code gives {ours}, but ".replace(" -", " −") + fault, brief=fault)
    if changes_others:
        return Detail(
            "your code changes another value too, but *Q-learning changes only this one*",
            brief="*it changes another value too*",
        )
    return Detail("your code agrees with Q-learning")


def as_algorithm(code: StudentCode, tally: Tally | None = None) -> Algorithm:
    update_q, choose_action = code.update_q(), code.choose_action()
    source = code.source(UPDATE_Q.name) or f"# {code.title}"
    return Algorithm(
        name=AGENT,
        title="Your code",
        summary="The update_q that you wrote.",
        order=0,
        rule=Rule(
            update=partial(_update, update_q, tally or Tally()),
            choose=partial(_choose, choose_action) if choose_action else explore,
            remember=lambda Q: AgentMemory(counters(Q[:]), np.zeros(4)),
            cost=lambda settings, memory: 5,
        ),
        captions=Captions(_explain, source=lambda: source),
        without=("explore", "temperature") if choose_action else (),
        begin=_begin,
        compiles=False,
        step_limit=200_000,
    )


@cache
def true_rule() -> Algorithm:
    """Q-learning with the same luck as a student's update_q, so that a right one matches it."""

    def update(
        Q: Floats, memory: Any, move: Transition, settings: Settings, rng: Generator
    ) -> Update:
        pick(SEEDS, rng)
        return q_learning.update(Q, memory, move, settings, rng)

    usual = ALGORITHMS[DEFAULT_ALGORITHM]
    return replace(usual, rule=Rule(update), compiles=False)


def add_agent_from_source(path: Path, source: bytes) -> None:
    """Register the agent in a helper process, from the source that the server loaded.

    The student may have edited the file since the server started.
    """
    sys.path.append(str(path.parent))  # A copy must still find the files beside the original.
    with TemporaryDirectory() as folder:
        if not path.is_file() or path.read_bytes() != source:
            (path := Path(folder, path.name)).write_bytes(source)
        add_algorithm(as_algorithm(load_code(path)))
