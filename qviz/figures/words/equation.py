"""A step's update with the numbers filled in. It formats; it never recomputes."""

from collections.abc import Collection
from math import isnan
from typing import NamedTuple

from qviz.figures.boards.graph_labels import shortened
from qviz.figures.moment import Moment
from qviz.figures.numbers import MOST_DECIMALS, decimals_for, fixed, rate, without_rounding_error
from qviz.run import Step

MOST_GIVEN, LONGEST_NAME = 4, 10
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
    step, sources = moment.last, moment.sources
    return moment.run.world.action_name(step.next_state, sources[0]) if step and sources else ""


def step_decimals(step: Step) -> int:
    return decimals_for(step.old, step.new, step.reward, step.next_value, step.target)


def question_decimals(step: Step) -> int:
    """Decimals for a Predict question: more than usual, if the change would not show."""
    usual, change = step_decimals(step), abs(step.new - step.old)
    return next((n for n in range(usual, MOST_DECIMALS + 1) if is_clear(change, n)), usual)


def is_clear(change: float, decimals: int) -> bool:
    """Whether a change is too large to be put down to rounding the terms."""
    return change >= 3 * 10.0**-decimals


def written_terms(step: Step, decimals: int) -> dict[str, str]:
    """The terms that this step has numbers for."""
    if isnan(step.td_error):
        return {"old": fixed(step.old, decimals), "new": "…", "alpha": "…", "target": "?"}
    names = "new", "old", "reward", "next_value", "target"
    return {name: fixed(getattr(step, name), decimals) for name in names} | {
        "td_error": fixed(
            float(without_rounding_error(step.td_error, step.old)), decimals, signed=True
        ),
        "alpha": rate(step.alpha),
        "gamma": rate(step.gamma),
    }


def _texts(moment: Moment) -> dict[str, str]:
    step, algorithm = moment.last, moment.run.algorithm
    texts = SYMBOLS | {"next_value": algorithm.captions.next_symbol}
    texts |= {name: symbol for name, (symbol, _) in algorithm.captions.symbols.items()}
    if not algorithm.has_action_values:
        texts |= {"new": "V", "old": "V"}
    if not step:
        return texts
    decimals, own = step_decimals(step), moment.detail.terms
    return texts | written_terms(step._replace(**{n: own[n][0] for n in own}), decimals)  # type: ignore[arg-type]


def _entry(moment: Moment) -> str:
    return f"{moment.detail.table}(s,a)" if moment.run.algorithm.has_action_values else "V(s)"


def equation(moment: Moment) -> list[Term]:
    """new ← old + α × [target − old], with the target spelled out; then the TD error."""
    step, algorithm, detail = moment.last, moment.run.algorithm, moment.detail
    if moment.hidden and step:
        return [term for row in _givens(moment, step) for term in row]
    text = _texts(moment)
    old = Term(text["old"], f"old {_entry(moment)}", "updated")
    new = Term(text["new"], f"new {_entry(moment)}", "updated")
    error = Term(
        text["td_error"], "TD error" if algorithm.captions.next_symbol else "error", "aside"
    )
    target = _target(moment, text)
    asides = [Term(text["target"], "target", "aside")] if algorithm.captions.next_symbol else []
    if not algorithm.tabular:
        # A network is not nudged by α. The error goes into its loss, and Adam does the rest.
        asides.append(new._replace(role="aside updated"))
        asides += (
            Term(v if isinstance(v, str) else fixed(v, decimals_for(v)), label, "aside")
            for label, v in detail.asides.items()
        )
        return [error._replace(role="error"), EQUALS, *target, MINUS, old, *asides]
    alpha = Term(text["alpha"], "α" if step else "learning rate", "rate")
    explained_old = old._replace(label=detail.old_label or old.label)
    update = new, BECOMES, explained_old, PLUS, alpha, OPEN, *target, MINUS, old, CLOSE
    asides.append(error)
    if step and detail.board_label:
        value = fixed(moment.q[detail.entry or (step.state, step.action)], step_decimals(step))
        asides.append(Term(value, detail.board_label, "aside updated on-board"))
    return [*update, *asides]


