"""The changes of settings that are worth trying on a run that is not learning."""

from math import isfinite

from qviz.diagnosis.assessment import PATIENT
from qviz.exact import solve
from qviz.exact.reachability import fewest_steps
from qviz.figures.numbers import round_up
from qviz.rl.policy import EPSILON_GREEDY
from qviz.rl.schedules import MULTIPLY
from qviz.run import Run
from qviz.settings import WORLD_SETTINGS

Candidate = dict[str, float]

SMALLER_ALPHAS: list[Candidate] = [
    {"alpha": 0.1},
    {"alpha": 0.02},
    {"alpha": 1, "alpha_power": 0.7},
]
USUAL_GAMMA = 0.9
AS_USUAL: Candidate = {"explore": EPSILON_GREEDY, "epsilon_schedule": MULTIPLY}


def simple_changes(run: Run) -> list[Candidate]:
    """Single changes to try. Changing γ changes the problem, so that is last unless γ is low."""
    usual, gamma = _usual(run), run.settings.gamma
    gammas = [{"gamma": usual.pop("gamma")}, *_other_gammas(gamma)]
    changes = [{name: value} for name, value in usual.items()]
    if run.algorithm.rule.on_policy:
        changes += [{"epsilon_decay": 0.99}, {"epsilon": 0}]
    changes += [{"epsilon": 1}, _exploring(run), *SMALLER_ALPHAS, {"alpha": 1}, _optimistic(run)]
    changes += [{"bonus": 0}, *({"temperature": each} for each in (0.01, 1))]
    return [*gammas, *changes] if gamma < USUAL_GAMMA else [*changes, *gammas]


def thorough_changes(run: Run) -> list[Candidate]:
    """Combined changes to try, each applied on top of the world's suggested settings."""
    usual, exploring, optimistic = _usual(run), _exploring(run), _optimistic(run)
    ideas = [
        {},
        *(exploring | step_size for step_size in SMALLER_ALPHAS),
        optimistic,
        exploring,
        exploring | optimistic | SMALLER_ALPHAS[0],
        *(exploring | gamma | SMALLER_ALPHAS[1] for gamma in _other_gammas(usual["gamma"])),
    ]
    return [usual | idea for idea in ideas]


def _usual(run: Run) -> Candidate:
    """The world's suggested settings, with a time limit long enough to find the goal."""
    usual, steps = run.world.settings_with({"seed": run.settings.seed}), fewest_steps(run.world)
    limit = max(usual.max_steps, run.settings.max_steps, round_up(10 * steps) * isfinite(steps))
    # Another slip or step reward would be another problem, not a way to learn this one.
    own = {name: value for name, value in usual._asdict().items() if name not in WORLD_SETTINGS}
    return own | {"max_steps": limit}


def _other_gammas(gamma: float) -> list[Candidate]:
    return [{"gamma": other} for other in (USUAL_GAMMA, PATIENT) if other > gamma or gamma == 1]


def _exploring(run: Run) -> Candidate:
    if run.algorithm.rule.on_policy:  # Its arrows become the best ones only as ε fades.
        return AS_USUAL | {"epsilon": 0.5, "epsilon_decay": 0.998, "epsilon_min": 0}
    return AS_USUAL | {"epsilon": 1, "epsilon_decay": 1}


def _optimistic(run: Run) -> Candidate:
    """Optimistic initial values, at least as high as any true one, to encourage exploration."""
    values = solve(run.world, min(run.settings.gamma, PATIENT)).values
    return {"initial_q": round_up(float(values[values > 0].max(initial=0)))}
