"""The typical path of a contender's greedy policy."""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import MDP, Floats, draw
from qviz.rl.planning.path import Move
from qviz.rl.policy import greedy

LONGEST_WALK = 500

TABLES_KEPT = 30  # Enough seeds to tell which path is typical.


class Path(NamedTuple):
    moves: tuple[Move, ...]
    ends: bool  # False if the walk was cut off before the episode ended.


def greedy_walk(mdp: MDP, q: Floats, rng: np.random.Generator) -> Path:
    """One walk along the arrows, slips included, with its loops cut out."""
    state = draw(mdp.start, rng)
    moves: dict[int, Move] = {}
    for _ in range(max(LONGEST_WALK, len(q))):
        while state in moves:
            moves.popitem()
        action, _ = greedy(q[state], rng)
        move = moves[state] = Move(state, action, draw(mdp.probability[state, action], rng))
        if mdp.done[move]:
            return Path(tuple(moves.values()), ends=True)
        state = int(mdp.next_state[move])
    return Path(tuple(moves.values()), ends=False)


def typical_path(mdp: MDP, tables: Floats) -> Path:
    """Of one walk for each table, the one that has the most cells in common with the others."""
    rng = np.random.Generator(np.random.PCG64(0))
    paths = [greedy_walk(mdp, q, rng) for q in tables]
    cells = [{move.state for move in path.moves} for path in paths]
    likeness = [sum(len(one & other) / len(one | other) for other in cells) for one in cells]
    return paths[int(np.argmax(likeness))]
