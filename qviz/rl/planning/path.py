"""The likeliest path of a Q-table's greedy policy."""

from collections import defaultdict
from heapq import heappop, heappush
from math import log
from typing import NamedTuple

from qviz.rl.mdp import MDP, Bools, Floats


class Move(NamedTuple):
    """An index into an MDP's arrays."""

    state: int
    action: int
    outcome: int


def likeliest_moves(mdp: MDP, q: Floats, start: int | None = None) -> list[Move]:
    """Greedy moves from the start until an ending or a repeated state. Ties take the first."""
    state = int(mdp.start.argmax()) if start is None else start
    moves: dict[int, Move] = {}
    while state not in moves:
        action = int(q[state].argmax())
        move = moves[state] = Move(state, action, _likeliest_outcome(mdp, state, action))
        if mdp.done[move]:
            break
        state = int(mdp.next_state[move])
    return list(moves.values())


def greedy_path(mdp: MDP, q: Floats) -> list[int]:
    """The states along `likeliest_moves`. The last is an ending, or repeats an earlier one."""
    moves = likeliest_moves(mdp, q)
    states, landing = [move.state for move in moves], int(mdp.next_state[moves[-1]])
    leaves_by_an_exit = mdp.done[moves[-1]] and landing == states[-1]
    return states if leaves_by_an_exit else [*states, landing]


def likeliest_route(mdp: MDP, q: Floats, stops: Bools, goals: Bools) -> list[Move]:
    """The likeliest way that greedy moves lead from the start to one of the `goals` outcomes.

    It is Dijkstra's shortest path, where a move's length is −log(its chance). It passes through
    no fall and none of the states in `stops`, and is empty if there is no way.
    """
    came_by: dict[int, Move | None] = {}
    frontier: list[tuple[float, int, Move | None]] = [(0.0, int(mdp.start.argmax()), None)]
    while frontier:
        length, state, last = heappop(frontier)
        if last and goals[last]:
            route = [last]
            while earlier := came_by[route[-1].state]:
                route.append(earlier)
            return route[::-1]
        if state in came_by or stops[state] or (last and (mdp.done[last] or mdp.falls[last])):
            continue
        came_by[state], action = last, int(q[state].argmax())
        for outcome, chance in enumerate(mdp.probability[state, action].tolist()):
            if chance > 0:
                move = Move(state, action, outcome)
                heappush(frontier, (length - log(chance), int(mdp.next_state[move]), move))
    return []


def _likeliest_outcome(mdp: MDP, state: int, action: int) -> int:
    """Outcomes that lead to the same state count together."""
    landings: list[int] = mdp.next_state[state, action].tolist()
    chances: dict[int, float] = defaultdict(float)
    for landing, chance in zip(landings, mdp.probability[state, action].tolist(), strict=True):
        chances[landing] += chance
    return landings.index(max(chances, key=lambda landing: round(chances[landing], 12)))
