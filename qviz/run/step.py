"""One step of a run, as its caller sees it."""

from math import isnan
from typing import NamedTuple

from qviz.rl.loop import Record
from qviz.rl.policy import BY_HAND
from qviz.rl.rule import NO_ACTION


class Step(NamedTuple):
    """A move and the update that it caused. Steps and episodes count from 1.

    Monte Carlo has no target, TD error or α (they are NaN) until an episode's last step, which
    gives the update of the episode's first move. n-step SARSA has none until a move has waited
    long enough, and then gives that move's.

    A planner's step backs up `state`, and goes nowhere. Its action is the best one, its reward and
    next value are means, and its old and new values are the state's.
    """

    number: int
    episode: int
    state: int
    action: int
    why: int  # Such as EXPLOITED or EXPLORED, from qviz.rl.policy.
    chance: float | None  # Of the action, under softmax or a fixed policy.
    discarded: int | None  # The action that was chosen ahead, if a move by hand replaced it.
    outcome: int  # Which of the action's possible outcomes came about.
    reward: float
    next_state: int
    next_action: int | None  # If the algorithm chooses ahead.
    done: bool
    timed_out: bool
    alpha: float  # The step size used, after any fade.
    gamma: float
    old: float
    next_value: float
    target: float
    td_error: float
    new: float


def _action(action: int) -> int | None:
    return None if action == NO_ACTION else action


def step_from(record: Record, gamma: float) -> Step:
    """The loop's record in plain Python numbers."""
    move, update, (_, why, chance) = record.move, record.update, record.choice
    return Step(
        number=record.before.steps + 1,
        episode=record.before.episodes + 1,
        state=int(move.state),
        action=int(move.action),
        why=why,
        chance=None if isnan(chance) else float(chance),
        discarded=_action(record.before.choice[0]) if why == BY_HAND else None,
        outcome=record.outcome,
        reward=float(move.reward),
        next_state=int(move.next_state),
        next_action=_action(move.next_action),
        done=bool(move.done),
        timed_out=bool(move.timed_out),
        alpha=float(update.alpha),
        gamma=gamma,
        old=float(update.old),
        next_value=float(update.next_value),
        target=float(update.target),
        td_error=float(update.td_error),
        new=float(update.new),
    )
