"""A solved world, and how far a learned table is from it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from qviz.errors import InputError
from qviz.exact.evaluation import greedy_actions, model_of, refusing_if_too_hard
from qviz.rl.mdp import NOT_OFFERED, Bools, Floats
from qviz.rl.planning.policy_evaluation import mean_under
from qviz.rl.planning.ranking import Ranking
from qviz.rl.planning.solver import best_ranking, evaluate, policy_iteration
from qviz.rl.planning.undiscounted import LongRun
from qviz.rl.policy import evenly
from qviz.settings import SETTINGS
from qviz.worlds import DEFAULT_WORLD, World, WorldLike, load_world

NO_EXPLORATION = 1e-12  # A smaller ε is lost in the rounding of 1 − ε.
AT_RANDOM = (
    "At γ = 1 the random policy's values are unbounded: it can go on for ever, and its rewards "
    "keep adding up. Use a γ below 1."
)


class UnboundedError(InputError):
    """At γ = 1, rewards from a start add up for ever, so it has no finite value."""


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact answer for one world and one γ. Its arrays are shared, so they are read-only.

    In that of the random policy, the values are that policy's, and the best actions are by them.
    """

    world: World
    gamma: float
    # Q*, states × actions: 0 where the agent cannot stand, −∞ for an action that is not offered,
    # and infinite where there is no bound.
    q: Floats
    values: Floats  # V*; NaN where the agent cannot stand, or there is no bound.
    start_value: float
    optimal: Bools  # Every action that ties for the best Q*.
    policy: Bools  # The optimal actions to follow: at γ = 1, those that collect reward soonest.
    reachable: Bools  # The states that a start can lead to, and that have a value.

    def error(self, q: Floats) -> Any:
        """The largest difference from Q* over the reachable states, for a table or a stack."""
        return np.abs(np.asarray(q)[..., self._measured] - self.q[self._measured]).max(axis=-1)

    def rms_error(self, q: Floats) -> Any:
        """The root of the mean squared difference. Each reachable state counts equally."""
        shares = evenly(self._measured[self.reachable])[self._measured[self.reachable]]
        errors = np.asarray(q)[..., self._measured] - self.q[self._measured]
        return np.hypot.reduce(errors * np.sqrt(shares / shares.sum()), axis=-1, initial=0)

    @cached_property
    def by_state(self) -> "Solution":
        """For a learner of V alone: each action has its state's value."""
        values = np.where(self.world.standable, self.values, 0)[:, None]
        return replace(self, q=np.where(self.world.offered, values, NOT_OFFERED))

    @cached_property
    def _measured(self) -> Bools:
        return self.reachable[:, None] & np.isfinite(self.q)

    def optimal_arrows(self, q: Floats) -> Any:
        """The mean share of a reachable state's greedy actions that are optimal."""
        return self.optimal_shares(q)[..., self.reachable].mean(axis=-1)

    def optimal_shares(self, q: Floats) -> Floats:
        """For each state, the share of its greedy actions that are optimal."""
        shares: Floats = (evenly(greedy_actions(q)) * self.optimal).sum(axis=-1)
        return shares

    def soft_q(self, epsilon: float) -> Floats:
        """The best that Q can be for an agent that will always explore with chance ε.

        At a constant ε, on-policy methods converge to these values instead of Q*.
        """
        return _soft_q(self, SETTINGS["epsilon"].check(epsilon))

    def while_exploring(self, epsilon: float) -> "Solution":
        """A solution whose `error` and `optimal_arrows` are measured against `soft_q`."""
        if (q := self.soft_q(epsilon)) is self.q:
            return self
        optimal = np.isclose(q, q.max(axis=1, keepdims=True), rtol=1e-9, atol=1e-12)
        return replace(self, q=q, optimal=optimal, policy=optimal)


@lru_cache(maxsize=64)
@refusing_if_too_hard()
def _soft_q(solution: Solution, epsilon: float) -> Floats:
    if epsilon < NO_EXPLORATION:
        return solution.q
    model, choice = model_of(solution.world), solution.policy.argmax(axis=1)
    q = policy_iteration(model, choice, solution.gamma, epsilon).q
    q.flags.writeable = False
    return q


def solve(
    world: WorldLike = DEFAULT_WORLD,
    gamma: float | None = None,
    *,
    slip: float | None = None,
    step_reward: float | None = None,
    policy: str = "optimal",
) -> Solution:
    """Solve a world exactly, as it is before any change, with its own numbers unless given others.

    With policy="random", the values are those of moving at random.
    Raises UnboundedError if γ is 1 and rewards from a start add up for ever.
    """
    world = load_world(world)
    named = {"gamma": gamma, "slip": slip, "step_reward": step_reward}
    settings = world.settings_with({n: value for n, value in named.items() if value is not None})
    policy = SETTINGS["policy"].written(SETTINGS["policy"].check(policy))
    return _solve(world.changed(settings._asdict()), settings.gamma, policy == "random")


@lru_cache(maxsize=64)
def try_to_solve(
    world: World, gamma: float, policy: str = "optimal"
) -> tuple[Solution | None, str]:
    """The exact solution, or None and the reason why there is none."""
    try:
        return solve(world, gamma, policy=policy), ""
    except InputError as error:
        return None, str(error)


@lru_cache(maxsize=64)
@refusing_if_too_hard()
def _solve(world: World, gamma: float, at_random: bool) -> Solution:
    model = model_of(world)
    if at_random:
        ranking = evaluate(model, model.random_policy, gamma)
        with np.errstate(invalid="ignore"):  # Actions can be unbounded both ways.
            best = mean_under(model.random_policy, ranking.q)
    else:
        ranking = best_ranking(model, int(world.standable.sum()), gamma)
        best = ranking.q.max(axis=1)
    (q, optimal, policy), starts, bounded = ranking, model.start > 0, np.isfinite(best)
    if not bounded[starts].all():
        raise (
            UnboundedError(AT_RANDOM)
            if at_random
            else _unbounded(world, ranking, starts & ~bounded)
        )
    values, reachable = np.where(world.listed & bounded, best, np.nan), model.reachable & bounded
    # In unbounded states all actions tie, so no arrows are drawn.
    optimal, policy = (each | (~bounded[:, None] & model.offered) for each in (optimal, policy))
    for array in (q, values, optimal, policy, reachable):
        array.flags.writeable = False
    start = float(best[starts] @ model.start[starts])
    return Solution(world, gamma, q, values, start, optimal, policy, reachable)


def _unbounded(world: World, ranking: Ranking, starts: Bools) -> UnboundedError:
    model, policy = model_of(world), evenly(ranking.policy)
    long_run, rewards = LongRun(model, policy), model.rewards(policy)
    gain = long_run.gain(rewards)
    if (ranking.q[starts] == np.inf).any():
        loops = np.isin(range(model.states), long_run.loop_states)
        paying = model.chain(policy).reached_from(loops & model.reachable & (gain > 0))
        state = int(np.argmax(np.where(paying, rewards, -np.inf)))
        why = f"a loop through {world.place(state)} collects reward for ever"
    else:
        # Any way to an ending would make a state's gain better than the worst.
        state = int(np.argmin(np.where(model.reachable, gain, np.inf)))
        why = f"from {world.place(state)} no ending can be reached, and steps keep costing"
    return UnboundedError(f"At γ = 1 the values are unbounded: {why}. Use a γ below 1.")
