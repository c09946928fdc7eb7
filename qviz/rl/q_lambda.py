"""Watkins's Q(λ) (Watkins, 1989; Sutton and Barto, section 12.10)."""

from numpy.random import Generator

from qviz.rl.mdp import Floats
from qviz.rl.policy import mark_best
from qviz.rl.rule import Rule, Transition, Update, step_size
from qviz.rl.settings import Settings
from qviz.rl.traces import Traces, cost, cut, fade, remember, renew, share


def update(
    Q: Floats, memory: Traces, move: Transition, settings: Settings, rng: Generator
) -> Update:
    """Q-learning, with the TD error shared back along the greedy moves that led here."""
    # Traces fade. A new episode, or a move that was not greedy, cuts them.
    unbroken = move.time > 0 and memory.was_best[move.action]
    fade(memory, settings.gamma * settings.trace_decay if unbroken else 0.0)
    renew(memory, move.state, move.action)

    old = Q[move.state, move.action]
    best_next = 0.0 if move.done else max(Q[move.next_state])
    target = move.reward + settings.gamma * best_next
    td_error = target - old
    mark_best(Q[move.next_state], memory.was_best)
    share(td_error, Q, memory, settings)

    alpha = step_size(memory.visits[move.state, move.action], settings)
    return Update(old, best_next, target, td_error, alpha, Q[move.state, move.action])


RULE = Rule(update, remember=remember, cost=cost, chooses_ahead=True, interrupt=cut)
