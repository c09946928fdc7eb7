"""Finds the steps that made a state's values what they are."""

from itertools import pairwise
from typing import NamedTuple

from qviz.rl.mdp import Floats, Ints
from qviz.run.learner import Learner
from qviz.run.timeline import Timeline


class Revision(NamedTuple):
    """What one step did to one entry of the Q-table."""

    step: int
    old: float
    new: float


class Row(NamedTuple):
    """One state's Q-values and update counts, after some number of steps."""

    steps: int
    values: Floats
    updates: Ints

    def touched_since(self, before: "Row") -> list[int]:
        """The actions that were updated (even to the same value), or changed indirectly."""
        touched = (self.updates != before.updates) | (self.values != before.values)
        return [int(action) for action in touched.nonzero()[0]]

    def revision_since(self, before: "Row", action: int) -> Revision:
        return Revision(self.steps, float(before.values[action]), float(self.values[action]))


def row_of(learner: Learner, state: int) -> Row:
    updates = learner.algorithm.rule.update_counts(learner.memory)[state]
    return Row(learner.at.steps, learner.q[state].copy(), updates.copy())


def revisions(timeline: Timeline, now: Learner, state: int, most: int) -> list[list[Revision]]:
    """Each action's latest `most` revisions, oldest first, found by bisecting the run."""
    found: list[list[Revision]] = [[] for _ in now.q[state]]
    stretches = list(pairwise([*timeline.checkpoints.up_to(now.at.steps), now]))
    while stretches:
        start, end = stretches.pop()
        before, after = row_of(start, state), row_of(end, state)
        wanted = [a for a in after.touched_since(before) if len(found[a]) < most]
        if after.steps == before.steps + 1:
            for action in wanted:
                found[action].insert(0, after.revision_since(before, action))
        elif wanted:
            middle = timeline.resume(start)
            timeline.drive(middle, (before.steps + after.steps) // 2)
            stretches += [(start, middle), (middle, end)]
    return found
