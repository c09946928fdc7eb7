"""Grades a Q-table's greedy policy against the exact solution."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np

from qviz.errors import InputError
from qviz.exact import Solution, greedy_actions, greedy_value, solve, try_to_solve
from qviz.exact.evaluation import expected_total, model_of
from qviz.exact.reachability import (
    ALMOST_ONE,
    arrivals,
    goal_chance,
    moves_are_certain,
    seeks_a_goal,
)
from qviz.rl.mdp import Floats
from qviz.rl.policy import evenly
from qviz.run import Run
from qviz.worlds import World

# The share of the optimal value that a policy may miss and still count as optimal. It is doubled
# where moves can slip, because noise keeps changing the greedy actions.
NEAR_ENOUGH = 0.05
ROUNDING = 1e-12
PATIENT = 0.99  # The γ of a far-sighted agent, which lower values of γ are compared with.
# A γ is too low if its optimal policy loses this share of the value at γ = PATIENT.
IMPATIENCE = 0.25
# An agent that keeps exploring can earn more on a safer path than on the optimal one. A detour
# counts as deliberate if it earns at least this share of that possible gain.
MIN_SHARE_OF_SAFETY_GAIN = 0.6


class Grade(IntEnum):
    FAILING = 0
    EXPLAINED = 1  # It has learned what its settings ask for, but other settings would earn more.
    BEST = 2


@dataclass(frozen=True, eq=False)
class Assessment:
    world: World
    q: Floats  # Or any table whose highest entries are the arrows.
    gamma: float
    exploring: float  # The ε that its values account for: 0 unless it is on-policy.

    @classmethod
    def of(cls, run: Run) -> "Assessment":
        return cls(run.world, run.arrows, run.settings.gamma, run.epsilon_learned)

    @cached_property
    def grade(self) -> Grade:
        if not self.solution or (seeks_a_goal(self.world) and not self.reaches_a_goal):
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
        """Whether it reaches a goal over half as often as the optimal policy does.

        The optimal policy is that for this γ or for PATIENT, whichever reaches a goal more often.
        """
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
        """How far the greedy policy's value is below the optimal value, as a share of it."""
        if not self.solution:
            return np.inf
        best = self.solution.start_value
        return max(best - self.value - ROUNDING, 0) / max(abs(best), ROUNDING)

    def is_well_ahead_of(self, before: "Assessment") -> bool:
        """Whether it has a better grade than `before`, by a margin too large to be noise."""
        closed = self.shortfall <= max(NEAR_ENOUGH, before.shortfall / 3)
        is_a_wise_detour = self.allows_for_exploring and self.shortfall <= before.shortfall
        return self.grade > before.grade and (closed or is_a_wise_detour)

    @cached_property
    def allows_for_exploring(self) -> bool:
        """Whether this policy earns clearly more than Q*'s when both explore with chance ε."""
        if not self.solution or not self.exploring:
            return False
        try:
            soft_q = self.solution.soft_q(self.exploring)
        except InputError:
            return False
        ours, optimal, soft_optimal = map(
            self.value_while_exploring, (self.q, self.solution.policy, soft_q)
        )
        gain = soft_optimal - optimal
        return (
            gain > NEAR_ENOUGH * abs(soft_optimal) + ROUNDING
            and ours - optimal >= MIN_SHARE_OF_SAFETY_GAIN * gain
        )

    def value_while_exploring(self, q: np.ndarray) -> float:
        model = model_of(self.world)
        policy = (1 - self.exploring) * evenly(greedy_actions(q))
        policy += self.exploring * model.random_policy
        rewards = model.rewards(policy)
        return float(expected_total(self.world, policy, rewards, min(self.gamma, ALMOST_ONE)))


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
