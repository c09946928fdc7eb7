"""Evenly spaced copies of a run's past, thinned out so that their memory stays bounded."""

from qviz.run.learner import Learner

FIRST_SPACING = 256
MOST_KEPT = 256
FEWEST_KEPT = 4
TABLE_BYTES = 4_000_000
LATEST_GAP = 64
NETWORK_BYTES = 16_000_000  # DQN is slower to replay, so it may keep more checkpoints.


class Checkpoints:
    """`kept[i]` is the run after i × spacing steps, before any change that the user made there."""

    def __init__(self, first: Learner, spacing: int = FIRST_SPACING) -> None:
        self.kept = [first.copy()]
        self.spacing = spacing
        # Uncompiled algorithms keep two extra checkpoints near the furthest step, since most
        # rewinds are short.
        self._latest: list[Learner] = []

    @property
    def next_due(self) -> int:
        return len(self.kept) * self.spacing

    def offer(self, learner: Learner) -> None:
        """Keep a copy if one is due."""
        furthest = self._latest[-1].at.steps if self._latest else FIRST_SPACING
        if not learner.algorithm.compiles and learner.at.steps >= furthest + LATEST_GAP:
            self._latest = [*self._latest[-1:], learner.copy()]
        if learner.at.steps != self.next_due:
            return
        self.kept.append(learner.copy())
        budget = TABLE_BYTES if learner.algorithm.tabular else NETWORK_BYTES
        while len(self.kept) > min(MOST_KEPT, max(FEWEST_KEPT, budget // learner.nbytes)):
            self.kept, self.spacing = self.kept[::2], self.spacing * 2

    def up_to(self, step: int) -> list[Learner]:
        """The evenly spaced checkpoints at or before a step. Copy one before running it."""
        return self.kept[: step // self.spacing + 1]

    def nearest(self, step: int) -> Learner:
        """The latest checkpoint at or before a step."""
        latest = (learner for learner in self._latest if learner.at.steps <= step)
        return max([self.up_to(step)[-1], *latest], key=lambda learner: learner.at.steps)

    def drop_after(self, step: int) -> None:
        self._latest = [learner for learner in self._latest if learner.at.steps <= step]
        self.kept = self.up_to(step)
