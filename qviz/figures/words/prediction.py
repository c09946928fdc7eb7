"""Predict the update: the question that a step poses, and the marking of an answer."""

from math import isfinite

from qviz.algorithms.slips import WRONG_NEXT, Working, likely_slip
from qviz.errors import InputError, quoted
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed
from qviz.figures.words.equation import step_decimals


def mark(moment: Moment, typed: str) -> Json:
    """`moment` still hides the step's result."""
    step, run = moment.last, moment.run
    if step is None or not moment.hidden:
        raise InputError("There is no update to predict here. Take a step first.")
    try:
        answer = float(typed.replace("−", "-").replace(",", "."))
    except ValueError:
        answer = float("nan")
    if not isfinite(answer):
        raise InputError(f"Type a number such as 0.25, not {quoted(typed)}.")

    # The terms are shown rounded, and an answer may be rounded once more.
    decimals = step_decimals(step)
    typed_decimals = len(typed.strip().replace(",", ".").partition(".")[2])
    tolerance = (6 if typed_decimals == decimals - 1 else 1.6) * 10.0**-decimals
    if abs(answer - step.new) <= tolerance:
        return {"right": True, "words": f"Right: {fixed(step.new, decimals)}."}

    # After an ending, people reach for the cell that was landed on, or the next start.
    next_row = [*moment.q[step.next_state], *(moment.q[run.state] if step.done else ())]
    working = Working(
        step.old, step.alpha, step.reward, step.gamma, step.next_value,
        next_row, moment.q[step.state].tolist(), step.done,
    )  # fmt: skip
    slip = likely_slip(working, answer, tolerance)
    if slip == WRONG_NEXT:
        slip += f" {run.algorithm.title} takes the {run.algorithm.next_label}."
    return {"right": False, "words": f"Not yet. {slip}"}