def equation_in_rows(moment: Moment, marked: Collection[str] = ()) -> list[list[Term]]:
    """For a narrow space: the target, and below it the update. Some terms may be marked."""
    step, algorithm = moment.last, moment.run.algorithm
    if moment.hidden and step:
        return _givens(moment, step)
    text = _texts(moment)

    def mark(name: str, term: Term) -> Term:
        return term._replace(role=f"{term.role} differs") if name in marked else term

    *before, last = _target(moment, text)
    if before:
        if "next_value" in marked and step and step.done:  # Not "nothing follows" for both.
            last = last._replace(label=algorithm.captions.next_label)
        before[2] = mark("gamma", before[2] if step else before[2]._replace(label=""))
    else:
        last = last._replace(label="what followed")
    target = Term(text["target"], "target", "plain")
    old = Term(text["old"], f"old {_entry(moment)}", "updated")
    error = Term(text["td_error"], "TD error" if before else "error", "plain")
    update = [error, EQUALS, target, MINUS, old]
    if algorithm.tabular:
        new = Term(text["new"], f"new {_entry(moment)}", "updated")
        alpha = mark("alpha", Term(text["alpha"], "α" if step else "", "rate"))
        update = [new, BECOMES, old, PLUS, alpha, TIMES, error]
    sample = target._replace(label="sample") if "sample" in marked else target
    return [[mark("sample", sample), EQUALS, *before, mark("next_value", last)], update]


def _target(moment: Moment, text: dict[str, str]) -> list[Term]:
    step, algorithm = moment.last, moment.run.algorithm
    if not algorithm.captions.next_symbol:
        return [Term(text["target"] if step else "G", "discounted return that followed", "reward")]
    label = (moment.detail.next_label or algorithm.captions.next_label).format(
        action=source_name(moment)
    )
    is_in_symbols = not step or isnan(step.td_error)
    own = algorithm.captions.symbols if is_in_symbols else moment.detail.terms
    labels = {"reward": "reward", "gamma": "discount" if is_in_symbols else "γ"}
    labels |= {name: term[1] for name, term in own.items()}
    return [
        Term(text["reward"], labels["reward"], "reward"),
        PLUS,
        Term(text["gamma"], labels["gamma"], "rate"),
        TIMES,
        Term(text["next_value"], "nothing follows" if step and step.done else label, "source"),
    ]


def _givens(moment: Moment, step: Step) -> list[list[Term]]:
    """The separate numbers that a student needs to predict an update, without the equation."""
    decimals = question_decimals(step)
    text = written_terms(step, decimals)
    old = Term(text["old"], f"old {_entry(moment)}", "updated")
    given = [
        Term(text[name], SYMBOLS[name] if name != "reward" else name, role)
        for name, role in (("alpha", "rate"), ("gamma", "rate"), ("reward", "reward"))
    ]
    world, state = moment.run.world, step.next_state
    following = [
        Term(
            fixed(moment.q[state, action], decimals),
            f"next: {shortened(world.action_name(state, action), LONGEST_NAME)}",
            "source",
        )
        for action in _actions_given(moment, step)
    ]
    if not moment.run.algorithm.has_action_values:
        following = [Term(text["next_value"], "next V", "source")]
    return [
        [Term("?", f"new {_entry(moment)}", "updated"), old, *given],
        [] if step.done else following,
    ]


def _actions_given(moment: Moment, step: Step) -> list[int]:
    """A row has room for only a few, so they are the highest, and any that has been chosen."""
    values, offered = moment.q[step.next_state], moment.run.world.choices[step.next_state]
    ranked = sorted(offered, key=lambda action: (action != step.next_action, -values[action]))
    return sorted(ranked[:MOST_GIVEN])
