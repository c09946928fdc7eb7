"""One question as HTML: its form, and how the student has done."""

from html import escape
from itertools import zip_longest
from typing import Any

from qviz.lessons.lesson import Challenge, Choice
from qviz.lessons.markdown import Markdown
from qviz.lessons.marks import IMPOSSIBLE, in_points, option_of, written_points
from qviz.lessons.needs import Finding
from qviz.lessons.numbers import LONGEST_ANSWER
from qviz.lessons.standing import Standing
from qviz.settings import SETTINGS

# A phone's decimal keypad has no minus sign, so this asks for none.
NUMBER_FIELD = (
    f'<label>Your answer<input name="answer" maxlength="{LONGEST_ANSWER}" autocomplete="off">'
    "</label>"
)
STEP_FIRST = "A setting counts once a step has been taken with it."
NO_RUN_KEPT = "You met this before qviz kept runs. To have it marked, meet it again."


class QuestionText:
    def __init__(self, standing: Standing, number: int, markdown: Markdown) -> None:
        self._standing, self._number, self._markdown = standing, number, markdown
        self._mark = standing.marks[number - 1]
        self._question = self._mark.question

    def form(self) -> str:
        question, mark = self._question, self._mark
        lead, below = f"{self._number}.", ""
        if len(self._standing.marks) == 1:
            lead = "Challenge." if isinstance(question, Challenge) else "Check yourself."
        if isinstance(question, Choice):
            right = option_of(question, mark.last) if mark.last and mark.is_right else None
            chosen = right.text if right else None
            asked = options_of(question, self._markdown, lead, "answer", chosen)
        else:
            asked = self._markdown.html(question.text, lead)
        if not mark.is_right:
            asked += self._needs(question) if isinstance(question, Challenge) else ""
            below = f'<div class="row">{self._controls()}<small>{self._worth()}</small></div>'
        return f'<form data-question="{self._number}">{asked}{below}</form>'

    def result(self) -> str:
        question, mark, markdown = self._question, self._mark, self._markdown
        last = mark.last
        option = option_of(question, last) if last and isinstance(question, Choice) else None
        feedback = option.feedback if option else ""
        if last and mark.is_right:
            said = "" if option else IMPOSSIBLE if last.impossible else last.answer
            lead = f"Right: {said}." if said else "Right." if option else "Done."
            earned = f"{written_points(mark.score)} of {in_points(question.points)}"
            words = markdown.html(f"{feedback}\n\n{question.feedback}", lead)
            return box(True, f"{words}<small>{earned}</small>")
        if not last and mark.set_aside:
            return f"<small>Your answer was given {mark.set_aside}, so it does not count.</small>"
        if not last:
            is_lost = isinstance(question, Challenge) and self._standing.work.passed
            return f"<small>{NO_RUN_KEPT}</small>" * is_lost
        if last.run:  # The count shows that a check was made, when nothing else has changed.
            return box(False, f"<b>Not yet</b> (attempt {mark.attempts}). {self._hint(last.run)}")
        if last.impossible:
            feedback = "It can be done."
        lead = "Not yet." if option or last.impossible else f"Not {last.answer}."
        left = f"{in_points(mark.points_left)} left" if mark.points_left else "No points left"
        return box(False, f"{markdown.html(feedback, lead)}<small>{left}. Try again.</small>")

    def _hint(self, run: dict[str, Any]) -> str:
        changes = run.get("changes")
        latest = changes[-1] if isinstance(changes, list) and changes else {"step": 0}
        is_just_set = isinstance(latest, dict) and latest.get("step") == run.get("step")
        needs = self._question.needs if isinstance(self._question, Challenge) else ()
        is_asked = any(need.fact and need.fact.name in SETTINGS for need in needs)
        return STEP_FIRST if is_just_set and is_asked else "The empty boxes show what is missing."

    def _controls(self) -> str:
        check = "<button>Check</button>"
        if isinstance(self._question, Challenge):
            claim = f'<button name="impossible">{IMPOSSIBLE}</button>'
            return check + claim * self._standing.lesson.may_be_impossible
        return check if isinstance(self._question, Choice) else NUMBER_FIELD + check

    def _worth(self) -> str:
        question = self._question
        points, cost = in_points(question.points), written_points(question.points / question.tries)
        if isinstance(question, Challenge):
            risk = f" A wrong “cannot” costs {cost}." * self._standing.lesson.may_be_impossible
            return f"{points}. Check freely.{risk}"
        if question.tries == 1:
            return f"{points}, if your first answer is right."
        return f"{points}, less {cost} for each wrong answer."

    def _needs(self, challenge: Challenge) -> str:
        last, lines = self._mark.last, []
        found = last.found[: len(challenge.needs)] if last else ()
        for need, finding in zip_longest(challenge.needs, found, fillvalue=None):
            assert need
            finding, words = finding or Finding(), self._markdown.inline(need.says)
            so_far = f"; yours did in {finding.seeds}" * bool(found)
            count = f" (in {need.enough_seeds} of {need.seeds} seeds{so_far})" * bool(need.seeds)
            lines.append(f"{'☑' if finding.met else '☐'} {words}{count}")
        return f"<p>{'<br>'.join(lines)}</p>"


def options_of(
    question: Choice, markdown: Markdown, lead: str, name: str, settled: str | None = None
) -> str:
    """Once the right one is `settled`, no other can be chosen."""
    options = "".join(
        f'<label><input type="radio" name="{name}" value="{escape(option.text)}"'
        f"{' checked' * (option.text == settled)}><span>{markdown.inline(option.text)}</span>"
        "</label>"
        for option in question.options
    )
    legend = f"<legend>{markdown.html(question.text, lead)}</legend>"
    return f"<fieldset{' disabled' * (settled is not None)}>{legend}{options}</fieldset>"


def box(is_right: bool, html: str) -> str:
    return f'<div class="feedback {"right" if is_right else "wrong"}" role="status">{html}</div>'
