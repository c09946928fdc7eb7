"""A step's update with the numbers filled in. It formats; it never recomputes."""

from itertools import filterfalse
from math import isnan
from typing import NamedTuple

from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed, rate, without_dust
from qviz.run import Step
from qviz.worlds.grid import ACTIONS

SYMBOLS = {
    **{"new": "Q", "old": "Q", "alpha": "α", "reward": "r", "gamma": "γ"},
    **{"target": "…", "td_error": "…"},
}


class Term(NamedTuple):
    """One column of the equation. Its role decides its colour."""

    text: str
    label: str = ""
    role: str = "operator"


BECOMES, EQUALS, PLUS, MINUS, TIMES, OPEN, CLOSE = map(Term, ("←", "=", "+", "−", "×", "× [", "]"))


def source_name(moment: Moment) -> str:
    return ACTIONS[moment.sources[0]] if moment.sources else ""


def step_decimals(step: Step) -> int:
    terms = step.old, step.new, step.reward, step.next_value, step.target
    return decimals_for(*filterfalse(isnan, terms))


def _numbers(step: Step) -> dict[str, str]:
    """The terms that this step has numbers for."""
    decimals = step_decimals(step)
    if isnan(step.td_error):
        return {"old": fixed(step.old, decimals), "new": "…", "alpha": "…", "target": "?"}
    names = "new", "old", "reward", "next_value", "target"
    return {name: fixed(getattr(step, name), decimals) for name in names} | {
        "td_error": fixed(float(without_dust(step.td_error, step.old)), decimals, signed=True),
        "alpha": rate(step.alpha),
        "gamma": rate(step.gamma),
    }


def equation(moment: Moment) -> list[Term]:
    """new ← old + α × [target − old], with the target spelled out; then the TD error."""
    step, algorithm, table = moment.last, moment.run.algorithm, moment.detail.table
    text = SYMBOLS | {"next_value": algorithm.next_symbol} | (_numbers(step) if step else {})
    old = Term(text["old"], f"old {table}(s,a)", "updated")
    if moment.hidden and step:
        return _givens(moment, step, old, text)
    new = Term(text["new"], f"new {table}(s,a)", "updated")
    error = Term(text["td_error"], "TD error" if algorithm.next_symbol else "error", "aside")
    target = _target(moment, text)
    asides = [Term(text["target"], "target", "aside")] if algorithm.next_symbol else []
    if not algorithm.tabular:
        # A network is not nudged by α. The error goes into its loss, and Adam does the rest.
        asides.append(new._replace(role="aside updated"))
        asides += (
            Term(v if isinstance(v, str) else fixed(v, decimals_for(v)), label, "aside")
            for label, v in moment.detail.asides.items()
        )
        return [error._replace(role="error"), EQUALS, *target, MINUS, old, *asides]
    alpha = Term(text["alpha"], "α" if step else "learning rate", "rate")
    update = new, BECOMES, old, PLUS, alpha, OPEN, *target, MINUS, old, CLOSE
    return [*update, *asides, error]


def _target(moment: Moment, text: dict[str, str]) -> list[Term]:
    step, algorithm = moment.last, moment.run.algorithm
    if not algorithm.next_symbol:
        return [Term(text["target"] if step else "G", "discounted return that followed", "reward")]
    label = (moment.detail.next_label or algorithm.next_label).format(action=source_name(moment))
    return [
        Term(text["reward"], "reward", "reward"),
        PLUS,
        Term(text["gamma"], "γ" if step else "discount", "rate"),
        TIMES,
        Term(text["next_value"], "nothing follows" if step and step.done else label, "source"),
    ]


def _givens(moment: Moment, step: Step, old: Term, text: dict[str, str]) -> list[Term]:
    """All that is needed to predict an update, with nothing put together."""
    given = [
        Term(text[name], SYMBOLS[name] if name != "reward" else name, role)
        for name, role in (("alpha", "rate"), ("gamma", "rate"), ("reward", "reward"))
    ]
    following = [
        Term(fixed(value, step_decimals(step)), f"next: {action}", "source")
        for action, value in zip(ACTIONS, moment.q[step.next_state], strict=True)
    ]
    return [Term("?", "new Q(s,a)", "updated"), old, *given, *([] if step.done else following)]
