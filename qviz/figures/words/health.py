"""Whether a network has broken down, and the likeliest reasons."""

import numpy as np

from qviz.exact import try_to_solve
from qviz.exact.evaluation import horizon
from qviz.figures.numbers import plain
from qviz.rl.mdp import Floats
from qviz.rl.settings import Settings
from qviz.settings import SETTINGS
from qviz.worlds import World

FAR_BEYOND = 10  # Values over this many times the largest possible one have diverged.


def network_trouble(world: World, settings: Settings, q: Floats) -> str:
    """A message if the network has diverged or collapsed, or "" if it is healthy."""
    if not (solution := try_to_solve(world, settings.gamma)[0]):
        return ""
    rows = np.where(world.offered, q, np.nan)[world.standable]
    q, best = rows[~np.isnan(rows)], float(np.abs(solution.q[np.isfinite(solution.q)]).max())
    lasting = 1 / max(1 - settings.gamma, 1 / horizon(world))
    worst = max(best, float(np.abs(world.mdp.reward).max()) * lasting)
    # A step of Adam can overshoot a tiny reward many times over, and that soon passes.
    if q.max() > FAR_BEYOND * max(best, 1) or q.min() < -FAR_BEYOND * max(worst, 1):
        claim, true = plain(max(q.max(), q.min(), key=abs)), plain(best)
        return f"Diverged: it claims {claim}, but no true value passes ±{true}. {_why(settings)}"
    shared = rows[:, (~np.isnan(rows)).sum(axis=0) > 1]  # The actions of more than one state.
    if shared.size and q.any() and np.all(np.nanmax(shared, axis=0) == np.nanmin(shared, axis=0)):
        return f"Collapsed: its units have died, so every cell looks the same. {_why(settings)}"
    return ""


def _why(settings: Settings) -> str:
    causes = {
        "a large step size": settings.learning_rate > SETTINGS["learning_rate"].default,
        "no target network": not settings.target_network,
        "no replay": not settings.replay,
        "γ near 1": settings.gamma > 0.98,
    }
    found = ", ".join(cause for cause, holds in causes.items() if holds)
    return "It learns from its own errors" + (f", made worse by {found}." if found else ".")
