"""The rules of one move, turned into an MDP's table of outcomes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import MDP, pack_outcomes
from qviz.worlds.grid import ACTIONS, Grid

MOST_OUTCOMES = 1_000_000


class Outcome(NamedTuple):
    """One thing that an action can lead to."""

    probability: float
    next_state: int
    reward: float
    done: bool
    direction: int  # Differs from the action after a slip.
    falls: bool = False


def outcomes(grid: Grid, state: int, action: int) -> Iterator[Outcome]:
    """All that can follow an action. Saved runs depend on this order, so it must not change."""
    here = grid.tiles[state]
    if here.kind == "exit" or not here.standable:
        reward = here.reward if here.standable else 0.0
        yield Outcome(1.0, state, reward, True, action, here.standable and grid.is_fall(state))
        return
    for turn, chance in ((0, 1 - grid.slip), (-1, grid.slip / 2), (1, grid.slip / 2)):
        if chance > 0:
            yield from _arrivals(grid, state, (action + turn) % len(ACTIONS), chance)


def _arrivals(grid: Grid, state: int, direction: int, chance: float) -> Iterator[Outcome]:
    cell = grid.landing(state, direction)
    tile, falls = grid.tiles[cell], grid.is_fall(cell)
    if tile.kind == "restart":
        for start in grid.starts:
            yield Outcome(chance / len(grid.starts), start, tile.reward, False, direction, falls)
    elif tile.kind in ("reward", "end"):
        yield Outcome(chance, cell, tile.reward, tile.kind == "end", direction, falls)
    elif grid.step_noise:
        for noise in (grid.step_noise, -grid.step_noise):
            yield Outcome(chance / 2, cell, grid.step_reward + noise, False, direction)
    else:
        yield Outcome(chance, cell, grid.step_reward, False, direction)


def check_outcomes(grid: Grid) -> None:
    """A restart can lead to any start, so a map with many of both has a vast table."""
    restarts = any(tile.kind == "restart" for tile in grid.tiles)
    each = (len(grid.starts) if restarts else 1) * (3 if grid.slip else 1)
    if len(grid.tiles) * len(ACTIONS) * each > MOST_OUTCOMES:
        raise InputError(
            f"With {len(grid.starts):,} starts to restart at, this map could have more than "
            f"{MOST_OUTCOMES:,} outcomes. Use fewer starts or a smaller map."
        )


def build_mdp(grid: Grid) -> MDP:
    states, actions = range(len(grid.tiles)), range(len(ACTIONS))
    start = np.zeros(len(states))
    start[grid.starts] = 1 / len(grid.starts)
    table = [[list(outcomes(grid, s, a)) for a in actions] for s in states]
    mdp = pack_outcomes(table, start)
    for state, action in product(states, actions):
        for index, outcome in enumerate(table[state][action]):
            if outcome.falls:
                mdp.falls[state, action, index] = True
    return mdp


@lru_cache(maxsize=1024)
def travel(grid: Grid, state: int, action: int, outcome: int) -> tuple[int, int]:
    """The direction that a move really took, and the cell that it landed on."""
    direction = next(islice(outcomes(grid, state, action), outcome, None)).direction
    leaves = grid.tiles[state].kind == "exit"
    return direction, state if leaves else grid.landing(state, direction)
