"""Why isn't it learning? What is true of a run, read against the exact solution."""

from collections.abc import Iterator
from math import isinf
from typing import NamedTuple

import numpy as np

from qviz.algorithms.rule import step_size
from qviz.exact import Solution, greedy_value, solve, truth
from qviz.exact.evaluation import evenly, horizon
from qviz.exact.model import model_of
from qviz.exact.outlook import arrivals, outlook
from qviz.figures.numbers import exactly, plain
from qviz.figures.words.health import network_trouble
from qviz.mdp import Bools
from qviz.run import Run

PATIENT = 0.99
SHORTFALL = 0.25  # Of a patient agent's best, beyond which γ is to blame.
OFTEN = 0.25  # Visits in an episode.
TOO_EARLY = 100  # Steps.
LITTLE_EXPLORATION, EPISODES_TO_EXPLORE = 0.1, 20
LARGE_STEP, VISITS_TO_SETTLE = 0.25, 100


class Finding(NamedTuple):
    kind: str
    fact: str
    advice: str = ""


def diagnose(run: Run) -> list[Finding]:
    """What is wrong or, if nothing is, one finding of the kind "healthy"."""
    solution, unbounded = truth(run.world, run.settings.gamma)
    if blocked := _blocked(run):
        return [blocked]
    if not solution:
        return [Finding("unbounded", unbounded)]
    return [*_settings_at_fault(run, solution), *_learning(run, solution)] or [_well(run, solution)]


def _blocked(run: Run) -> Finding | None:
    limit = run.settings.max_steps
    steps = outlook(run.world, limit).fewest_steps
    if isinf(steps):
        return Finding("no path", "There is no path to a goal.", "Open one on the Worlds page.")
    if steps > limit:
        fact = f"The goal is {steps:,.0f} steps away, but episodes are cut off after {limit:,}."
        return Finding("time limit", fact, f"Raise the time limit to {10 * steps:,.0f} or more.")
    return None


def _settings_at_fault(run: Run, solution: Solution) -> Iterator[Finding]:
    settings, tabular = run.settings, run.algorithm.tabular
    if not (settings.alpha if tabular else settings.learning_rate):
        yield Finding("frozen", "The step size is 0, so no value ever changes.", "Raise it.")
    if not tabular and (trouble := network_trouble(run.world, settings, run.q)):
        yield Finding("network", trouble, "Put those settings back, and reset.")
    if settings.gamma < PATIENT:
        patient = solve(run.world, PATIENT).start_value
        hasty = greedy_value(run.world, solution.policy.astype(float), PATIENT)
        if patient - hasty > SHORTFALL * abs(patient):
            fact = (
                f"At γ {plain(settings.gamma)}, the best goal is too far off to be worth going to."
            )
            yield Finding("gamma", fact, "Raise γ toward 0.99.")


def _learning(run: Run, solution: Solution) -> Iterator[Finding]:
    visits, epsilon = run.visits, run.epsilon
    if run.steps < TOO_EARLY:
        return
    if not _has_found_a_goal(run):
        fact = f"In {run.steps:,} steps it has not found a goal, so there is nothing to spread."
        yield Finding("no reward", fact, "Keep going, raise ε, or steer it there once.")
        return

    way = _on_the_best_way(solution)
    untried = way & ~(solution.optimal & (visits > 0)).any(axis=1)
    settled_down = epsilon <= LITTLE_EXPLORATION and run.finished_episodes >= EPISODES_TO_EXPLORE
    if settled_down and untried.any() and _falls_short(run, solution):
        fact = f"ε is down to {plain(epsilon)}, and part of the best path has never been tried."
        yield Finding("epsilon", fact, "Raise ε, and bring its decay nearer to 1.")

    # Where outcomes are random, a value that is tried again and again never stops jumping.
    chancy = (run.world.mdp.probability > 0).sum(axis=2) > 1
    worn = chancy & solution.policy & way[:, None] & (visits >= VISITS_TO_SETTLE)
    if run.algorithm.tabular and worn.any():
        alpha = step_size(int(np.median(visits[worn])), run.settings)
        if alpha >= LARGE_STEP:
            error = np.abs(run.q - solution.q)[worn].max()
            fact = (
                f"Outcomes here are random, and a step size of {plain(alpha)} keeps chasing the "
                f"latest. Well-tried values are still up to {plain(error)} from Q*."
            )
            yield Finding("alpha", fact, "Lower α to 0.1 or less, or let it fade (More settings).")


def _has_found_a_goal(run: Run) -> bool:
    """Only a move that can arrive, in an episode that ended, can have found one."""
    mdp, tried = run.world.mdp, run.visits > 0
    arrives = arrivals(run.world)
    if (tried & (arrives > 1 - 1e-9)).any():
        return True
    ended = run.episode_column("timed_out") == 0
    if not ended.any() or not (tried & (arrives > 0)).any():
        return False
    # If steps are free and nothing but a goal pays, the returns tell for sure.
    others = mdp.reward[(mdp.probability > 0) & ~mdp.done]
    return bool(others.any() or run.episode_column("return").max() > 0)


def _on_the_best_way(solution: Solution) -> Bools:
    """The states that the best policy often passes, and not those that only a freak slip finds."""
    model = model_of(solution.world)
    onward, here = model.chain(evenly(solution.policy)).T, model.start
    visits = here.copy()
    for _ in range(horizon(solution.world)):
        here = onward @ here
        visits += here
    often: Bools = visits >= OFTEN * model.start.max()
    return often


def _falls_short(run: Run, solution: Solution) -> bool:
    return solution.start_value - run.greedy_value() > 0.02 * abs(solution.start_value) + 1e-9


def _well(run: Run, solution: Solution) -> Finding:
    if run.steps < TOO_EARLY:
        return Finding("healthy", "Nothing is wrong with the settings. It has only just begun.")
    if not _falls_short(run, solution):
        return Finding(
            "healthy", "Nothing is wrong: its arrows already earn about the best possible."
        )
    worth, best = exactly(run.greedy_value()), exactly(solution.start_value)
    fact = f"No fault found. Its arrows are worth {worth} so far, and the best possible is {best}."
    return Finding("healthy", fact, "Give it more episodes.")
