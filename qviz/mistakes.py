"""The mistakes that people make in an update, told apart by the number that each gives."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

WRONG_NEXT = "That uses the wrong next value."
UNKNOWN = "Work it in order: the target, then target − old, then old + α × that."


class Working(NamedTuple):
    old: float
    alpha: float
    reward: float
    gamma: float
    next_value: float
    # The next state's values or, after an ending, any that a student might mistake for them.
    next_row: Sequence[float]
    own_row: Sequence[float]
    ended: bool = False

    @property
    def new(self) -> float:
        return self.old + self.alpha * (self.reward + self.gamma * self.next_value - self.old)


def likely_mistake(working: Working, answer: float, tolerance: float) -> str:
    near = (why for value, why in mistakes(working) if abs(value - answer) <= tolerance)
    return next(near, UNKNOWN)


def mistakes(right: Working) -> Iterator[tuple[float, str]]:
    """The new value that each mistake gives, and what to say about it."""
    old, alpha, reward, gamma, following = right[:5]
    target = reward + gamma * following

    def drawing_on(value: float) -> float:
        return right._replace(next_value=value).new

    if right.ended:
        for value in (*right.next_row, reward):
            yield drawing_on(value), "The episode ended, so nothing follows: the next value is 0."
    yield right._replace(gamma=1).new, "γ is missing. The next value is multiplied by γ."
    yield old + alpha * target, "The old value was not subtracted. The TD error is target − old."
    yield target, "That is the target. The value moves only α of the way there."
    yield alpha * (target - old), "That is only the change. Add it to the old value."
    yield drawing_on(0), "The next value is missing. The target is reward + γ × next value."
    for value in (*right.next_row, fmean(right.next_row), sum(right.next_row)):
        yield drawing_on(value), WRONG_NEXT
    best_action = list(right.next_row).index(max(right.next_row))
    yield drawing_on(best_action), "That uses the best action's number (argmax), not its value."
    yield drawing_on(max(right.own_row)), "That uses this state's values, not the next state's."
    yield right._replace(alpha=gamma, gamma=alpha).new, "α and γ are swapped."
    yield right._replace(alpha=1 - alpha).new, "That moves 1 − α of the way, and should move α."
    yield right._replace(alpha=-alpha).new, "The sign is wrong. The TD error is target − old."
    yield right._replace(reward=0).new, "The reward is missing from the target."
    yield old + alpha * (reward + gamma * (following - old)), "γ multiplies only the next value."
    yield old + alpha * target - old, "α multiplies the whole TD error. Check the brackets."
