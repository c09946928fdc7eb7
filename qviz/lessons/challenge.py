"""What a challenge can ask of a student's run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, isfinite, nan

from qviz.errors import unknown
from qviz.exact import try_to_solve
from qviz.run import Run
from qviz.settings import SETTINGS, Range

ROUNDING = 1e-9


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


FACTS: Mapping[str, Callable[[Run], float]] = {
    "steps": lambda run: run.steps,
    "episodes": lambda run: run.finished_episodes,
    "own_moves": _own_moves,
    "changes": _changes,
    "plans": lambda run: run.algorithm.plans,
    "greedy_value": Run.greedy_value,
    "shortfall": _against_truth(lambda run, exact: exact.start_value - run.greedy_value(), inf),
    "error": _error,
    "optimal_arrows": _against_truth(lambda run, exact: exact.optimal_arrows(run.arrows), 0),
    **{name: _setting(name) for name in SETTINGS},
}


@dataclass(frozen=True)
class Need:
    says: str
    fact: str
    at_least: float = -inf
    at_most: float = inf

    def is_met(self, run: Run) -> bool:
        return self.at_least - ROUNDING <= FACTS[self.fact](run) <= self.at_most + ROUNDING

    def as_json(self) -> dict[str, str | float]:
        """The form that `read_need` reads. JSON has no infinity, so infinite bounds are omitted."""
        bounds = {"at_least": self.at_least, "at_most": self.at_most}
        return {"fact": self.fact, **{end: n for end, n in bounds.items() if isfinite(n)}}


def read_need(sent: Mapping[str, object]) -> Need:
    if (fact := str(sent.get("fact"))) not in FACTS:
        raise unknown("fact", fact, FACTS)
    bounds = {end: Range(end).check(sent[end]) for end in ("at_least", "at_most") if end in sent}
    return Need("", fact, **bounds)


@dataclass(frozen=True)
class Challenge:
    task: str
    needs: tuple[Need, ...]
    feedback: str
