"""The typical path of a contender's greedy policy."""

from typing import NamedTuple

import numpy as np

from qviz.rl.mdp import MDP, Bools, draw
from qviz.rl.planning.path import Move
from qviz.rl.policy import greedy

PATIENCE = 200  # A walk is cut off after this many steps without reaching a new cell.


class Path(NamedTuple):
    moves: tuple[Move, ...]
    ends: bool  # False if the walk was cut off before the episode ended.


def greedy_walk(mdp: MDP, arrows: Bools, rng: np.random.Generator) -> Path:
    """One walk along the arrows, slips included, with its loops cut out."""
    state = draw(mdp.start, rng)
    moves: dict[int, Move] = {}
    seen: set[int] = set()
    idle = 0
    while idle < PATIENCE:
        idle = idle + 1 if state in seen else 0
        seen.add(state)
        while state in moves:
            moves.popitem()
        # Python goes through lists far faster than arrays.
        action, _ = greedy(arrows[state].tolist(), rng)
        outcome = draw(mdp.probability[state, action].tolist(), rng)
        move = moves[state] = Move(state, action, outcome)
        if mdp.done[move]:
            return Path(tuple(moves.values()), ends=True)
        state = int(mdp.next_state[move])
    return Path(tuple(moves.values()), ends=False)


def typical_path(mdp: MDP, arrows: Bools) -> Path:
    """Of one walk for each seed, the one that has the most cells in common with the others."""
    rng = np.random.Generator(np.random.PCG64(0))
    paths = [greedy_walk(mdp, own, rng) for own in arrows]
    cells = [{move.state for move in path.moves} for path in paths]
    likeness = [sum(len(one & other) / len(one | other) for other in cells) for one in cells]
    return paths[int(np.argmax(likeness))]
