"""Taxi (Dietterich, 2000), with Gymnasium's numbering and its very table of outcomes.

It is written out here so that it runs in a browser, and so that saved runs outlive Gymnasium's
versions.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from qviz.rl.mdp import MDP, Bools, pack_outcomes
from qviz.rl.planning.path import Move
from qviz.worlds.grid import DIRECTIONS, DOWN, FLOOR, LEFT, RIGHT, UP, Grid
from qviz.worlds.world import MapWorld, Travel

SIDE = 5
STANDS, STAND_NAMES = (0, 4, 20, 23), "RGYB"  # Their cells.
WALLS = (1, 6, 15, 17, 20, 22)  # The cells that have a wall on their right.
ABOARD = len(STANDS)
ACTIONS = ("south", "north", "east", "west", "pickup", "dropoff")
HEADINGS = (DOWN, UP, RIGHT, LEFT, None, None)
PICKUP, DROPOFF = 4, 5
FARE, FINE = 20.0, -10.0
LAYERS = (len(STANDS) + 1) * len(STANDS)
STATES = SIDE * SIDE * LAYERS


class Ride(NamedTuple):
    """What a state stands for."""

    cell: int
    passenger: int  # A stand, or ABOARD.
    destination: int

    @classmethod
    def of(cls, state: int) -> Self:
        cell, layer = divmod(state, LAYERS)
        return cls(cell, *divmod(layer, len(STANDS)))

    @property
    def state(self) -> int:
        return self.cell * LAYERS + self.passenger * len(STANDS) + self.destination

    @property
    def errand(self) -> str:
        """Such as "passenger at R for G"."""
        if self.passenger == self.destination:
            return f"passenger delivered to {STAND_NAMES[self.destination]}"
        where = "aboard" if self.passenger == ABOARD else f"at {STAND_NAMES[self.passenger]}"
        return f"passenger {where} for {STAND_NAMES[self.destination]}"


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    done: bool = False
    direction: int | None = None


@dataclass(frozen=True)
class TaxiWorld(MapWorld):
    name: str
    slip: float = 0.0
    step_reward: float = -1.0
    description: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict, hash=False)

    grid = Grid(SIDE, (FLOOR,) * SIDE**2, (0,) * SIDE)
    layers = LAYERS

    @cached_property
    def mdp(self) -> MDP:
        rides = [Ride.of(state) for state in range(STATES)]
        table = [
            [[each[:4] for each in self._outcomes(ride, action)] for action in range(len(ACTIONS))]
            for ride in rides
        ]
        is_waiting = np.array([r.passenger not in (ABOARD, r.destination) for r in rides])
        return pack_outcomes(table, is_waiting / is_waiting.sum())

    def _outcomes(self, ride: Ride, action: int) -> list[Outcome]:
        if (heading := HEADINGS[action]) is not None:
            return self._drive(ride, heading)
        stand = STANDS.index(ride.cell) if ride.cell in STANDS else None
        if action == PICKUP and stand == ride.passenger:
            return [Outcome(1, ride._replace(passenger=ABOARD).state, self.step_reward)]
        if action == DROPOFF and stand is not None and ride.passenger == ABOARD:
            arrives, after = stand == ride.destination, ride._replace(passenger=stand)
            return [Outcome(1, after.state, FARE if arrives else self.step_reward, arrives)]
        return [Outcome(1, ride.state, FINE)]

    def _drive(self, ride: Ride, heading: int) -> list[Outcome]:
        """It can slip to either side, unless the way ahead is blocked."""
        is_blocked, outcomes = _next_cell(ride.cell, heading) == ride.cell, []
        for turn, chance in ((0, 1 - self.slip), (-1, self.slip / 2), (1, self.slip / 2)):
            went = heading if is_blocked else (heading + turn) % 4
            after = ride._replace(cell=_next_cell(ride.cell, went))
            outcomes += [Outcome(chance, after.state, self.step_reward, False, went)] * (chance > 0)
        return outcomes

    @property
    def actions(self) -> tuple[str, ...]:
        return ACTIONS

    @property
    def directions(self) -> tuple[int | None, ...]:
        return HEADINGS

    def symbol(self, action: int) -> str:
        return {PICKUP: "+", DROPOFF: "−"}.get(action) or super().symbol(action)

    @cached_property
    def standable(self) -> Bools:
        return np.ones(STATES, dtype=np.bool_)

    @cached_property
    def offered(self) -> Bools:
        return np.ones((STATES, len(ACTIONS)), dtype=np.bool_)

    def place(self, state: int) -> str:
        ride = Ride.of(state)
        return f"{self.grid.place(ride.cell)} ({ride.errand})"

    def travel(self, move: Move) -> Travel:
        outcome = self._outcomes(Ride.of(move.state), move.action)[move.outcome]
        return Travel(move.state, move.action, outcome.next_state, outcome.direction)

    @property
    def own_settings(self) -> Mapping[str, float]:
        return {"slip": self.slip, "step_reward": self.step_reward}

    def _with_settings(self, **settings: Any) -> Self:
        return replace(self, **settings)

    @cached_property
    def layout(self) -> Self:
        return replace(self, slip=0.0, step_reward=-1.0)


def _next_cell(cell: int, heading: int) -> int:
    (row, column), (down, right) = divmod(cell, SIDE), DIRECTIONS[heading]
    is_inside = 0 <= row + down < SIDE and 0 <= column + right < SIDE
    is_walled = bool(right) and min(cell, cell + right) in WALLS
    return cell + down * SIDE + right if is_inside and not is_walled else cell
