"""The public Run class: one agent learning in one world."""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from qviz.agent.algorithm import as_algorithm
from qviz.agent.code import load_code
from qviz.algorithms import AGENT, DEFAULT_ALGORITHM
from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Detail
from qviz.doubts import NOT_FOR_A_TABLE, doubts, unused, warn_of, without_effect
from qviz.errors import InputError, quoted, unknown
from qviz.exact import greedy_value
from qviz.rl.mdp import Floats, Ints
from qviz.rl.planning.path import greedy_path
from qviz.rl.policy import EPSILON_GREEDY
from qviz.rl.settings import Settings
from qviz.run.episodes import episode_columns, episodes_in, logged
from qviz.run.history import Revision, Row, revisions, row_of
from qviz.run.recipe import Change, Recipe
from qviz.run.step import Step
from qviz.run.tables import as_data_frame, q_columns, update_columns
from qviz.run.timeline import NO_LIMIT, Timeline
from qviz.settings import SETTINGS, Range, check_settings
from qviz.worlds import DEFAULT_WORLD, World, WorldLike, load_world
from qviz.worlds.editing import painted_during_a_run
from qviz.worlds.grid import Tile

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from qviz.diagnosis import Verdict

STEP = Range("step", 0, NO_LIMIT, whole=True)
EPISODES = Range("episodes", 0, NO_LIMIT, whole=True)


