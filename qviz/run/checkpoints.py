"""Evenly spaced copies of a run's past, thinned out so that their memory stays bounded."""

from qviz.run.learner import Learner

FIRST_SPACING = 256
MOST_KEPT = 256
FEWEST_KEPT = 4
TABLE_BYTES = 4_000_000
NETWORK_BYTES = 16_000_000  # Its steps are slower to replay, so its checkpoints are closer.


class Checkpoints:
    """`kept[i]` is the run after i × spacing steps, before any change made at that step."""

    def __init__(self, first: Learner) -> None:
        self.kept = [first.copy()]
        self.spacing = FIRST_SPACING

    @property
    def next_due(self) -> int:
        return len(self.kept) * self.spacing

    def offer(self, learner: Learner) -> None:
        """Keep a copy if one is due."""
        if learner.at.steps != self.next_due:
            return
        self.kept.append(learner.copy())
        budget = TABLE_BYTES if learner.algorithm.tabular else NETWORK_BYTES
        while len(self.kept) > min(MOST_KEPT, max(FEWEST_KEPT, budget // learner.nbytes)):
            self.kept, self.spacing = self.kept[::2], self.spacing * 2

    def up_to(self, step: int) -> list[Learner]:
        """Those taken at or before a step. Copy one before running it."""
        return self.kept[: step // self.spacing + 1]

    def drop_after(self, step: int) -> None:
        self.kept = self.up_to(step)
