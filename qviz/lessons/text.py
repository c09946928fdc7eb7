"""A lesson's words as HTML, revealed a part at a time: predict, try it, why, and check yourself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from typing import Any
from urllib.parse import quote

from qviz.agent.stubs import STARTER, starter_update
from qviz.lessons.challenge import Challenge
from qviz.lessons.lesson import Lesson, Option, Question
from qviz.lessons.markdown import to_html, to_inline_html

Blocks = dict[str, str]  # Each part's HTML, in order, under a name that stays the same.

IN_A_TERMINAL = """
Then, in a terminal:

```
qviz check my_agent.py
qviz --agent my_agent.py
```

The second starts a qviz that runs your code: open this lesson there, and the Algorithm menu below
offers **Your code**. With no such menu, this board is running qviz's own Q-learning, and says
nothing about yours.
"""
EXPLAIN = '<button type="button" name="explain">I have tried it. Explain.</button>'
CODE_TASK = "Press **Run** with code that is right in every case."
CODE_PASSED = "You have written a rule that passes. It is kept with your answers."


@dataclass(frozen=True)
class LessonText:
    lesson: Lesson
    given: Mapping[str, Any]  # The student's progress in it.
    is_coded: bool  # Whether they write its code in the page.

    @property
    def starter(self) -> str | None:
        """What the editor begins with, if there is one."""
        return starter_update() if self.is_coded else None

    @property
    def _predicted(self) -> Option | None:
        return self.lesson.predict.option(self.given.get("prediction"))

    def before_controls(self, problems: Sequence[tuple[str, str]]) -> Blocks:
        lesson = self.lesson
        blocks = {f"problem {n}": _problem(*problem) for n, problem in enumerate(problems)}
        blocks["intro"] = to_html(lesson.intro)
        if not (predicted := self._predicted):
            return blocks | {"predict": _choices("Predict.", lesson.predict, "prediction", None)}
        blocks["predict"] = (
            f"<p>{to_inline_html(lesson.predict.text)} <b>You predict:</b> "
            f"“{to_inline_html(predicted.text)}”</p>"
        )
        blocks["try"] = to_html(lesson.try_it, "Try it.")
        if lesson.extra in ("starter file", "code") and not self.is_coded:
            file = f"data:text/x-python;charset=utf-8,{quote(STARTER.read_bytes())}"
            link = (
                f'<a class="button" download="my_agent.py" href="{file}">Download my_agent.py</a>'
            )
            blocks["try"] += link + (to_html(IN_A_TERMINAL) if lesson.extra == "code" else "")
        return blocks

    def after_controls(self, met: Sequence[bool], following: Sequence[str]) -> Blocks:
        """`following` holds the next lesson's key, if there is one."""
        if not (predicted := self._predicted):
            return {}
        if not self.given.get("explained"):
            return {"explain": EXPLAIN}
        why = _feedback(predicted, "You predicted it.", "Not what you predicted.")
        ending, result = self._ending(met)
        if self.given.get("passed"):
            result += "".join(
                f'<button type="button" class="primary" name="lesson" value="{escape(key)}">'
                "Next lesson</button>"
                for key in following
            )
        blocks = {"why": why + to_html(self.lesson.why, "Why."), "ending": ending, "result": result}
        return {name: html for name, html in blocks.items() if html}

    def _ending(self, met: Sequence[bool]) -> tuple[str, str]:
        """What the lesson asks at its end, and how the student has done."""
        ending, passed = self.lesson.ending, self.given.get("passed")
        if self.is_coded:
            done = _box("right", to_html(CODE_PASSED, "Done.")) if passed else ""
            return "" if passed else to_html(CODE_TASK, "Challenge."), done
        if isinstance(ending, Question):
            answer = ending.option((self.given.get("answers") or [None])[-1])
            result = _feedback(answer, "Right.", "Not yet.") if answer else ""
            return _choices("Check yourself.", ending, "answer", answer), result
        task = to_html(ending.task, "Challenge.")
        if passed:
            return task, _box("right", to_html(ending.feedback, "Done."))
        return task + _needs(ending, met), ""


def _choices(lead: str, question: Question, name: str, chosen: Option | None) -> str:
    options = "".join(
        f'<label><input type="radio" name="{name}" value="{escape(option.text)}"'
        f"{' checked' * (option == chosen)}><span>{to_inline_html(option.text)}</span></label>"
        for option in question.options
    )
    return f"<fieldset><legend>{to_html(question.text, lead)}</legend>{options}</fieldset>"


def _needs(challenge: Challenge, met: Sequence[bool]) -> str:
    lines = (
        f"{'☑' if is_met else '☐'} {to_inline_html(need.says)}"
        for need, is_met in zip_longest(challenge.needs, met[: len(challenge.needs)])
    )
    return f"<p>{'<br>'.join(lines)}</p>"


def _feedback(option: Option, if_right: str, if_wrong: str) -> str:
    kind, lead = ("right", if_right) if option.right else ("wrong", if_wrong)
    return _box(kind, to_html(option.feedback, lead))


def _box(kind: str, html: str) -> str:
    return f'<div class="feedback {kind}" role="status">{html}</div>'


def _problem(heading: str, text: str) -> str:
    return f'<p class="feedback wrong" role="alert"><b>{heading}</b> {escape(text)}</p>'
