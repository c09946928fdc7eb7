"""The numbers about a run that a lesson can ask for, or set bounds on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, nan

from qviz.errors import unknown
from qviz.exact import try_to_solve
from qviz.run import Run
from qviz.settings import SETTINGS, Range


def _against_truth(measure: Callable[..., float], otherwise: float) -> Callable[[Run], float]:
    def fact(run: Run) -> float:
        solution = try_to_solve(run.world, run.settings.gamma)[0]
        return float(measure(run, solution)) if solution else otherwise

    return fact


def _error(run: Run) -> float:
    truth, _ = run.algorithm.truth(run.world, run.settings)
    return float(truth.error(run.q)) if truth else inf


def _setting(name: str) -> Callable[[Run], float]:
    """A fact for a setting. It is NaN, which meets no need, until a step has used the value."""

    def fact(run: Run) -> float:
        just_set = any(c.step == run.steps and name in c.settings for c in run.recipe.changes)
        is_used = run.steps and run.uses(name) and not just_set
        return float(getattr(run.settings_now, name)) if is_used else nan

    return fact


def _changes(run: Run) -> float:
    return sum(not c.is_only_a_move and c.step <= run.steps for c in run.recipe.changes)


def _own_moves(run: Run) -> float:
    return run.steps - sum(c.action is not None and c.step < run.steps for c in run.recipe.changes)


OF_A_RUN: Mapping[str, Callable[[Run], float]] = {
    "steps": lambda run: run.steps,
    "episodes": lambda run: run.finished_episodes,
    "falls": lambda run: run.falls,
    "own_moves": _own_moves,
    "changes": _changes,
    "plans": lambda run: run.algorithm.plans,
    "target": lambda run: run.last.target if run.last else nan,
    "td_error": lambda run: run.last.td_error if run.last else nan,
    "new_value": lambda run: run.last.new if run.last else nan,
    "greedy_value": Run.greedy_value,
    "shortfall": _against_truth(lambda run, exact: exact.start_value - run.greedy_value(), inf),
    "error": _error,
    "optimal_arrows": _against_truth(lambda run, exact: exact.optimal_arrows(run.arrows), 0),
    **{name: _setting(name) for name in SETTINGS},
}
OF_A_STATE: Mapping[str, Callable[[Run, int], float]] = {"value": lambda run, s: run.values[s]}
OF_A_MOVE: Mapping[str, Callable[[Run, int, int], float]] = {
    "q": lambda run, state, action: run.q[state, action],
    "visits": lambda run, state, action: run.visits[state, action],
}
FACTS = (*OF_A_STATE, *OF_A_MOVE, *OF_A_RUN)


@dataclass(frozen=True)
class Fact:
    name: str
    state: int = 0
    action: int = 0

    def of(self, run: Run) -> float:
        if self.name in OF_A_RUN:
            return float(OF_A_RUN[self.name](run))
        if self.name not in FACTS:
            raise unknown("fact", self.name, FACTS)
        states, actions = run.world.offered.shape
        state = Range("state", 0, states - 1, whole=True).check(self.state)
        action = Range("action", 0, actions - 1, whole=True).check(self.action)
        if self.name in OF_A_STATE:
            return float(OF_A_STATE[self.name](run, state))
        return float(OF_A_MOVE[self.name](run, state, action))
