"""SARSA(λ) (Rummery and Niranjan, 1994; Sutton and Barto, section 12.7)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.rule import Rule, Transition, Update, step_size
from qviz.rl.settings import Settings
from qviz.rl.traces import Traces, cost, cut, fade, remember, renew, share

# Rounding would hold a trace at the smallest float for ever, and arithmetic there is very slow.
NEGLIGIBLE = 1e-100


def update(
    Q: Floats, memory: Traces, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """SARSA, with the TD error shared back along all the moves that led here."""
    # Traces fade. Only a new episode cuts them.
    fade(memory, settings.gamma * settings.trace_decay if move.time > 0 else 0.0, NEGLIGIBLE)
    renew(memory, move.state, move.action)

    old = Q[move.state, move.action]
    next_value = 0.0 if move.done else Q[move.next_state, move.next_action]
    target = move.reward + settings.gamma * next_value
    td_error = target - old
    share(td_error, Q, memory, settings)

    alpha = step_size(memory.visits[move.state, move.action], settings)
    return Update(old, next_value, target, td_error, alpha, Q[move.state, move.action])


RULE = Rule(update, remember=remember, cost=cost, chooses_ahead=True, on_policy=True, interrupt=cut)
