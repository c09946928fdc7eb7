"""A world of named states, each with its own actions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple, Self

import numpy as np

from qviz.rl.mdp import MDP, Bools, Floats, pack_outcomes
from qviz.worlds.grid import DIRECTION_NAMES, STAY
from qviz.worlds.world import World

Place = tuple[float, float]  # x to the right, and y upward.
CHANCE_ROUNDING = 1e-6  # How far from 1 some chances may add up to.


class Transition(NamedTuple):
    state: int
    action: int
    chance: float
    next_state: int
    reward: float
    done: bool


@dataclass(frozen=True, eq=False)
class Graph:
    states: tuple[str, ...]
    actions: tuple[str, ...]
    mdp: MDP
    ends: frozenset[int] = frozenset()
    places: Mapping[int, Place] = field(default_factory=dict)  # Of some states, or all, or none.

    @classmethod
    def of(
        cls,
        states: tuple[str, ...],
        actions: tuple[str, ...],
        transitions: Iterable[Transition],
        start: Floats,
        ends: frozenset[int] = frozenset(),
        places: Mapping[int, Place] = {},
    ) -> Self:
        """Nothing follows a state that has no transitions."""
        table: list[list[list[tuple[float, ...]]]] = [[[] for _ in actions] for _ in states]
        for each in transitions:
            if each.chance > 0:
                table[each.state][each.action].append(each[2:])
        for state, row in enumerate(table):
            row[:] = row if any(row) else [[(1.0, state, 0.0, True)]] * len(actions)
        mdp = pack_outcomes(table, _adding_to_one(start))
        mdp = mdp._replace(probability=_adding_to_one(mdp.probability))
        return cls(states, actions, mdp, ends, dict(sorted(places.items())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        names = repr((self.states, self.actions, sorted(self.ends), self.places)).encode()
        return sha256(names + b"".join((table + 0).tobytes() for table in self.mdp)).digest()

    def transitions(self) -> Iterator[Transition]:
        for move in np.argwhere(self.mdp.probability > 0).tolist():
            if move[0] not in self.ends:
                yield Transition(move[0], move[1], *(t[*move].item() for t in self.mdp[:4]))


def _adding_to_one(chances: Floats) -> Floats:
    """Chances that were rounded, scaled up or down. Any that are exact keep their bits."""
    total = chances.sum(axis=-1, keepdims=True)
    scaled: Floats = chances / np.where((abs(total - 1) < 1e-12) | (total == 0), 1, total)
    return scaled


@dataclass(frozen=True)
class GraphWorld(World):
    name: str
    graph: Graph
    description: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict, hash=False)

    @property
    def mdp(self) -> MDP:
        return self.graph.mdp

    @property
    def actions(self) -> tuple[str, ...]:
        return self.graph.actions

    @cached_property
    def directions(self) -> tuple[int | None, ...]:
        """An action that is called "left", say, gets that arrow and that key."""
        named = {name: direction for direction, name in enumerate(DIRECTION_NAMES[:STAY])}
        return tuple(named.get(name.lower()) for name in self.actions)

    @cached_property
    def standable(self) -> Bools:
        """Not an end, nor a state that a table lists only to say that nothing follows it."""
        mdp = self.mdp
        possible = mdp.probability > 0
        is_entered = mdp.start > 0
        is_entered[mdp.next_state[possible & ~mdp.done]] = True
        stays = mdp.next_state == np.arange(len(is_entered))[:, None, None]
        is_over = np.all(~possible | (mdp.done & stays & (mdp.reward == 0)), axis=(1, 2))
        standable: Bools = is_entered | ~is_over
        return standable

    @property
    def listed(self) -> Bools:
        return ~np.isin(range(len(self.graph.states)), list(self.graph.ends))

    @property
    def noise(self) -> float:
        mdp = self.mdp
        is_alike = (mdp.probability > 0) & (mdp.next_state == mdp.next_state[..., :1])
        return float(np.ptp(np.where(is_alike, mdp.reward, mdp.reward[..., :1]), axis=2).max() / 2)

    def place(self, state: int) -> str:
        name = self.graph.states[state]
        return f"state {name}" if name.removeprefix("-").isdigit() else name