class Run:
    """An agent learning in a world. The same recipe gives the same numbers, however it is run."""

    def __init__(
        self,
        world: WorldLike = DEFAULT_WORLD,
        algorithm: str = DEFAULT_ALGORITHM,
        *,
        agent: Any = None,
        **settings: float,
    ) -> None:
        """`agent` is your own update_q, or the path of a file that defines it."""
        world = load_world(world)
        recipe = Recipe(world, algorithm, world.settings_with(settings))
        if agent is not None:
            if algorithm not in (DEFAULT_ALGORITHM, AGENT):
                raise InputError(f"An agent is its own algorithm. Leave out {quoted(algorithm)}.")
            recipe = replace(recipe, algorithm=AGENT, agent=as_algorithm(load_code(agent)))
        self._begin(recipe)
        _refuse_unused(self.algorithm, settings)
        unmentioned = "learning_rate" not in settings
        warn_of(doubts(world.suggested, settings, self.algorithm.tabular and unmentioned))
        used = list(filter(self.algorithm.uses, SETTINGS))
        warn_of(unused(settings, used, [self.algorithm.title]))
        warn_of(without_effect([name for name in settings if name in used], [recipe.settings]))

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self:
        """The run at step 0, with the recipe's changes ahead of it."""
        run = cls.__new__(cls)
        run._begin(recipe)
        return run

    def _begin(self, recipe: Recipe) -> None:
        self._timeline = Timeline(recipe)
        self._rewind(0)

    def __repr__(self) -> str:
        return f"<Run: {self.algorithm.title} in {self.world.name!r}, at step {self.steps}>"

    # Moving through time

    def step(self, action: str | int | None = None) -> Step:
        """Take one step. Giving an action makes it a move by hand, which drops any later steps."""
        if action is not None and self.algorithm.plans:
            raise InputError(f"{self.algorithm.title} has no agent to steer.")
        if action is not None:
            change = replace(self._timeline.change_at(self.steps), action=self._action(action))
            self._timeline.fork(change)
        self.advance(self.steps + 1)
        assert self.last is not None
        return self.last

    def train(self, episodes: int) -> Self:
        """Finish this many more episodes."""
        self.advance(last_episode=self.finished_episodes + EPISODES.check(episodes))
        return self

    def advance(self, last_step: int = NO_LIMIT, last_episode: int = NO_LIMIT) -> None:
        """Go on until `last_step` is taken or `last_episode` is finished, whichever is first."""
        try:
            self._timeline.drive(self._learner, last_step, last_episode)
        except BaseException:
            # Ctrl+C can interrupt an update halfway. Replay to the last step known to be complete.
            steps = self.steps
            self._rewind(steps)
            self._timeline.drive(self._learner, steps)
            raise

    @property
    def steps_at_a_time(self) -> int:
        """How many steps to advance at once, for a caller that must stay responsive."""
        return self._learner.steps_at_a_time

    @property
    def updates_a_step(self) -> int:
        """About how many plain updates its next step costs."""
        return self._learner.updates_a_step

    def seek(self, step: int) -> Self:
        """Go to just after this many steps. Changes made later are kept, and happen again."""
        step = STEP.check(step)
        if not self._timeline.checkpoints.nearest(step).at.steps <= self.steps <= step:
            self._rewind(step)
        self.advance(step)
        return self

    def set(self, **settings: float) -> Self:
        """Change settings from this step on, dropping any later steps. What was learned stays."""
        now, old = self.settings_now._asdict(), self._timeline.change_at(self.steps)
        changed = {name: new for name, new in check_settings(settings).items() if new != now[name]}
        _refuse_unused(self.algorithm, settings)
        warn_of(doubts({}, changed, tabular=False))
        for name in changed:
            if SETTINGS[name].restarts:
                raise InputError(f"Changing {name} starts a new run: pass it to Run instead.")
        if changed and self.steps == 0:
            first, painted = self.settings._replace(**changed), (Change(0, tiles=old.tiles),)
            recipe = replace(self.recipe, settings=first, changes=painted if old.tiles else ())
            recipe.check_worlds()
            self._begin(recipe)
        elif changed:
            self._timeline.fork(self._change_to({**old.settings, **changed}, old.tiles))
            self._learner.change(Change(self.steps, changed))
        return self

    def paint(self, cells: int | Collection[int], brush: str = "wall") -> Self:
        """Change the map from this step on, dropping any later steps. What was learned stays.

        The brush is "wall", "floor", or "goal", which moves the goal to a cell.
        """
        listed = list(cells) if isinstance(cells, Collection) else [cells]
        if tiles := painted_during_a_run(self.world, listed, brush):
            old = self._timeline.change_at(self.steps)
            self._timeline.fork(replace(old, action=None, tiles={**old.tiles, **tiles}))
            # Whether the agent is caught depends on all that was painted at this step.
            steps = self.steps
            self._rewind(steps)
            self.advance(steps)
        return self

    def drop_later_changes(self) -> None:
        """Forget all that the user did at later steps."""
        if self.recipe.last_change > self.steps:
            self._timeline.fork(replace(self._timeline.change_at(self.steps), action=None))

    def branch(self) -> Self:
        """A copy to try things on. It keeps no checkpoints, so it trains fast and seeks slowly."""
        twin = copy(self)
        twin._timeline, twin._learner = self._timeline.without_checkpoints(), self._learner.copy()
        return twin

    def _change_to(self, settings: dict[str, float], tiles: Mapping[int, Tile]) -> Change:
        """A Change at this step, leaving out any setting that is back at its earlier value.

        ε is always kept, because setting it again undoes its decay. So is a number that the
        world's file also changes.
        """
        before = self.recipe.settings_as_set(self.steps - 1)._asdict() | {"epsilon": None}
        before |= {name: None for change in self.world.changes for name in change.settings}
        kept = {name: value for name, value in settings.items() if value != before[name]}
        return Change(self.steps, kept, tiles=tiles)

    def _rewind(self, step: int) -> None:
        self._learner = self._timeline.resume(self._timeline.checkpoints.nearest(step))

    def _action(self, action: str | int) -> int:
        world = self.world
        if not isinstance(action, str):
            if any(name.isdigit() and int(name) != n for n, name in enumerate(world.actions)):
                raise InputError(
                    f"The actions here have numbers for names, so {action} could be a name or a "
                    f'column of the Q-table. Give the name as text, such as "{world.actions[0]}".'
                )
            number = Range("action", 0, len(world.actions) - 1, whole=True).check(action)
        elif action == world.action_name(self.state, 0):
            number = 0
        else:
            number = world.find_action(action)
        return world.action_in(self.state, number)

    # Its recipe and settings

    @property
    def recipe(self) -> Recipe:
        return self._timeline.recipe

    @property
    def world(self) -> World:
        """The world as it is at this step."""
        return self._learner.world

    @property
    def last_world(self) -> World:
        """The world that the step just taken was in."""
        return latest.world if (latest := self._learner.latest) else self.world

    @property
    def last_settings(self) -> Settings:
        """The settings that the step just taken had."""
        return latest.settings if (latest := self._learner.latest) else self.settings

    @property
    def world_since(self) -> int:
        """The step at which the world last changed, or 0."""
        return self._learner.world_since

    def uses(self, setting: str) -> bool:
        return self.algorithm.uses(setting) and self.world.uses(setting)

    @property
    def algorithm(self) -> Algorithm:
        return self._learner.algorithm

    @property
    def settings(self) -> Settings:
        """The settings in force at this step, with ε as it was last set."""
        return self._learner.settings

    @property
    def settings_now(self) -> Settings:
        """The settings in force at this step, with ε at its current, decayed value."""
        return self.settings._replace(epsilon=self.epsilon)

    # Its state at this step

    @property
    def steps(self) -> int:
        return self._learner.at.steps

    @property
    def finished_episodes(self) -> int:
        return self._learner.at.episodes

    @property
    def falls(self) -> int:
        """How often it has gone into a pit or a hole, off a cliff, or out by an exit that costs."""
        return int(self._learner.at.falls)

    @property
    def state(self) -> int:
        """Where the next move starts, or the next state that a planner backs up."""
        return int(self._learner.at.state)

    @property
    def epsilon(self) -> float:
        """The chance that the next move explores."""
        return self._learner.at.epsilon

    @property
    def decays(self) -> int:
        """How many episodes have finished since ε was set."""
        return self._learner.at.decays

    @property
    def epsilon_learned(self) -> float:
        """The ε that its values allow for: 0 unless it is on-policy and ε-greedy."""
        is_allowed_for = self.algorithm.rule.on_policy and self.settings.explore == EPSILON_GREEDY
        return self.epsilon if is_allowed_for else 0.0

    @property
    def last(self) -> Step | None:
        """The step just taken."""
        return self._learner.last

    @property
    def q(self) -> Floats:
        """A copy of the Q-table, states × actions. An action that is not offered holds −∞."""
        return self._learner.table

    @property
    def values(self) -> Floats:
        """V, for each state: its highest Q-value, unless the algorithm keeps a V of its own.

        It is NaN where the agent cannot stand.
        """
        return np.where(self.world.listed, self._learner.values(self.q), np.nan)

    @property
    def arrows(self) -> Floats:
        """A table whose highest entries are its arrows: Q, unless it keeps a policy of its own."""
        return self._learner.arrows(self.q)

    @property
    def memory(self) -> Any:
        """What the algorithm keeps besides Q, to be read and not changed."""
        return self._learner.memory

    @property
    def visits(self) -> Ints:
        """How often each action has been taken, states × actions."""
        visits: Ints = self._learner.memory.visits.copy()
        return visits

    @property
    def detail(self) -> Detail:
        """Details of the step just taken, for its explanation. Valid only until the next step."""
        return self._learner.detail

    def table(self, name: str) -> Floats | Ints:
        """A copy of one of the algorithm's other tables, such as "Traces"."""
        if name not in self.algorithm.captions.tables:
            raise unknown("table", name, self.algorithm.captions.tables)
        return self.algorithm.captions.tables[name].read(self._learner.memory).copy()

    @property
    def episode_log(self) -> Floats:
        """A row of the loop's EPISODE_COLUMNS for each finished episode."""
        return self._timeline.episode_log[: self.finished_episodes]

    @property
    def step_log(self) -> Floats:
        """A row of the loop's STEP_COLUMNS for each of the last few steps, oldest first."""
        return self._learner.latest_steps

    def episode_column(self, name: str) -> Floats:
        """One number for each finished episode, without the cost of a DataFrame."""
        return logged(self.episode_log, name)

    @property
    def episodes(self) -> "pd.DataFrame":
        """A row for each finished episode."""
        seed, name = self.settings.seed, self.algorithm.name
        return as_data_frame(episode_columns(episodes_in(self.episode_log), seed, name))

    def greedy_value(self) -> float:
        """Exactly what following the greedy arrows from the start is worth."""
        return float(greedy_value(self.world, self.arrows, self.settings.gamma))

    def greedy_path(self) -> list[int]:
        """The states that its arrows lead through from the start, to an ending or a repeat."""
        return greedy_path(self.world.mdp, self.arrows)

    def diagnose(self) -> "Verdict":
        """Why isn't it learning? Any advice has been tried on a copy of this run."""
        from qviz.diagnosis import diagnose

        return diagnose(self)

    def recent(self, most: int) -> list[Step]:
        """The latest steps, oldest first."""
        checkpoint = self._timeline.checkpoints.nearest(max(self.steps - most, 0))
        return list(self._timeline.replay(checkpoint, self.steps, self.steps - most))

    def q_table(self) -> "pd.DataFrame":
        """The Q-values, with a row for each state that the agent can stand on. TD(0) has V."""
        columns = q_columns(self.world, self.q, self.algorithm.has_action_values)
        return as_data_frame(columns, index=columns["state"])

    def updates(self, most: int = NO_LIMIT) -> "pd.DataFrame":
        """A row for each step so far, or for the latest of them, with its update."""
        return as_data_frame(update_columns(self.world, self.recent(most)))

    def row(self, state: int) -> Row:
        return row_of(self._learner, state)

    def revisions(self, state: int, most: int) -> list[list[Revision]]:
        """For each action, the latest steps that updated its value in this state."""
        return revisions(self._timeline, self._learner, state, most)

    def figure(self) -> "go.Figure":
        """The world and its Q-values at this step, as a Plotly figure."""
        import plotly.graph_objects as go

        from qviz.figures.boards.still import still_figure

        return go.Figure(still_figure([self]))


def _refuse_unused(algorithm: Algorithm, given: Collection[str]) -> None:
    """Refuse learning_rate for a table, unless all settings are given, as when copying a run."""
    if "learning_rate" in given and algorithm.tabular and len(given) < len(SETTINGS):
        raise InputError(NOT_FOR_A_TABLE)
