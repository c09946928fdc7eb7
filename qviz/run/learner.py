"""The whole state of a run at one moment. A copy of it is a checkpoint."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from qviz.algorithms.loop import NO_ACTION, Position, begin_episode, learn
from qviz.algorithms.rule import Algorithm, Memory, blank_memory
from qviz.mdp import MDP, Floats
from qviz.run.step import Step, step_from
from qviz.settings import Settings


@dataclass
class Learner:
    algorithm: Algorithm
    mdp: MDP
    settings: Settings
    q: Floats
    memory: Memory
    rng: np.random.Generator
    at: Position
    last: Step | None = None

    @classmethod
    def begin(cls, algorithm: Algorithm, mdp: MDP, settings: Settings) -> Self:
        # Named outright, because NumPy may change which generator is its default.
        rng = np.random.Generator(np.random.PCG64(settings.seed))
        q = np.full(mdp.reward.shape[:2], settings.initial_q)
        at = begin_episode(mdp, 0, 0, settings.epsilon, rng)
        return cls(algorithm, mdp, settings, q, blank_memory(q), rng, at)

    @property
    def nbytes(self) -> int:
        return self.q.nbytes + sum(array.nbytes for array in self.memory)

    def copy(self) -> Self:
        return replace(self, q=self.q.copy(), memory=deepcopy(self.memory), rng=deepcopy(self.rng))

    def set(self, settings: Mapping[str, Any]) -> None:
        self.settings = self.settings._replace(**settings)
        if "epsilon" in settings:
            self.at = self.at._replace(epsilon=self.settings.epsilon)

    def advance(
        self, episode_log: Floats, last_step: int, last_episode: int, by_hand: int | None
    ) -> None:
        """Take at least one step, the first by hand if an action is given."""
        self.at, record = learn(
            self.algorithm.update, self.mdp, self.q, self.memory, self.settings, self.rng, self.at,
            episode_log, last_step, last_episode, NO_ACTION if by_hand is None else by_hand,
        )  # fmt: skip
        self.last = step_from(record, self.settings.gamma)
