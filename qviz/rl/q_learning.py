"""Q-learning (Watkins, 1989; Sutton and Barto, section 6.5)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.rule import Memory, Rule, Transition, Update, step_size
from qviz.rl.settings import Settings


def update(
    Q: Floats, memory: Memory, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Nudge this move's value toward its reward plus the best value that follows."""
    old = Q[move.state, move.action]
    alpha = step_size(memory.visits[move.state, move.action], settings)

    # Nothing follows an ending.
    best_next = 0.0 if move.done else max(Q[move.next_state])
    target = move.reward + settings.gamma * best_next
    td_error = target - old
    new = old + alpha * td_error

    Q[move.state, move.action] = new
    return Update(old, best_next, target, td_error, alpha, new)


RULE = Rule(update)
