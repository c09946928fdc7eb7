"""What a world's outcome table says will happen on average."""

from functools import cached_property

import numpy as np

from qviz.rl.mdp import MDP, NOT_OFFERED, Bools, Floats
from qviz.rl.planning.chain import Chain


class KnownModel:
    """Expected rewards and the chances of going on, for every state and action."""

    def __init__(self, mdp: MDP) -> None:
        self.start, self.offered = mdp.start, mdp.offered
        self.reward: Floats = (mdp.probability * mdp.reward).sum(axis=2)
        self.can_end: Bools = np.any((mdp.probability > 0) & mdp.done, axis=2)
        self.states, self.actions = self.reward.shape
        self.random_policy: Floats = self.offered / self.offered.sum(axis=1, keepdims=True)
        self._reward_if_offered = np.where(self.offered, self.reward, NOT_OFFERED)
        # Indexed [outcome, state, action], because NumPy sums fastest over the first axis.
        self._chance = np.moveaxis(mdp.probability * ~mdp.done, 2, 0).copy()
        self._next_state = np.moveaxis(mdp.next_state, 2, 0).copy()

    def expected_next(self, values: Floats) -> Floats:
        """For each state and action, the mean value of where it leads. An ending is worth 0."""
        expected: Floats = (self._chance * values[self._next_state]).sum(axis=0)
        return expected

    def backup(self, values: Floats, gamma: float) -> Floats:
        """The Bellman backup: for every action, the sum of chance × (reward + γ × next value)."""
        return self._reward_if_offered + gamma * self.expected_next(values)

    def chain(self, policy: Floats) -> Chain:
        """Where a policy leads. For a stack of policies, each has its own copy of the states."""
        outcome, state, action = link = np.nonzero(self._chance)
        chances = policy.reshape(-1, *self.reward.shape)[:, state, action] * self._chance[link]
        layer, used = np.nonzero(chances)
        first, target = layer * self.states, self._next_state[outcome, state, action]
        size = policy.size // self.actions
        return Chain(size, first + state[used], first + target[used], chances[layer, used])

    def rewards(self, policy: Floats) -> Floats:
        """The mean reward of a step from each state of a policy's chain."""
        rewards: Floats = (policy * self.reward).sum(axis=-1).ravel()
        return rewards

    @cached_property
    def distances(self) -> Floats:
        """The fewest steps from a start to each state, if every random outcome is favourable."""
        return self.chain(self.random_policy).distances(self.start > 0)

    @cached_property
    def reachable(self) -> Bools:
        """For each state, whether some way from a start leads to it."""
        return np.isfinite(self.distances)
