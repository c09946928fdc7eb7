"""The rules of one move on a grid, worked out for every state and action at once.

Each array has five axes: the state, the action, the slip, the gust, and which of several starts or
rewards comes about. Saved runs depend on that order of outcomes, so it must not change.
"""

from typing import Any, NamedTuple

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import MDP, Bools, Ints
from qviz.worlds.grid import DIRECTIONS, GYMNASIUM_MOVES, MOVES, STAY, Grid

MOST_OUTCOMES = 1_000_000


class Dynamics(NamedTuple):
    """The table of outcomes, and how each of them comes about."""

    mdp: MDP
    direction: Ints  # Differs from the action's after a slip.
    wind: Ints
    landing: Ints  # The cell that it lands on, before any restart.


def offered_actions(grid: Grid) -> Bools:
    """An exit or a jump offers only the first action."""
    offered = np.ones((len(grid.tiles), len(MOVES[grid.moves])), dtype=np.bool_)
    offered[[] if grid.has_format_1_exits else list(grid.ways_out), 1:] = False
    return offered


def dynamics_of(grid: Grid) -> Dynamics:
    kinds = np.array([tile.kind for tile in grid.tiles])
    pays, starts = np.array([tile.reward for tile in grid.tiles]), np.array(grid.starts)
    is_wall, is_end, is_restart, is_exit, is_jump, is_reward = (
        kinds == kind for kind in ("wall", "end", "restart", "exit", "jump", "reward")
    )
    directions, turns = np.array(MOVES[grid.moves]), _turns(grid)
    most_ways = max(len(starts) if is_restart.any() else 1, 2 if grid.step_noise else 1)
    state, action, turn, gust, way = np.ix_(
        range(len(kinds)), range(len(directions)), turns,
        (0, -1, 1) if grid.gusts else (0,), range(most_ways),
    )  # fmt: skip

    # A slip turns a quarter: the four straight moves are in order, and so are the four diagonals.
    stays = directions[action] == STAY
    direction = directions[np.where(stays, action, action // 4 * 4 + (action + turn) % 4)]
    chance = np.where(stays, turn == 0, np.where(turn == 0, 1 - grid.slip, grid.slip / 2))

    row, column = np.divmod(state, grid.width)
    wind = np.array(grid.wind)[column]
    chance = chance * np.where((wind > 0) & grid.gusts, 1 / 3, gust == 0)
    wind = wind + gust
    down, right = np.array(DIRECTIONS).T[:, direction]
    landing = (row + down - wind).clip(0, grid.height - 1) * grid.width
    landing += (column + right).clip(0, grid.width - 1)
    landing = np.where(is_wall[landing], state, landing)

    bumps = (landing == state) & ~stays & (grid.bump_reward is not None)
    on_a_tile = (is_end | is_restart | is_reward)[landing]
    step = grid.step_reward + np.where(way == 0, grid.step_noise, -grid.step_noise)
    reward = np.select([bumps, on_a_tile], [grid.bump_reward or 0, pays[landing]], step)
    is_noisy = ~bumps & ~on_a_tile & bool(grid.step_noise)
    ways = np.select([is_restart[landing], is_noisy], [len(starts), 2], 1)
    chance = chance / ways * (way < ways)

    # Where the agent has no say, there is one outcome. Gymnasium's cliff lists moves even there.
    is_over = (is_wall | is_end | is_restart) & (grid.moves != "cliff-walking")
    is_forced = (is_exit | is_jump | is_over)[state]
    target = np.where(is_jump, [tile.to for tile in grid.tiles], range(len(kinds)))
    payment = np.where(is_over, 0, pays + is_jump * pays[target] * (is_end | is_reward)[target])
    chance = np.where(is_forced, (turn == 0) & (gust == 0) & (way == 0), chance)
    chance *= offered_actions(grid)[state, action]
    landing = np.where(is_forced, target[state], landing)
    reward = np.where(is_forced, payment[state], reward)

    restarts = is_restart[landing] & ~is_forced
    next_state = np.where(restarts, starts[way % len(starts)], landing)
    done = is_end[landing] | (is_exit | is_over)[state]
    is_fall = np.array([grid.is_fall(cell) for cell in range(len(kinds))])
    falls = is_fall[landing] & (done | restarts) & ~is_over[state]

    start = (kinds == "start") / len(starts)
    *tables, direction, wind, landing = _possible_first(
        chance, next_state, reward, done, falls, direction, wind * ~is_forced, landing
    )
    return Dynamics(MDP(*tables, start), direction, wind, landing)  # type: ignore[call-arg]


def _turns(grid: Grid) -> tuple[int, ...]:
    if not grid.slip:
        return (0,)
    return (-1, 0, 1) if grid.moves in GYMNASIUM_MOVES else (0, -1, 1)


def _possible_first(chance: Any, *others: Any) -> list[Any]:
    """Each array as [state, action, outcome], with zeros after the outcomes that can happen."""
    rows = chance.shape[:2]
    possible = chance.reshape(*rows, -1) > 0
    counts = possible.sum(axis=2, keepdims=True)
    filled, tables = np.arange(counts.max()) < counts, []
    for array in (chance, *others):
        tables.append(np.zeros(filled.shape, array.dtype))
        tables[-1][filled] = np.broadcast_to(array, chance.shape).reshape(*rows, -1)[possible]
    return tables


def most_outcomes(grid: Grid) -> int:
    """A restart can lead to any start, so a map with many of both has a vast table."""
    restarts = any(tile.kind == "restart" for tile in grid.tiles)
    each = (len(grid.starts) if restarts else 1) * len(_turns(grid)) * (3 if grid.gusts else 1)
    return len(grid.tiles) * len(MOVES[grid.moves]) * each


def check_outcomes(grid: Grid) -> None:
    if most_outcomes(grid) > MOST_OUTCOMES:
        raise InputError(
            f"With {len(grid.starts):,} starts to restart at, this map could have more than "
            f"{MOST_OUTCOMES:,} outcomes. Use fewer starts or a smaller map."
        )
