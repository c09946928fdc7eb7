"""A run at one step, holding all that the pictures of it need."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from math import isfinite, isnan, nan
from typing import NamedTuple

import numpy as np

from qviz.errors import InputError
from qviz.exact import try_to_solve
from qviz.exact.path import Path, greedy_path, path_from
from qviz.figures.backup import last_backup
from qviz.rl.loop import STEP_COLUMNS
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning.path import Move
from qviz.rl.policy import SOFTMAX, chances
from qviz.run import Run
from qviz.worlds import MapWorld
from qviz.worlds.world import Travel

_MOVE_COLUMNS = [STEP_COLUMNS.index(name) for name in ("episode", *Move._fields)]


class Lit(NamedTuple):
    """The state whose value a step wrote, and those whose values it read."""

    state: int
    sources: Sequence[int]


class Moment:
    def __init__(self, run: Run, hide: bool = False) -> None:
        """With `hide`, the last move is shown without its update, so that can be predicted."""
        self.run, self._recent = run, run.step_log
        made = (change for change in run.recipe.all_changes if change.step <= run.steps)
        self.changes = [change for change in made if not change.is_only_a_move]
        self.last = last = run.last
        self.q, self.visits, self.detail = run.q, run.visits, run.detail
        self.backup = last_backup(run)
        # Most algorithms' values and arrows follow from Q, which is all that needs hiding.
        algorithm = run.algorithm
        self.is_by_state = algorithm.is_by_state
        self.arrows = run.arrows if self.is_by_state else self.q
        self.flipped: Bools | None = run.memory.flipped.copy() if algorithm.plans else None
        self.hidden = hide and algorithm.predictable and last is not None
        if self.hidden:
            self._hide()
        self.solution = try_to_solve(run.world, run.settings.gamma)[0]
        self.truth, self.unbounded = algorithm.truth(run.world, run.settings)
        self.updated, self.sources = self._updated(), self._sources()

        # When an episode ends, the agent is shown where it ended, and not at its next start.
        self.has_ended = last is not None and (last.done or last.timed_out)
        self.shown_state = last.next_state if last and self.has_ended else run.state
        if self.backup:
            self.shown_state = self.backup.state
        self._layers = run.world.layers if isinstance(run.world, MapWorld) else 1
        # After Taxi's last move, the layer to show is the one that it was made in.
        self.layer = (last.state if last and last.done else self.shown_state) % self._layers

    def _hide(self) -> None:
        assert self.last
        state, old = self.last.state, self.last.old
        if not self.is_by_state:
            self.q[state, self.last.action] = old
            return
        self.values[state] = old
        if not self.backup or self.flipped is None:
            self.q[state, self.run.world.choices[state]] = old
            return
        self.q[state], self.arrows[state] = self.backup.old_q, self.backup.old_arrows
        self.flipped[state] &= not self.backup.improving

    @cached_property
    def values(self) -> Floats:
        return self.run.values if self.is_by_state else self.q.max(axis=1)

    @cached_property
    def known(self) -> Bools:
        """The entries that anything has been learned about. Planning can reach an untried one."""
        algorithm, tried = self.run.algorithm, self.visits > 0
        if not algorithm.has_action_values:
            return np.broadcast_to(tried.any(axis=1, keepdims=True), tried.shape)
        known: Bools = (
            tried | (self.q != self.run.settings.initial_q) if algorithm.uses("bonus") else tried
        )
        return known

    @cached_property
    def chances(self) -> Floats:
        return chances(self.q, self.run.epsilon, self.run.settings)

    @property
    def lit(self) -> Lit | None:
        """None for an algorithm that updates an action's value, and not a state's."""
        if not (step := self.last) or not self.is_by_state:
            return None
        if self.backup:
            return Lit(step.state, self.backup.next_states)
        return Lit(step.state, [] if step.done else [step.next_state])

    def recent(self, column: str) -> list[float]:
        """One of the loop's STEP_COLUMNS, for each of the last few steps."""
        values: list[float] = self._recent[:, STEP_COLUMNS.index(column)].tolist()
        return values

    def latest_moves(self, most: int) -> set[tuple[int, int, int]]:
        """Those of this episode, since the world last changed."""
        if self.backup:
            return set()
        count = min(most, self.run.steps - self.run.world_since, len(self._recent))
        steps = self._recent[len(self._recent) - count :, _MOVE_COLUMNS].astype(int).tolist()
        return {(s, a, outcome) for episode, s, a, outcome in steps if episode == steps[-1][0]}

    @property
    def travel(self) -> Travel | None:
        """How the last move went, in the world that it was made in."""
        last = None if self.backup else self.last
        return last and self.run.last_world.travel(Move(last.state, last.action, last.outcome))

    def greedy(self, state: int) -> list[int]:
        """The arrows to draw: every action tied for best, but none if they all tie."""
        return best_actions(self.arrows[state].tolist(), self.run.world.choices[state])

    def wrong(self, state: int) -> list[int]:
        """The arrows that are not optimal."""
        if not self.solution or not isfinite(self.solution.values[state]):
            return []
        return [action for action in self.greedy(state) if not self.solution.optimal[state, action]]

    @cached_property
    def path(self) -> Path:
        return greedy_path(self.run.world, self.arrows)

    @property
    def drawn_path(self) -> Sequence[Move]:
        """Where there are layers, it goes from the agent to where it leaves the one on show."""
        if self._layers == 1:
            return self.path.moves
        moves = path_from(self.run.world, self.arrows, self.shown_state).moves
        return tuple(takewhile(lambda move: move.state % self._layers == self.layer, moves))

    @cached_property
    def exact_q(self) -> Floats:
        """Q*, or the Q of the policy that it evaluates, with NaN where there is no bound."""
        return self._bounded(self.truth.q if self.truth else None)

    @cached_property
    def soft_q(self) -> Floats:
        """The values that an on-policy method converges to, if ε stays as it is now."""
        if self.solution and self.run.settings.explore != SOFTMAX:
            with suppress(InputError):  # At γ = 1, episodes may be too long for the solver.
                return self._bounded(self.solution.soft_q(self.run.epsilon))
        return self._bounded(None)

    def _bounded(self, q: Floats | None) -> Floats:
        return np.full_like(self.q, nan) if q is None else np.where(np.isfinite(q), q, nan)

    def _updated(self) -> tuple[int, int] | None:
        """The entry whose update the equation shows."""
        step = self.last
        if step is None or isnan(step.td_error) or self.is_by_state:
            return None
        return self.detail.entry or (step.state, step.action)

    def _sources(self) -> list[int]:
        """The next state's actions whose values the last update's target used."""
        step = self.last
        if step is None or step.done or self.hidden or self.is_by_state:
            return []
        offered = self.run.world.choices[step.next_state]
        if self.detail.sources is not None:
            return [action for action in self.detail.sources if action in offered]
        before = self.q[step.next_state].tolist()
        if step.next_state == step.state:
            before[step.action] = step.old
        return best_actions(before, offered) or offered


def best_actions(values: Sequence[float], offered: Sequence[int]) -> list[int]:
    """The offered actions that have the highest value, or none if they all do."""
    highest = max([values[action] for action in offered if not isnan(values[action])], default=nan)
    best = [action for action in offered if values[action] == highest]
    return best if len(best) < len(offered) else []
