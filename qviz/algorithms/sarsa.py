"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4)."""

from numpy.random import Generator

from qviz.algorithms.algorithm import Algorithm, Detail
from qviz.algorithms.rule import Memory, Transition, Update, step_size
from qviz.mdp import Floats
from qviz.settings import Settings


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


def explain(memory: Memory, move: Transition) -> Detail:
    return Detail(
        effect="" if move.done or move.timed_out else "the value {moves}, and *{action}* is next",
        next_label="value of {action}",
        sources=[move.next_action],
    )


ALGORITHM = Algorithm(
    name="sarsa",
    title="SARSA",
    summary="Learns the value of what it really does, exploration included.",
    order=2,
    update=update,
    predictable=True,
    chooses_ahead=True,
    on_policy=True,
    explain=explain,
    next_symbol="Q(s′,a′)",
    next_label="next move's value",
)
