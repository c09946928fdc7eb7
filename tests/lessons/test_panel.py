"""The Lessons page, below the browser."""

import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz.lessons.lesson import Question, parse_lesson
from qviz.lessons.library import Library, read_library
from qviz.lessons.markdown import to_html, to_inline_html
from qviz.lessons.panel import PanelRequest, answer_panel

LIBRARY = read_library()
STORED = (Path(__file__).parent / "format-1-lesson.md").read_text("utf-8")


class Student:
    def __init__(self, lesson, library=LIBRARY, has_editor=False, progress=""):
        self.library, self.has_editor = library, has_editor
        self.panel = {"progress": progress, "lesson": lesson}
        self.do(opened=True)

    def do(self, **done):
        request = PanelRequest(self.panel["progress"], **{"lesson": self.panel["lesson"], **done})
        self.panel = answer_panel(self.library, request, self.has_editor)
        return self

    @property
    def sees(self):
        return "".join([*self.panel["before"].values(), *self.panel["after"].values()])

    @property
    def passed(self):
        return [each["key"] for each in self.panel["menu"] if each["passed"]]


@pytest.mark.parametrize("lesson", LIBRARY.lessons.values(), ids=LIBRARY.lessons)
def test_a_lesson_reveals_each_part_in_turn_and_is_passed_only_by_its_ending(lesson):
    student, ending, why = Student(lesson.key), lesson.ending, to_html(lesson.why, "Why.")
    if isinstance(ending, Question):
        right, wrong = (
            {"answer": next(o.text for o in ending.options if o.right == it)}
            for it in (True, False)
        )
    else:
        right, wrong = {"met": [True] * len(ending.needs)}, {"met": [False] * len(ending.needs)}

    student.do(explain=True, **right)
    assert (student.passed, student.panel["after"], student.panel["tabs"]) == ([], {}, [])
    assert set(student.panel["preset"]["buttons"]) == {"share", "present"}
    student.do(prediction=lesson.predict.options[1].text).do(**right)
    assert (student.passed, student.panel["preset"]["settings"]) == ([], lesson.controls)
    assert why not in student.sees
    assert bool(student.panel["tabs"]) == (lesson.key == "cost")
    assert why in student.do(explain=True, prediction=lesson.predict.options[0].text).sees
    assert f"“{to_inline_html(lesson.predict.options[1].text)}”" in student.sees
    assert student.do(**wrong).passed == []
    assert student.do(**right).do(**wrong).passed == [lesson.key]
    assert ("Next lesson" in student.sees) == (lesson.key != "change")
    assert student.do(forget=True).passed == []


def test_with_an_editor_the_last_lesson_is_passed_by_code_and_not_by_its_quiz():
    build = LIBRARY.lessons["build"]
    served, published = (Student("build", has_editor=it) for it in (False, True))
    for student in (served, published):
        student.do(prediction="Nothing special")
    assert served.do(passing_code="pass").passed == []
    assert (served.panel["starter"], "qviz check" in served.sees) == (None, True)

    published.do(explain=True).do(answer=build.ending.options[0].text)
    assert published.passed == []
    assert not re.search("terminal|Which line", published.sees)
    assert published.do(passing_code="def update_q(): ...").passed == ["build"]
    assert "def update_q(): ..." in published.panel["report"]


def test_stored_progress_opens_whole_and_one_damaged_lesson_costs_only_itself():
    answers = {
        "update": {"prediction": "0.5", "explained": True, "answers": ["0.55"], "passed": True},
        "teacher/elsewhere": {"prediction": "Yes"},
    }
    stored = {"format": 1, "current": "update", "answers": answers | {"gamma": 1}}
    student = Student("", progress=json.dumps(stored))
    assert (student.panel["lesson"], student.passed) == ("update", ["update"])
    assert 'value="0.55" checked' in student.sees
    assert json.loads(student.panel["progress"]) == stored | {"answers": answers}


def test_an_answer_in_a_lesson_that_has_gone_is_not_given_to_another():
    student = Student("update").do(lesson="teacher/gone", prediction="0.5")
    assert "Unknown lesson" in student.sees
    assert "Unknown lesson" in student.do(linked="teacher/gone", met=[False]).sees
    assert json.loads(student.panel["progress"])["answers"] == {}


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes


HOSTILE = (
    *("<script>", '"><iframe>', "[a](javascript:b)", "</math>", "&lt;script&gt;", "\n", "`"),
    *("$", "$$", r"\text{", "}", r"\href{javascript:b}{a}", r"\style{x}{a}", '" onclick="b'),
)


@given(st.lists(st.sampled_from(HOSTILE), max_size=7).map("".join))
def test_an_authors_words_never_become_markup(text):
    lesson = parse_lesson(STORED, "mine")
    option = replace(lesson.predict.options[0], text=f"a {text}", feedback=text)
    question = Question(text, (option,))
    lesson = replace(lesson, intro=text, try_it=text, why=text, predict=question, ending=question)
    student = Student("mine", Library({"mine": lesson}, [text]))
    seen = Markup(student.sees + student.do(prediction=option.text, explain=True).sees)
    assert not seen.tags & {"script", "iframe"}
    assert not {name for name, _ in seen.attributes} & {"onclick", "href", "style"}


def test_formulas_lists_and_prices_are_shown_as_their_author_meant():
    assert "<msup><mi>γ</mi><mn>2</mn></msup>" in to_html(r"Wait $\gamma^2$.")
    assert to_html("It costs $5 or $10.") == "<p>It costs $5 or $10.</p>\n"
    assert 'href="./lessons?lesson=gamma"' in to_html("[γ](/lessons?lesson=gamma)")
    assert to_html("- one", "Try it.").startswith("<p><b>Try it.</b> </p><ul>")
