"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.rule import Memory, Rule, Transition, Update, step_size
from qviz.rl.settings import Settings


def update(
    Q: Floats, memory: Memory, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Like Q-learning, but draw on the move that will really be made next."""
    old = Q[move.state, move.action]
    alpha = step_size(memory.visits[move.state, move.action], settings)

    next_value = 0.0 if move.done else Q[move.next_state, move.next_action]
    target = move.reward + settings.gamma * next_value
    td_error = target - old
    new = old + alpha * td_error

    Q[move.state, move.action] = new
    return Update(old, next_value, target, td_error, alpha, new)


RULE = Rule(update, chooses_ahead=True, on_policy=True)
