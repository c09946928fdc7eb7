"""One step of a run, as its caller sees it."""

from typing import NamedTuple

from qviz.algorithms.loop import Record


class Step(NamedTuple):
    """A move and the update that it caused. Steps and episodes count from 1."""

    number: int
    episode: int
    state: int
    action: int
    why: int  # EXPLOITED, BROKE_TIE, EXPLORED or BY_HAND, from qviz.algorithms.policy.
    outcome: int  # Which of the action's possible outcomes came about.
    reward: float
    next_state: int
    done: bool
    timed_out: bool
    alpha: float  # The step size used, after any fade.
    gamma: float
    old: float
    next_value: float
    target: float
    td_error: float
    new: float


def step_from(record: Record, gamma: float) -> Step:
    """The loop's record in plain Python numbers."""
    move, update = record.move, record.update
    return Step(
        number=record.before.steps + 1,
        episode=record.before.episodes + 1,
        state=int(move.state),
        action=int(move.action),
        why=record.why,
        outcome=record.outcome,
        reward=float(move.reward),
        next_state=int(move.next_state),
        done=bool(move.done),
        timed_out=bool(record.timed_out),
        alpha=float(update.alpha),
        gamma=gamma,
        old=float(update.old),
        next_value=float(update.next_value),
        target=float(update.target),
        td_error=float(update.td_error),
        new=float(update.new),
    )
