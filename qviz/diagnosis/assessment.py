"""How good a table's arrows are, measured against the exact solution."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from qviz.errors import InputError
from qviz.exact import Solution, greedy_actions, greedy_value, solve, try_to_solve
from qviz.exact.evaluation import evenly, expected_total, model_of
from qviz.exact.outlook import arrivals
from qviz.rl.mdp import Floats
from qviz.run import Run
from qviz.worlds import World

NEAR_ENOUGH = 0.05  # Of the best value. It is doubled where moves slip, since arrows waver there.
ROUNDING = 1e-12
ALMOST_ONE = 1 - 1e-9  # As a discount, it turns a total of arrivals into the chance of one.
PATIENT = 0.99  # A γ.
IMPATIENCE = 0.25  # The share of a patient agent's best that a low γ may give up unremarked.
# Of what an exploring agent can gain by leaving the best path, the share that explains a detour.
WORTH_THE_DETOUR = 0.6


class Grade(IntEnum):
    FAILING = 0
    EXPLAINED = 1  # It has learned what its settings ask for, but other settings would earn more.
    BEST = 2


@dataclass(frozen=True, eq=False)
class Assessment:
    world: World
    q: Floats
    gamma: float
    exploring: float  # The ε that it allows for: 0 unless it is on-policy.

    @classmethod
    def of(cls, run: Run) -> "Assessment":
        return cls(run.world, run.q, run.settings.gamma, run.epsilon * run.algorithm.rule.on_policy)

    @cached_property
    def grade(self) -> Grade:
        if not self.solution or not self.reaches_a_goal:
            return Grade.FAILING
        if self.is_near_the_best:
            return Grade.EXPLAINED if is_impatient(self.solution) else Grade.BEST
        return Grade.EXPLAINED if self.allows_for_exploring else Grade.FAILING

    @property
    def solution(self) -> Solution | None:
        return try_to_solve(self.world, self.gamma)[0]

    @cached_property
    def goal_chance(self) -> float:
        return goal_chance(self.world, self.q)

    @property
    def reaches_a_goal(self) -> bool:
        """At least half as often as the best arrows do, at this γ or at a patient one."""
        solutions = self.solution, solve(self.world, PATIENT)
        best = max(best_goal_chance(solution) for solution in solutions if solution)
        return self.goal_chance > max(best / 2, ROUNDING)

    @cached_property
    def value(self) -> float:
        return float(greedy_value(self.world, self.q, self.gamma))

    @property
    def is_near_the_best(self) -> bool:
        return self.shortfall <= NEAR_ENOUGH * (1 if moves_are_certain(self.world) else 2)

    @property
    def shortfall(self) -> float:
        """From the best value, as a share of it."""
        if not self.solution:
            return np.inf
        best = self.solution.start_value
        return max(best - self.value - ROUNDING, 0) / max(abs(best), ROUNDING)

    def is_well_ahead_of(self, before: "Assessment") -> bool:
        """By more than arrows waver: most of the shortfall has gone, or has a reason."""
        closed = self.shortfall <= max(NEAR_ENOUGH, before.shortfall / 3)
        return self.grade > before.grade and (closed or self.allows_for_exploring)

    @cached_property
    def allows_for_exploring(self) -> bool:
        """Whether an agent that keeps exploring does well on these arrows, and badly on Q*'s."""
        if not self.solution or not self.exploring:
            return False
        try:
            soft_q = self.solution.soft_q(self.exploring)
        except InputError:
            return False
        ours, bold, careful = map(
            self.value_while_exploring, (self.q, self.solution.policy, soft_q)
        )
        gain = careful - bold
        return (
            gain > NEAR_ENOUGH * abs(careful) + ROUNDING and ours - bold >= WORTH_THE_DETOUR * gain
        )

    def value_while_exploring(self, q: np.ndarray) -> float:
        policy = (1 - self.exploring) * evenly(greedy_actions(q)) + self.exploring / q.shape[1]
        rewards = model_of(self.world).rewards(policy)
        return float(expected_total(self.world, policy, rewards, min(self.gamma, ALMOST_ONE)))


@lru_cache(maxsize=16)
def moves_are_certain(world: World) -> bool:
    """Whether each move always lands on the same state."""
    mdp = world.mdp
    return not np.any((mdp.probability > 0) & (mdp.next_state != mdp.next_state[..., :1]))


def goal_chance(world: World, q: np.ndarray) -> float:
    """Of ever reaching one along the arrows. A walk stops where every move ties, with no arrow."""
    model, arrives = model_of(world), arrivals(world)
    has_no_arrow = np.all(greedy_actions(q), axis=1) & np.any(arrives < 1 - ROUNDING, axis=1)
    policy = np.eye(model.actions)[q.argmax(axis=1)] * ~has_no_arrow[:, None]
    return float(expected_total(world, policy, (policy * arrives).sum(axis=1), ALMOST_ONE))


@lru_cache(maxsize=64)
def best_goal_chance(solution: Solution) -> float:
    policy = evenly(solution.policy)
    arrives = (policy * arrivals(solution.world)).sum(axis=1)
    return float(expected_total(solution.world, policy, arrives, ALMOST_ONE))


@lru_cache(maxsize=64)
def is_impatient(solution: Solution) -> bool:
    """Whether the best policy at this γ gives up much of what a patient agent would earn."""
    if solution.gamma >= PATIENT:
        return False
    patient = solve(solution.world, PATIENT).start_value
    hasty = greedy_value(solution.world, solution.policy.astype(float), PATIENT)
    return bool(patient - hasty > IMPATIENCE * abs(patient))
