"""A student's code as an algorithm like the others."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from qviz.agent.code import AgentError, StudentCode, load_code
from qviz.algorithms import AGENT, add_algorithm, q_learning
from qviz.algorithms.algorithm import Algorithm, Detail
from qviz.algorithms.policy import EXPLOITED, EXPLORED, epsilon_greedy, pick
from qviz.algorithms.rule import Transition, Update, counters
from qviz.mdp import Floats, Ints
from qviz.settings import Settings
from qviz.worlds import World

SEEDS = 2**32


@dataclass
class SpareRow:
    """A table that qviz sees without its last row, which stands for "the episode is over"."""

    rows: Floats

    def __getitem__(self, where: Any) -> Any:
        return self.rows[:-1][where]

    def copy(self) -> Self:
        return type(self)(self.rows.copy())

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes


class Marking(NamedTuple):
    visits: Ints
    latest: Floats  # What the student's code gave, and what Q-learning gives.


def _begin(world: World, settings: Settings, rng: Generator) -> SpareRow:
    rows = np.full((len(world.standable) + 1, len(world.actions)), settings.initial_q)
    rows[-1] = 0
    return SpareRow(rows)


def _update(
    code: StudentCode,
    Q: SpareRow,
    memory: Marking,
    move: Transition,
    settings: Settings,
    rng: Generator,
) -> Update:
    """The working shown is Q-learning's, but the new value is the student's."""
    entry = state, action = int(move.state), int(move.action)
    right = q_learning.update(Q.rows, memory, move, settings, rng)
    Q.rows[entry] = right.old

    following = len(Q.rows) - 1 if move.done else int(move.next_state)
    given = state, action, float(move.reward), following, right.alpha, settings.gamma
    code.update_q(pick(SEEDS, rng), Q.rows, *given)
    Q.rows[-1] = 0
    if not np.all(np.abs(Q.rows) < 1e300):
        raise AgentError(f"update_q made a value infinite or NaN, in state {state}.")
    memory.latest[:] = Q.rows[entry], right.new
    return right._replace(new=Q.rows[entry])


def _choose(
    code: StudentCode, Q: SpareRow, state: int, epsilon: float, rng: Generator
) -> tuple[int, int]:
    action = code.choose_action(pick(SEEDS, rng), Q.rows, int(state), epsilon)
    return action, EXPLOITED if Q[state, action] == Q[state].max() else EXPLORED


def _explain(memory: Marking, move: Transition) -> Detail:
    theirs, right = memory.latest
    if np.isclose(theirs, right, rtol=1e-9, atol=1e-12):
        return Detail("your code agrees with Q-learning")
    return Detail(
        f"your code gives {theirs:.4g}, but *Q-learning gives {right:.4g}*".replace(" -", " −")
    )


def as_algorithm(code: StudentCode) -> Algorithm:
    return Algorithm(
        name=AGENT,
        title="Your code",
        summary="The update_q that qviz was started with.",
        order=0,
        update=partial(_update, code),
        choose=partial(_choose, code) if code.chooses else epsilon_greedy,
        begin=_begin,
        remember=lambda Q: Marking(counters(Q[:]), np.zeros(2)),
        cost=lambda settings, entries: 5,
        compiles=False,
        step_limit=200_000,
        explain=_explain,
        source=code.source,
    )


def add_agent(path: Path) -> None:
    add_algorithm(as_algorithm(load_code(path)))


def add_agent_as_it_was(path: Path, source: bytes) -> None:
    """For a helper process, which may start after the student has edited their file."""
    with TemporaryDirectory() as folder:
        if not path.is_file() or path.read_bytes() != source:
            (path := Path(folder, path.name)).write_bytes(source)
        add_agent(path)
