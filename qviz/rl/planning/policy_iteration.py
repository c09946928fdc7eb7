"""Policy iteration (Howard, 1960; Sutton and Barto, section 4.3), from the random policy."""

import numpy as np

from qviz.rl.mdp import Floats
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.planner import EVALUATIONS, IMPROVING, Planner, Sweep, Tables
from qviz.rl.planning.policy_evaluation import mean_under
from qviz.rl.planning.ranking import best_actions
from qviz.rl.policy import evenly
from qviz.rl.settings import Settings

# At γ = 1 a policy that goes round in circles never settles, so evaluation has a limit.
MOST_EVALUATIONS = 100


def sweep(model: KnownModel, V: Floats, gamma: float, policy: Floats, improving: bool) -> Sweep:
    """Most sweeps only evaluate the policy. One that is improving first makes it greedy."""
    Q = model.backup(V, gamma)
    if improving:
        best = best_actions(model, Q, V, gamma)
        # Arrows that are among the best stay, or tied ones could swap for ever.
        is_beaten = ((policy > 0) & ~best).any(axis=1, keepdims=True)
        policy = np.where(is_beaten, evenly(best), policy)
    return Sweep(Q, mean_under(policy, Q), policy)


def choose_phase(memory: Tables, settings: Settings) -> None:
    """Improve once a sweep of evaluation has changed no value by more than the tolerance."""
    evaluations, change = (
        memory.counts[EVALUATIONS],
        np.abs(memory.values - memory.last_values).max(),
    )
    if evaluations >= MOST_EVALUATIONS or (evaluations and change <= settings.tolerance):
        memory.counts[IMPROVING], memory.counts[EVALUATIONS] = True, 0
        memory.flipped[:] = False
    else:
        memory.counts[IMPROVING], memory.counts[EVALUATIONS] = False, evaluations + 1


PLANNER = Planner(
    sweep=lambda model, memory, settings: sweep(
        model, memory.last_values, settings.gamma, memory.policy, bool(memory.counts[IMPROVING])
    ),
    before_sweep=choose_phase,
)
