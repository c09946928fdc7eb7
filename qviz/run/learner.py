"""The whole state of a run at one moment. A copy of it is a checkpoint."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Detail
from qviz.exact.evaluation import model_of
from qviz.exact.policies import fixed_policy
from qviz.rl.loop import NO_CHOICE, STEP_COLUMNS, Position, Record, first_position
from qviz.rl.mdp import Floats, draw
from qviz.rl.planning.loop import plan
from qviz.rl.planning.planner import Planner
from qviz.rl.rule import NO_ACTION
from qviz.rl.settings import Settings
from qviz.run.engine import UPDATES_AT_A_TIME, engine_of
from qviz.run.recipe import Change
from qviz.run.step import Step, step_from
from qviz.worlds import World
from qviz.worlds.world import ScheduledChange


class Latest(NamedTuple):
    """The last step, with what was in force when it was taken."""

    record: Record
    settings: Settings
    world: World


@dataclass
class Learner:
    algorithm: Algorithm
    world: World  # As it is now.
    settings: Settings
    q: Any  # A table, or a network that can be read like one.
    memory: Any
    rng: np.random.Generator
    at: Position
    step_log: Floats  # A ring: step n is in row (n − 1) % its length.
    latest: Latest | None = None
    world_since: int = 0  # The step at which the world last changed.
    _last: Step | None = None

    @classmethod
    def begin(
        cls,
        algorithm: Algorithm,
        world: World,
        settings: Settings,
        steps_logged: int = 0,
        spare: np.random.Generator | None = None,
    ) -> Self:
        """A `spare` generator is seeded afresh. Handing a new one to compiled code is slow."""
        # Named outright, because NumPy may change which generator is its default.
        seeded = np.random.PCG64(settings.seed)
        rng = spare or np.random.Generator(seeded)
        if spare:
            spare.bit_generator.state = seeded.state
        world = world.changed({"slip": settings.slip, "step_reward": settings.step_reward})
        q = algorithm.begin(world, settings, rng)
        start = int(world.sweep_order[0]) if algorithm.plans else draw(world.mdp.start, rng)
        at, memory = first_position(start, settings.epsilon), algorithm.rule.remember(q)
        step_log = np.zeros((steps_logged, len(STEP_COLUMNS)))
        learner = cls(algorithm, world, settings, q, memory, rng, at, step_log)
        learner._give_policy()
        return learner

    @property
    def table(self) -> Floats:
        """A copy of every Q-value."""
        return np.array(self.q[:])

    def values(self, table: Floats) -> Floats:
        """Each state's value. `table` is its own, which a network is slow to work out."""
        return self.algorithm.rule.values(table, self.memory).copy()

    def arrows(self, table: Floats) -> Floats:
        """A table whose highest entries are its arrows. For most algorithms it is `table`."""
        arrows = self.algorithm.rule.arrows(table, self.memory)
        return table if arrows is table else arrows.copy()

    @property
    def latest_steps(self) -> Floats:
        """A row of the loop's STEP_COLUMNS for each logged step, oldest first."""
        steps, log = self.at.steps, self.step_log
        return log.take(np.arange(max(steps - len(log), 0), steps) % len(log), axis=0)

    @property
    def nbytes(self) -> int:
        return _bytes_in((self.q, self.step_log, self.memory))

    @property
    def last(self) -> Step | None:
        if self.latest and not self._last:
            self._last = step_from(self.latest.record, self.latest.settings.gamma)
        return self._last

    @property
    def detail(self) -> Detail:
        if not (latest := self.latest):
            return Detail()
        return self.algorithm.captions.explain(self.memory, latest.record.move, latest.settings)

    @property
    def steps_at_a_time(self) -> int:
        if self.algorithm.plans:  # Part of a sweep costs as much as all of it.
            return max(UPDATES_AT_A_TIME["python"], 4 * len(self.q))
        return max(engine_of(self.algorithm).updates_at_a_time // self.updates_a_step, 1)

    @property
    def updates_a_step(self) -> int:
        return self.algorithm.rule.cost(self.settings, self.memory)

    def copy(self) -> Self:
        memory, rng = deepcopy((self.memory, self.rng))
        return replace(self, q=self.q.copy(), memory=memory, rng=rng, step_log=self.step_log.copy())

    def change(self, change: Change | ScheduledChange) -> None:
        settings: Mapping[str, Any] = change.settings
        if not (settings or change.tiles):
            return
        world = self.world.changed(settings, change.tiles)
        self.settings = self.settings._replace(**settings)
        if "epsilon" in settings:
            self.at = self.at._replace(epsilon=self.settings.epsilon, decays=0)
        if world != self.world:
            self.world, self.world_since = world, self.at.steps
        self._give_policy()
        rule, is_caught = self.algorithm.rule, not world.standable[self.at.state]  # In a new wall.
        if isinstance(rule, Planner):
            if is_caught or not self.at.episode_steps:  # It goes back to the sweep's first state.
                self.at = self.at._replace(state=int(world.sweep_order[0]))
        elif is_caught:
            self.at = self.at._replace(state=draw(world.mdp.start, self.rng), choice=NO_CHOICE)
            rule.interrupt(self.memory)

    def _give_policy(self) -> None:
        """The optimal one depends on the world and on γ, so it is found again after a change."""
        if self.algorithm.evaluates:
            name = self.algorithm.policy(self.settings)
            self.memory.policy[:] = fixed_policy(self.world, self.settings.gamma, name)

    def advance(
        self, episode_log: Floats, last_step: int, last_episode: int, by_hand: int | None = None
    ) -> None:
        """Take at least one step, the first by hand if an action is given.

        It may stop short of both limits, so that the caller stays responsive. Call it again to
        continue. It makes any change that the world's file has for the step that it reaches.
        """
        algorithm, settings, at = self.algorithm, self.settings, self.at
        coming = next((change for change in self.world.changes if change.step > at.steps), None)
        last_step = min(last_step, coming.step) if coming else last_step
        steps = min(last_step - at.steps, self.steps_at_a_time)
        if isinstance(rule := algorithm.rule, Planner):
            self.at, record = plan(
                rule, model_of(self.world), self.world.sweep_order, self.q, self.memory, settings,
                at, episode_log, self.step_log, at.steps + steps, last_episode,
            )  # fmt: skip
        else:
            longest = max(min(at.episode_steps + steps, settings.max_steps), at.episode_steps + 1)
            self.memory = rule.make_room(self.memory, longest)
            self.at, record = engine_of(algorithm).learn(
                steps * self.updates_a_step, self.world.mdp, self.q, self.memory, settings,
                self.rng, at, episode_log, self.step_log, at.steps + steps, last_episode,
                NO_ACTION if by_hand is None else by_hand,
            )  # fmt: skip
        self.latest, self._last = Latest(record, settings, self.world), None
        if coming and self.at.steps == coming.step:
            self.change(coming)


def _bytes_in(held: Any) -> int:
    return sum(map(_bytes_in, held)) if isinstance(held, tuple) else int(held.nbytes)
