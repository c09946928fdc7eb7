"""Marks a student's predicted update, allowing for their use of the rounded numbers on screen."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from math import floor, isfinite, log10

from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError, quoted
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import MOST_DECIMALS, fixed, read_back
from qviz.figures.words.backup import FORMULA
from qviz.figures.words.backup_prediction import mark_backup
from qviz.figures.words.equation import is_clear, question_decimals, written_terms
from qviz.mistakes import WRONG_NEXT, Working, likely_mistake
from qviz.run import Step

# Tolerance, in units of the last digit. Just over half, so a tie may round either way.
HALF = 0.5 + 1e-6
COPIED = "That is the old value. Add α × the TD error to it."


def question(algorithm: Algorithm) -> Json:
    """The words of the Predict panel."""
    if algorithm.plans:
        return {"formula": f"each move's average = Σ {FORMULA}", "asks": "New V(s)"}
    asks = "New Q(s,a)" if algorithm.has_action_values else "New V(s)"
    return {"formula": "new = old + α × [reward + γ × next value − old]", "asks": asks}


def mark(moment: Moment, typed: str) -> Json:
    """Mark the typed answer. `moment` must still be hiding the step's result."""
    step, algorithm = moment.last, moment.run.algorithm
    if step is None or not moment.hidden:
        raise InputError("There is no update to predict here. Take a step first.")
    number, shown_decimals = _read(typed), question_decimals(step)
    if moment.backup:
        typed_decimals = min(-int(number.as_tuple().exponent), MOST_DECIMALS)
        return mark_backup(moment, moment.backup, float(number), typed_decimals)
    working = _as_shown(moment, step, shown_decimals)
    answer, decimals = float(number), max(shown_decimals, _decimals_for_two_digits(step))
    acceptable = {step.new, *_acceptable_answers(working, decimals)}
    changes = is_clear(abs(step.new - step.old), decimals)

    def agrees(value: float, places: int) -> bool:
        return abs(answer - value) <= HALF * 10.0**-places

    # An answer may be rounded further, so long as it keeps a few digits and shows the change.
    _, digits, exponent = number.as_tuple()
    typed_decimals = min(max(-int(exponent), 0), decimals)
    keeps_digits = answer != 0 and (typed_decimals >= 2 or len(digits) >= 3)
    hides_change = changes and agrees(working.old, typed_decimals)
    places = typed_decimals if keeps_digits and not hides_change else decimals

    if changes and answer == working.old:
        advice = COPIED
    elif any(agrees(value, places) for value in acceptable):
        return {"right": True, "words": f"Right: {fixed(step.new, shown_decimals)}."}
    elif typed_decimals >= 2 and any(agrees(value, typed_decimals) for value in acceptable):
        advice = f"That is rounded too far. Keep {decimals} decimals."
    else:
        advice = likely_mistake(working, answer, max(HALF * 10.0**-places, 10.0**-decimals))
    if advice == WRONG_NEXT:
        advice += f" {algorithm.title} takes the {algorithm.captions.next_label}."
    return {"right": False, "words": f"Not yet. {advice}"}


def _read(typed: str) -> Decimal:
    """A Decimal, unlike a float, knows how many digits were typed."""
    with suppress(InvalidOperation):
        number = Decimal(typed.replace("−", "-").replace(",", "."))
        if number.is_finite() and isfinite(number):
            return number
    raise InputError(f"Type a number such as 0.25, not {quoted(typed)}.")


def _as_shown(moment: Moment, step: Step, decimals: int) -> Working:
    def row(state: int) -> list[float]:
        offered = moment.q[state, moment.run.world.choices[state]]
        return [read_back(fixed(value, decimals)) for value in offered.tolist()]

    terms = {name: read_back(text) for name, text in written_terms(step, decimals).items()}
    # After an ending, students may wrongly use the terminal cell's values or the next start's.
    next_row = row(step.next_state) + (row(moment.run.state) if step.done else [])
    return Working(
        terms["old"], terms["alpha"], terms["reward"], terms["gamma"], terms["next_value"],
        next_row, row(step.state), step.done,
    )  # fmt: skip


def _decimals_for_two_digits(step: Step) -> int:
    """The decimals needed to show two significant digits of the old or new value."""
    largest = max(abs(step.old), abs(step.new))
    return 1 - floor(log10(largest)) if largest else 0


def _acceptable_answers(working: Working, decimals: int) -> set[float]:
    """Correct results from either form of the update, with or without rounding on the way."""
    old, alpha, tie = working.old, working.alpha, 10.0 ** -(decimals + 6)

    def roundings(value: float) -> set[float]:
        return {value, round(value - tie, decimals), round(value + tie, decimals)}

    answers = set[float]()
    for target in roundings(working.reward + working.gamma * working.next_value):
        answers |= {old + change for change in roundings(alpha * (target - old))}
        for kept in roundings((1 - alpha) * old):
            answers |= {kept + gained for gained in roundings(alpha * target)}
    return answers
