"""Marks a student's predicted backup, allowing for their use of the rounded numbers on screen."""

from collections.abc import Callable, Iterator
from statistics import fmean

from qviz.figures.backup import Backup, Outcome
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed
from qviz.figures.words.backup import FORMULA, decimals_of

# In units of the last digit on screen. Each of the next value, its product with γ, and that with
# three chances may have been rounded.
ROUNDING = 2.5


def mark_backup(moment: Moment, backup: Backup, answer: float, typed_decimals: int) -> Json:
    decimals = decimals_of(backup)
    near = ROUNDING * 10.0**-decimals
    # An answer may be rounded to two decimals, if it still differs from the old value.
    if typed_decimals >= 2 and round(backup.old, typed_decimals) != answer:
        near = max(near, 0.501 * 10.0**-typed_decimals)
    is_copied = answer == round(backup.old, decimals) and abs(backup.new - backup.old) > near
    if abs(answer - backup.new) <= near and not is_copied:
        return {"right": True, "words": f"Right: {fixed(backup.new, decimals)}."}
    combine = "largest" if backup.takes_max else "mean"
    usual = f"For each move, add up {FORMULA}. Then take the {combine}."
    fitting = (why for value, why in _mistakes(moment, backup) if abs(value - answer) <= near)
    advice = "That is the old value." if is_copied else next(fitting, usual)
    return {"right": False, "words": f"Not yet. {advice}"}


def _mistakes(moment: Moment, backup: Backup) -> Iterator[tuple[float, str]]:
    """The new value that each mistake gives, and what to say about it."""
    gamma, following, actions = backup.gamma, backup.next_value, backup.outcomes.values()
    target = backup.target
    right, wrong = (max, fmean) if backup.takes_max else (fmean, max)

    def averages(target: Callable[[Outcome], float]) -> list[float]:
        return [sum(outcome.chance * target(outcome) for outcome in each) for each in actions]

    def from_this_sweep(outcome: Outcome) -> float:
        return outcome.reward + (0 if outcome.done else gamma * moment.values[outcome.next_state])

    took, takes = ("mean", "largest") if backup.takes_max else ("largest", "mean")
    yield wrong(averages(target)), f"That is the {took} of the moves. Take the {takes}."
    yield right(averages(lambda o: o.reward + following(o))), "γ is missing from the next values."
    yield right(averages(lambda o: gamma * following(o))), "The rewards are missing."
    yield right([target(each[0]) for each in actions]), "Weigh every outcome by its chance."
    yield right(averages(from_this_sweep)), "That uses this sweep's values. Use the last sweep's."
    yield (
        right(averages(lambda o: gamma * (o.reward + following(o)))),
        "γ does not multiply the reward.",
    )
