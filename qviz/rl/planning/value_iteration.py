"""Value iteration (Bellman, 1957; Sutton and Barto, section 4.4)."""

from qviz.rl.mdp import Floats
from qviz.rl.planning.model import KnownModel
from qviz.rl.planning.planner import Planner, Sweep


def sweep(model: KnownModel, V: Floats, gamma: float) -> Sweep:
    """Each state is worth its best action, if next states are worth what the last sweep said."""
    Q = model.backup(V, gamma)
    return Sweep(Q, Q.max(axis=1))


PLANNER = Planner(
    sweep=lambda model, memory, settings: sweep(model, memory.last_values, settings.gamma),
    takes_max=True,
)
