"""Expected SARSA (van Seijen and others, 2009; Sutton and Barto, section 6.6)."""

from numpy.random import Generator

from qviz.rl.mdp import NOT_OFFERED, Floats
from qviz.rl.policy import count_offered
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
        chance_of_each = move.epsilon / count_offered(values)
        for value in values:
            if value != NOT_OFFERED:
                expected_next += chance_of_each * value  # ...or picks any.
    target = move.reward + settings.gamma * expected_next
    td_error = target - old
    new = old + alpha * td_error

    Q[move.state, move.action] = new
    return Update(old, expected_next, target, td_error, alpha, new)


RULE = Rule(update, chooses_ahead=True, on_policy=True)
