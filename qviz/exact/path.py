"""Where a table's arrows lead from the start, and how that ends."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from qviz.exact.evaluation import greedy_actions, model_of, undecided
from qviz.exact.reachability import (
    arrivals,
    goal_chance,
    goal_outcomes,
    moves_are_certain,
    seeks_a_goal,
)
from qviz.exact.solution import Solution
from qviz.rl.mdp import Floats, draw
from qviz.rl.planning.path import Move, likeliest_moves, likeliest_route
from qviz.rl.policy import evenly
from qviz.worlds import World

# Where moves slip, a route to the goal stands for the arrows if this share of walks gets there.
USUAL_ENOUGH = 0.25
MOST_CELLS_FOR_CHANCE = 1000  # Past this, solving for it at each new arrow would slow play.
LONGEST_WALK = 1000

# An "ending" is any but a goal. A "restart" is a fall from a cliff, or a portal.
End = Literal["goal", "ending", "restart", "loop", "tie", "time"]


class Path(NamedTuple):
    start: int
    moves: tuple[Move, ...]
    end: End
    chance: float | None = None  # Of a goal. None if all walks are alike, or in a large world.


def greedy_path(world: World, q: Floats) -> Path:
    """By each move's likeliest outcome or, where that fails but many walks arrive, their route."""
    return _path_finder(world)(np.packbits(greedy_actions(q)).tobytes())


@lru_cache(maxsize=16)
def _path_finder(world: World) -> Callable[[bytes], Path]:
    """Paths are cached by the arrows, which change far less often than the values."""
    return lru_cache(maxsize=128)(partial(_path, world))


def _path(world: World, packed: bytes) -> Path:
    mdp, shape = world.mdp, world.mdp.done.shape[:2]
    arrows = np.unpackbits(np.frombuffer(packed, np.uint8), count=shape[0] * shape[1])
    q = arrows.reshape(shape).astype(np.float64)
    path = _followed(world, q, likeliest_moves(mdp, q))
    if is_one_walk(world) or len(q) > MOST_CELLS_FOR_CHANCE or not seeks_a_goal(world):
        return path
    chance = goal_chance(world, q, falls_end=True)
    if path.end != "goal" and chance >= USUAL_ENOUGH and not moves_are_certain(world):
        route = likeliest_route(mdp, q, undecided(world, q), goal_outcomes(world))
        path = Path(path.start, tuple(route), "goal") if route else path
    return path._replace(chance=chance)


def path_from(world: World, q: Floats, state: int) -> Path:
    """By each move's likeliest outcome, from any state."""
    return _followed(world, q, likeliest_moves(world.mdp, q, state))


def is_one_walk(world: World) -> bool:
    """Whether the same arrows always give the same walk."""
    return moves_are_certain(world) and np.count_nonzero(world.mdp.start) == 1


def _followed(world: World, q: Floats, moves: list[Move]) -> Path:
    """Where there is a goal, a tie is followed only on the way to it: elsewhere it is a guess."""
    has_no_arrow, start = undecided(world, q), moves[0].state
    end: End = "loop"
    for taken, move in enumerate(moves):
        if stop := "tie" if has_no_arrow[move.state] else _end_of(world, move):
            moves, end = moves[: taken + (stop != "tie")], stop
            break
    for taken, move in enumerate(moves if end != "goal" and seeks_a_goal(world) else ()):
        is_tie = np.count_nonzero(greedy_actions(q[move.state])) > 1
        if is_tie and not world.has_no_choice[move.state]:
            return Path(start, tuple(moves[:taken]), "tie")
    return Path(start, tuple(moves), end)


def _end_of(world: World, move: Move) -> End | None:
    if world.mdp.done[move]:
        return "goal" if goal_outcomes(world)[move] else "ending"
    is_restart = not world.standable[world.travel(move).landing]
    return "restart" if is_restart else None


def last_cell(world: World, path: Path) -> int:
    return world.travel(path.moves[-1]).landing if path.moves else path.start


def lap_of(world: World, path: Path) -> tuple[Move, ...]:
    """The moves that a path which loops goes on repeating."""
    return path.moves[[move.state for move in path.moves].index(last_cell(world, path)) :]


def walk(
    world: World, q: Floats, max_steps: int, rng: np.random.Generator, start: int | None = None
) -> Path:
    """One episode along the arrows, with any slips, and with no exploring or learning."""
    if is_one_walk(world) and len((path := greedy_path(world, q)).moves) <= max_steps:
        return path
    mdp, has_no_arrow = world.mdp, undecided(world, q)
    start = state = draw(mdp.start, rng) if start is None else start
    moves: list[Move] = []
    while len(moves) < min(max_steps, LONGEST_WALK):
        if has_no_arrow[state]:
            return Path(start, tuple(moves), "tie")
        if moves_are_certain(world) and any(move.state == state for move in moves):
            return Path(start, tuple(moves), "loop")
        action = int(q[state].argmax())
        moves.append(move := Move(state, action, draw(mdp.probability[state, action], rng)))
        if (mdp.done[move] or mdp.falls[move]) and (end := _end_of(world, move)):
            return Path(start, tuple(moves), end)
        state = int(mdp.next_state[move])
    return Path(start, tuple(moves), "time")


def is_optimal(path: Path, solution: Solution) -> bool:
    return all(solution.optimal[move.state, move.action] for move in path.moves)


@lru_cache(maxsize=64)
def fewest_optimal_steps(solution: Solution) -> float:
    """The length of the shortest path to a goal that takes only optimal moves, or infinity."""
    world, model = solution.world, model_of(solution.world)
    distances = model.chain(evenly(solution.optimal)).distances(model.start > 0)
    arrives = (arrivals(world) * solution.optimal).any(axis=1)
    return float(distances[arrives].min(initial=np.inf) + 1)
