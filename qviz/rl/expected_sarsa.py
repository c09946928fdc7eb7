"""Expected SARSA (van Seijen and others, 2009; Sutton and Barto, section 6.6)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.policy import expected_value
from qviz.rl.rule import Memory, Rule, Transition, Update, step_size
from qviz.rl.settings import Settings


def update(
    Q: Floats, memory: Memory, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Like SARSA, but average over all the moves that might be made next."""
    old = Q[move.state, move.action]
    alpha = step_size(memory.visits[move.state, move.action], settings)

    expected_next = 0.0 if move.done else expected_value(Q[move.next_state], move.epsilon, settings)
    target = move.reward + settings.gamma * expected_next
    td_error = target - old
    new = old + alpha * td_error

    Q[move.state, move.action] = new
    return Update(old, expected_next, target, td_error, alpha, new)


RULE = Rule(update, chooses_ahead=True, on_policy=True)
