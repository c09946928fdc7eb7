"""A world's outcome table as matrices, for asking what happens on average."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from qviz.mdp import MDP, Bools, Floats
from qviz.worlds import World

Matrix = sparse.csr_array


class Model:
    """Expected rewards and the chances of going on, for every state and action."""

    def __init__(self, mdp: MDP) -> None:
        self.start = mdp.start
        self.reward: Floats = (mdp.probability * mdp.reward).sum(axis=2)
        self.can_end: Bools = np.any((mdp.probability > 0) & mdp.done, axis=2)
        self.states, self.actions = self.reward.shape

        goes_on = (mdp.probability > 0) & ~mdp.done
        state, action, _ = np.nonzero(goes_on)
        # One row for each (state, action), one column for each next state.
        self.onward: Matrix = sparse.csr_array(
            (mdp.probability[goes_on], (state * self.actions + action, mdp.next_state[goes_on])),
            shape=(self.reward.size, self.states),
        )

    def expected_next(self, values: Floats) -> Floats:
        """For each state and action, the mean value of where it leads. An ending is worth 0."""
        expected: Floats = self.onward @ values
        return expected.reshape(self.reward.shape)

    def backup(self, values: Floats, gamma: float) -> Floats:
        """The Bellman backup: what each action is worth, if next states are worth `values`."""
        return self.reward + gamma * self.expected_next(values)

    def chain(self, policy: Floats) -> Matrix:
        """The chance of going from each state to each other, given each action's chance.

        For a stack of policies, their chains lie along the diagonal of one matrix.
        """
        onward, size = self.onward.tocoo(), policy.size // self.actions
        chances = policy.reshape(-1, self.reward.size)[:, onward.row] * onward.data
        layer, link = np.nonzero(chances)
        source, target = onward.row[link] // self.actions, onward.col[link]
        first = layer * self.states
        return sparse.csr_array(
            (chances[layer, link], (first + source, first + target)), shape=(size, size)
        )

    @cached_property
    def reachable(self) -> Bools:
        """For each state, whether some way from a start leads to it."""
        return np.isfinite(hops(self.chain(np.ones_like(self.reward)), self.start > 0))


def hops(links: Matrix, sources: Bools) -> Floats:
    """The fewest links from any source to each state: infinite where there is no way."""
    if not sources.any():
        return np.full(len(sources), np.inf)
    return dijkstra(links, indices=np.flatnonzero(sources), unweighted=True, min_only=True)


@lru_cache(maxsize=16)
def model_of(world: World) -> Model:
    return Model(world.mdp)
