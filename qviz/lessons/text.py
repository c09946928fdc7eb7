"""A lesson's words as HTML, revealed a part at a time: predict, try it, why, and the questions."""

from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import quote

from qviz.agent.stubs import STARTER, starter_update
from qviz.lessons.markdown import Markdown
from qviz.lessons.marks import written_points
from qviz.lessons.question_text import QuestionText, box, options_of
from qviz.lessons.standing import Standing

Blocks = dict[str, str]  # Each part's HTML, in order, under a name that stays the same.

LINK, NAME, HAND_IN = "link", "name", "hand in"  # The parts that can have a notice.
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
# lessons.js fills in the name, so that typing it redraws nothing.
NAME_FIELD = '<label>Your name<input name="name" maxlength="100" autocomplete="name"></label>'
OWN_RUN = "<small>Your name sets the seed, so this run and its answers are your own.</small>"
BOARD_CHANGED = "This is about the run as the lesson began it, and your board has been changed."
RESTORE = '<div class="row"><button type="button" name="restore">Restore the board</button></div>'
ENTER = '<small class="for-keys">Press Enter to choose.</small>'
HAND_IN_BUTTON = '<button type="button" name="hand_in">Hand in</button>'


class LessonText:
    def __init__(self, standing: Standing, notices: Mapping[str | int, str]) -> None:
        self._standing, self._lesson, self._notices = standing, standing.lesson, notices
        self._markdown = Markdown(standing.lesson.folder)

    @property
    def starter(self) -> str | None:
        """What the editor begins with, if there is one."""
        return starter_update() if self._standing.is_coded else None

    def before_controls(self) -> Blocks:
        lesson, markdown = self._lesson, self._markdown
        blocks = {LINK: self._notice(LINK, "This link could not be used:")}
        blocks["intro"] = markdown.html(lesson.intro)
        if lesson.is_personal:
            blocks[NAME] = f'<div class="row">{NAME_FIELD}</div>{OWN_RUN}'
        if lesson.predict and (predicted := self._standing.predicted):
            blocks["predict"] = (
                f"<p>{markdown.inline(lesson.predict.text)} <b>You predict:</b> "
                f"“{markdown.inline(predicted.text)}”</p>"
            )
        elif lesson.predict:
            blocks["predict"] = (
                options_of(lesson.predict, markdown, "Predict.", "prediction") + ENTER
            )
            return _not_empty(blocks)
        blocks["try"] = lesson.try_it.strip() and markdown.html(lesson.try_it, "Try it.")
        if lesson.extra in ("starter file", "code") and not self._standing.is_coded:
            file = f"data:text/x-python;charset=utf-8,{quote(STARTER.read_bytes())}"
            blocks["try"] += (
                f'<a class="button" download="my_agent.py" href="{file}">Download my_agent.py</a>'
            ) + markdown.html(IN_A_TERMINAL) * (lesson.extra == "code")
        return _not_empty(blocks)

    def after_controls(self, following: Sequence[str]) -> Blocks:
        """`following` holds the next lesson's key, if there is one."""
        standing = self._standing
        if not standing.sees_questions:
            return self._why() if standing.has_predicted else {}
        why, questions = self._why(), self._code() | self._questions()
        blocks = why | questions if self._lesson.predict else questions | why
        if standing.is_done:
            blocks["next"] = "".join(
                f'<button type="button" class="primary" name="lesson" value="{escape(key)}">'
                "Next lesson</button>"
                for key in following
            )
        score = written_points(sum(mark.score for mark in standing.marks))
        if len(standing.marks) > 1:
            blocks["score"] = (
                f"<b>Points so far: {score} of {written_points(self._lesson.points)}</b>"
            )
        blocks[HAND_IN] = (
            f'<div class="row">{NAME_FIELD * (not self._lesson.is_personal)}{HAND_IN_BUTTON}</div>'
        )
        blocks["handed in"] = self._notice(NAME) or self._notice(HAND_IN)
        return _not_empty(blocks)

    def _why(self) -> Blocks:
        lesson, markdown = self._lesson, self._markdown
        why = lesson.why.strip() and markdown.html(lesson.why, "Why.")
        if not self._standing.work.explained:
            return {"explain": EXPLAIN} if why or lesson.predict else {}
        if predicted := self._standing.predicted:
            lead = "You predicted it." if predicted.right else "Not what you predicted."
            why = box(predicted.right, markdown.html(predicted.feedback, lead)) + why
        return {"why": why}

    def _code(self) -> Blocks:
        if not self._standing.is_coded:
            return {}
        if self._standing.work.code:
            return {"code": box(True, self._markdown.html(CODE_PASSED, "Done."))}
        return {"code": self._markdown.html(CODE_TASK, "Challenge.")}

    def _questions(self) -> Blocks:
        """A question and its result are separate blocks, so that a result redraws no field."""
        blocks = {}
        for number in range(1, len(self._lesson.questions) + 1):
            text = QuestionText(self._standing, number, self._markdown)
            blocks[f"question {number}"] = text.form()
            notice = self._notice(number) + RESTORE * (self._notices.get(number) == BOARD_CHANGED)
            blocks[f"result {number}"] = notice or text.result()
        return blocks

    def _notice(self, part: str | int, lead: str = "") -> str:
        if not (words := escape(self._notices.get(part, ""))):
            return ""
        return f'<p class="feedback plain" role="alert">{lead and f"<b>{lead}</b> "}{words}</p>'


def _not_empty(blocks: Blocks) -> Blocks:
    return {name: html for name, html in blocks.items() if html}
