"""Whether a network has broken down, and the likeliest reasons."""

import numpy as np

from qviz.exact.evaluation import horizon
from qviz.figures.moment import Moment
from qviz.figures.numbers import plain
from qviz.settings import SETTINGS, Settings

FAR_BEYOND = 10  # Times what any policy could be worth.


def network_trouble(moment: Moment) -> str:
    """Empty if it is healthy, or is a table."""
    run, settings = moment.run, moment.run.settings
    if run.algorithm.tabular or not moment.solution:
        return ""
    q = moment.q[run.world.standable]
    best = max(float(np.abs(moment.solution.q).max()), 1e-9)
    lasting = 1 / max(1 - settings.gamma, 1 / horizon(run.world))
    worst = max(best, float(np.abs(run.world.mdp.reward).max()) * lasting)
    # A step of Adam can overshoot a tiny reward many times over, and that soon passes.
    if q.max() > FAR_BEYOND * max(best, 1) or q.min() < -FAR_BEYOND * max(worst, 1):
        claim, truth = plain(max(q.max(), q.min(), key=abs)), plain(best)
        return f"Diverged: it claims {claim}, but no true value passes ±{truth}. {_why(settings)}"
    if len(q) > 1 and q.any() and not np.ptp(q, axis=0).any():
        return f"Collapsed: its units have died, so every cell looks the same. {_why(settings)}"
    return ""


def _why(settings: Settings) -> str:
    causes = {
        "the step size is large": settings.learning_rate > SETTINGS["learning_rate"].default,
        "there is no target network": not settings.target_network,
        "there is no replay": not settings.replay,
        "γ is 1, so errors never fade": settings.gamma == 1,
    }
    found = " and ".join(cause for cause, holds in causes.items() if holds)
    return "It learns from its own guesses" + (f", and {found}." if found else ".")
