"""Expected SARSA (van Seijen and others, 2009; Sutton and Barto, section 6.6)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.rule import Memory, Rule, Transition, Update, step_size
from qviz.rl.settings import Settings


def update(
    Q: Floats, memory: Memory, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Like SARSA, but average over all the moves that might be made next."""
    old = Q[move.state, move.action]
    alpha = step_size(memory.visits[move.state, move.action], settings)

    expected_next = 0.0
    if not move.done:
        values = Q[move.next_state]
        expected_next = (1 - move.epsilon) * max(values)  # It exploits...
        for value in values:
            expected_next += move.epsilon / len(values) * value  # ...or picks any.
    target = move.reward + settings.gamma * expected_next
    td_error = target - old
    new = old + alpha * td_error

    Q[move.state, move.action] = new
    return Update(old, expected_next, target, td_error, alpha, new)


RULE = Rule(update, chooses_ahead=True, on_policy=True)
