"""A recipe and its checkpoints, from which any step of the run can be reached."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from operator import attrgetter
from typing import Self

import numpy as np

from qviz.rl.loop import EPISODE_COLUMNS
from qviz.run.checkpoints import Checkpoints
from qviz.run.learner import Learner
from qviz.run.recipe import Change, Recipe
from qviz.run.step import Step
from qviz.settings import LARGEST_WHOLE, choose_settings

NO_LIMIT = LARGEST_WHOLE
RECENT_STEPS = 60  # Logged for the pictures: the agent's trail, and the chart of TD errors.
_step_of = attrgetter("step")


class Timeline:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe = replace(
            recipe, settings=choose_settings({}, recipe.settings._asdict())
        )
        self.episode_log = np.zeros((64, len(EPISODE_COLUMNS)))
        algorithm = recipe.find_algorithm()
        first = Learner.begin(algorithm, recipe.world, recipe.settings, RECENT_STEPS)
        self.checkpoints = Checkpoints(first)

    def without_checkpoints(self) -> Self:
        twin = copy(self)
        twin.episode_log = self.episode_log.copy()
        twin.checkpoints = Checkpoints(self.checkpoints.kept[0], spacing=NO_LIMIT)
        return twin

    def change_at(self, step: int) -> Change:
        changes = self.recipe.changes
        index = bisect_left(changes, step, key=_step_of)
        found = index < len(changes) and changes[index].step == step
        return changes[index] if found else Change(step)

    def fork(self, change: Change) -> None:
        """Make this the last change, and forget what used to come after it."""
        past = self.recipe.changes[: bisect_left(self.recipe.changes, change.step, key=_step_of)]
        does_something = change != Change(change.step)
        recipe = replace(self.recipe, changes=(*past, change) if does_something else past)
        if change.changes_the_world:
            recipe.check_worlds()
        self.recipe = recipe
        self.checkpoints.drop_after(change.step)

    def resume(self, checkpoint: Learner) -> Learner:
        learner = checkpoint.copy()
        learner.change(self.change_at(learner.at.steps))
        return learner

    def drive(self, learner: Learner, last_step: int, last_episode: int = NO_LIMIT) -> None:
        """Run a learner forward through the recipe's changes until it reaches either limit."""
        changes = self.recipe.changes
        while (step := learner.at.steps) < last_step and learner.at.episodes < last_episode:
            if learner.at.episodes == len(self.episode_log):
                self.episode_log = np.vstack([self.episode_log, np.zeros_like(self.episode_log)])
            coming = bisect_right(changes, step, key=_step_of)
            next_change = changes[coming].step if coming < len(changes) else NO_LIMIT
            learner.advance(
                self.episode_log,
                last_step=min(last_step, next_change, self.checkpoints.next_due),
                last_episode=min(last_episode, len(self.episode_log)),
                by_hand=self._by_hand(learner) if coming else None,
            )
            self.checkpoints.offer(learner)
            if learner.at.steps == next_change:
                learner.change(changes[coming])

    def _by_hand(self, learner: Learner) -> int | None:
        """A second learner is given the first's moves, and makes its own where it has no such."""
        action, at = self.change_at(learner.at.steps).action, learner.at
        if action is None or learner.world.offered[at.state, action]:
            return action
        return None

    def replay(self, checkpoint: Learner, last_step: int, skip_to: int = 0) -> Iterator[Step]:
        """Each step that followed a checkpoint, without disturbing the run."""
        learner = self.resume(checkpoint)
        self.drive(learner, skip_to)
        while learner.at.steps < last_step:
            self.drive(learner, learner.at.steps + 1)
            assert learner.last is not None
            yield learner.last
