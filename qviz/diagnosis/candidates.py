"""The changes of settings that are worth trying on a run that is not learning."""

from qviz.diagnosis.assessment import PATIENT
from qviz.exact import solve
from qviz.exact.outlook import fewest_steps
from qviz.figures.numbers import round_up
from qviz.run import Run
from qviz.settings import choose_settings

Candidate = dict[str, float]

STEADIER: list[Candidate] = [{"alpha": 0.1}, {"alpha": 0.02}, {"alpha": 1, "alpha_power": 0.7}]
USUAL_GAMMA = 0.9


def simple_changes(run: Run) -> list[Candidate]:
    """One idea each. Another γ makes it another problem, so a reasonable γ is changed last."""
    usual, gamma = _usual(run), run.settings.gamma
    gammas = [{"gamma": usual.pop("gamma")}, *_other_gammas(gamma)]
    changes = [{name: value} for name, value in usual.items()]
    if run.algorithm.rule.on_policy:
        changes += [{"epsilon_decay": 0.99}, {"epsilon": 0}]
    changes += [{"epsilon": 1}, _exploring(run), *STEADIER, {"alpha": 1}, _optimistic(run)]
    return [*gammas, *changes] if gamma < USUAL_GAMMA else [*changes, *gammas]


def thorough_changes(run: Run) -> list[Candidate]:
    """The world's own settings, with several ideas at once."""
    usual, exploring, optimistic = _usual(run), _exploring(run), _optimistic(run)
    ideas = [
        {},
        *(exploring | step_size for step_size in STEADIER),
        optimistic,
        exploring,
        exploring | optimistic | STEADIER[0],
        *(exploring | gamma | STEADIER[1] for gamma in _other_gammas(usual["gamma"])),
    ]
    return [usual | idea for idea in ideas]


def _usual(run: Run) -> Candidate:
    """What the world suggests, with time enough to wander to its goal."""
    usual = choose_settings(run.world.suggested, {"seed": run.settings.seed})
    limit = max(usual.max_steps, run.settings.max_steps, round_up(10 * fewest_steps(run.world)))
    return usual._asdict() | {"max_steps": limit}


def _other_gammas(gamma: float) -> list[Candidate]:
    return [{"gamma": other} for other in (USUAL_GAMMA, PATIENT) if other > gamma or gamma == 1]


def _exploring(run: Run) -> Candidate:
    if run.algorithm.rule.on_policy:  # Its arrows become the best ones only as ε fades.
        return {"epsilon": 0.5, "epsilon_decay": 0.998, "epsilon_min": 0}
    return {"epsilon": 1, "epsilon_decay": 1}


def _optimistic(run: Run) -> Candidate:
    """First values above every true one, so that untried moves look worth trying."""
    values = solve(run.world, min(run.settings.gamma, PATIENT)).values
    return {"initial_q": round_up(float(values[values > 0].max(initial=0)))}
