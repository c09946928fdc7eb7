"""The Lessons page, below the browser."""

import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz.lessons import progress
from qviz.lessons.lesson import Choice, Option
from qviz.lessons.library import read_library
from qviz.lessons.markdown import Markdown
from qviz.lessons.progress import Progress, read_progress
from tests.lessons.student import LESSONS, Student, lesson_with

BUILT_IN, MARKDOWN = read_library().lessons, Markdown()
A_NUMBER = '[[questions]]\nquestion = "What is a half?"\nanswer = 0.5\npoints = 3\n'


def doing(lesson, **student):
    return Student(lesson.key, {lesson.key: lesson}, **student)


@pytest.mark.parametrize("lesson", BUILT_IN.values(), ids=BUILT_IN)
def test_a_lesson_reveals_each_part_in_turn_and_is_passed_only_by_its_question(lesson):
    student, (question,) = Student(lesson.key, BUILT_IN), lesson.questions
    if isinstance(question, Choice):
        right, wrong = (
            {"question": 1, "answer": next(o.text for o in question.options if o.right == it)}
            for it in (True, False)
        )
    else:
        run = {"algorithm": lesson.algorithms[0], "settings": {}, "changes": [], "step": 1}
        right, wrong = (
            {"question": 1, "run": run, "found": [{"met": it}] * len(question.needs)}
            for it in (True, False)
        )
    why = MARKDOWN.html(lesson.why, "Why.")

    student.do(explain=True, **right)
    assert (student.passed, student.panel["after"], student.panel["tabs"]) == ([], {}, [])
    assert set(student.panel["preset"]["buttons"]) == {"share"}
    student.do(prediction=lesson.predict.options[1].text).do(**right)
    assert (student.passed, student.panel["preset"]["settings"]) == ([], lesson.controls)
    assert why not in student.sees
    assert bool(student.panel["tabs"]) == (lesson.key == "cost")
    assert why in student.do(explain=True, prediction=lesson.predict.options[0].text).sees
    assert f"“{MARKDOWN.inline(lesson.predict.options[1].text)}”" in student.sees
    assert student.do(**wrong).passed == []
    assert student.do(**right).do(**wrong).passed == [lesson.key]
    assert f"{int(not isinstance(question, Choice))} of 1 point" in student.result(1)
    assert ("Next lesson" in student.sees) == (lesson.key != "change")
    assert student.do(forget=True).passed == []


def test_with_an_editor_build_it_is_passed_by_code_and_not_by_its_quiz():
    served, published = (Student("build", has_editor=it) for it in (False, True))
    for student in (served, published):
        student.do(prediction="Nothing special")
    assert served.do(passing_code="pass").passed == []
    assert (served.panel["starter"], "qviz check" in served.sees) == (None, True)

    published.do(explain=True).answer(1, LESSONS["build"].questions[0].options[0].text)
    assert (published.is_right(1), published.passed) == (True, [])
    assert "terminal" not in published.sees
    assert published.do(passing_code="def update_q(): ...").passed == ["build"]
    assert "def update_q(): ..." in published.do(name="A", hand_in=True).panel["download"]["text"]


def test_each_different_wrong_answer_costs_its_share_and_what_is_no_answer_costs_nothing():
    student = doing(lesson_with(A_NUMBER))
    assert "What is a half?" in student.sees
    assert "Type a number" in student.answer(1, "half").result(1)
    assert "2 points left" in student.answer(1, 1).answer(1, 1).answer(1, "1,0").result(1)
    assert "1 point left" in student.answer(1, 2).answer(1, 1).result(1)
    assert "1 of 3 points" in student.answer(1, ",5").answer(1, 9).result(1)
    (answered,) = json.loads(student.panel["progress"])["answers"]["teacher/mine"]["questions"]
    assert [each["answer"] for each in answered["attempts"]] == ["1", "1,0", "2", "1", ",5"]


def test_answers_follow_a_question_that_is_moved_or_reworded_but_not_one_that_is_replaced():
    stored = doing(lesson_with(A_NUMBER)).answer(1, 0.5).panel["progress"]
    other = '[[questions]]\nquestion = "How many moves?"\nanswer = 0.5\n'
    for text, passed in (
        (other + A_NUMBER, [False, True]),
        (A_NUMBER.replace("a half", "one half") + other, [True, False]),
        (A_NUMBER.replace("half?", "half? Give it to 2 places.") + other, [True, False]),
        (A_NUMBER.replace("half?", "half of 1?") + other, [False, False]),
        (other + other.replace("moves", "cells"), [False, False]),
    ):
        student = doing(lesson_with(text), progress=stored)
        assert [student.is_right(1), student.is_right(2)] == passed
        assert "What is a half?" in student.panel["progress"]


def test_mending_a_typo_in_an_option_changes_no_mark():
    text = '[[questions]]\nquestion = "?"\ntries = 2\n'
    text += 'options = [{ text = "It explors" }, { text = "Its rewrds", right = true }]'
    stored = doing(lesson_with(text)).answer(1, "It explors").answer(1, "Its rewrds").panel
    mended = lesson_with(text.replace("explors", "explores").replace("rewrds", "rewards"))
    assert "0.5 of 1 point" in doing(mended, progress=stored["progress"]).result(1)


def test_an_answer_that_a_change_of_the_lesson_makes_wrong_costs_nothing():
    stored = doing(lesson_with(A_NUMBER)).answer(1, 0.5).panel["progress"]
    student = doing(lesson_with(A_NUMBER.replace("0.5", "0.25")), progress=stored)
    assert "before the question was changed" in student.result(1)
    assert "3 of 3 points" in student.answer(1, 0.25).result(1)


def test_no_number_is_taken_from_a_board_whose_controls_have_moved():
    question = '[[questions]]\nquestion = "?"\nanswer = { fact = "steps", episode = 3 }'
    student = doing(lesson_with(f'controls = ["epsilon"]\n{question}'), name="A")
    student.board.slide("epsilon", 0.9)
    assert "Restore the board" in student.answer(1, student.jump(3).board.step).result(1)
    assert "attempts" not in student.panel["progress"]


def test_a_slider_that_has_only_just_moved_is_explained():
    student = Student("gamma").do(prediction=LESSONS["gamma"].predict.options[0].text)
    student.do(explain=True).jump(5).board.slide("gamma", 0.8)
    assert "once a step has been taken" in student.check(1).result(1)
    assert "empty boxes" in student.jump(6).check(1).result(1)


def test_a_name_sets_the_seed_and_only_the_answers_given_under_it_count():
    student = Student("teacher/by-hand")
    assert "step" not in student.panel["preset"]["buttons"]
    assert "name first" in student.answer(5, 1).do(hand_in=True).sees
    assert student.panel["download"] is None
    steps = student.do(name="Student É").jump(3).board.step
    assert student.answer(1, 0.54).answer(5, steps).is_right(5)
    assert student.do(name=" student  E\u0301").is_right(5)
    assert student.do(name="Student F").is_right(1)
    assert "given under another name" in student.result(5)
    assert not student.answer(5, steps).is_right(5)
    assert "1 of 1 point" in student.do(name="Student É").result(5)


def test_a_challenge_met_with_one_names_seed_is_not_met_under_another():
    lesson = lesson_with(
        '[[questions]]\nquestion = "a"\nneeds = [{ says = "", fact = "steps", at_least = 1 }]\n'
        '[[questions]]\nquestion = "b"\nanswer = { fact = "falls", step = 9 }\nwithin = 0'
    )
    student = doing(lesson, name="A").jump(1).check(1)
    assert [student.do(name=name).is_right(1) for name in "BA"] == [False, True]


def test_progress_of_format_1_is_kept_and_one_damaged_lesson_costs_only_itself():
    answers = {
        "update": {
            "prediction": "1",
            "explained": True,
            "answers": ["0.6", "0.55"],
            "passed": True,
        },
        "table": {"prediction": "One", "explained": True, "passed": True},
        "build": {"prediction": "Nothing special", "explained": True, "passed": True, "code": "x"},
        "teacher/elsewhere": {"prediction": "Yes"},
        "alpha": {"from a newer qviz": 1},
    }
    stored = {"format": 1, "current": "update", "answers": answers | {"gamma": 1}}
    student = Student("", progress=json.dumps(stored))
    assert (student.panel["lesson"], student.passed) == ("update", ["table", "update", "build"])
    assert 'value="0.55" checked' in student.sees
    assert "meet it again" in student.do(lesson="table").sees
    tried = [{"answer": text} for text in answers["update"].pop("answers")]
    answers["update"]["questions"] = [{"attempts": tried}]
    assert json.loads(student.panel["progress"])["answers"] == answers


@pytest.mark.parametrize(
    "text", ["", "[]", '{"answers": 3}', '{"current": 1, "answers": {"a": 1}}']
)
def test_unreadable_progress_is_no_progress(text):
    assert read_progress(text) == Progress()


def test_progress_stays_small_by_dropping_only_runs_that_fell_short(monkeypatch):
    monkeypatch.setattr(progress, "LARGEST_PROGRESS", 900)
    student = Student("teacher/bridge").do(question=1, impossible=True).drag(slip=0).check(1)
    for gamma in range(20):
        student.drag(gamma=gamma / 20, slip=0.2).check(2)
    assert len(student.panel["progress"]) <= 900
    assert "0 of 2 points" in student.result(1)


def test_an_answer_in_a_lesson_that_has_gone_is_not_given_to_another():
    student = Student("update").do(lesson="teacher/gone", prediction="0.5")
    assert "Unknown lesson" in student.sees
    assert "Unknown lesson" in student.do(linked="teacher/gone").sees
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
    *("![", "](a.png)"),
)


@given(st.lists(st.sampled_from(HOSTILE), max_size=7).map("".join))
def test_nobodys_words_become_markup(text):
    lesson, option = lesson_with(A_NUMBER), Option(f"a {text}", text, True)
    choice = Choice(text=text, options=(option,), feedback=text)
    words = dict.fromkeys(("title", "intro", "try_it", "why"), text)
    lesson = replace(lesson, predict=choice, questions=(*lesson.questions, choice), **words)
    student, seen = doing(lesson, name=text[:100]), ""
    for done in (
        {"prediction": option.text}, {"explain": True, "linked": text}, {"hand_in": True},
        {"question": 1, "answer": text}, {"question": 2, "answer": option.text},
    ):  # fmt: skip
        seen += student.sees + student.do(**done).sees
    assert not Markup(seen).tags & {"script", "iframe"}
    assert not {name for name, _ in Markup(seen).attributes} & {"onclick", "href", "style"}


def test_formulas_and_prices_are_shown_as_their_author_meant():
    assert "<msup><mi>γ</mi><mn>2</mn></msup>" in MARKDOWN.html(r"Wait $\gamma^2$.")
    assert MARKDOWN.html("It costs $5 or $10.") == "<p>It costs $5 or $10.</p>\n"
    assert 'href="./lessons?lesson=gamma"' in MARKDOWN.html("[γ](/lessons?lesson=gamma)")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("- one\n- two", "<ul>\n<li>one</li>"),
        (" 1. one\n 2. two", "<ol>\n<li>one</li>"),
        ("### First", "<h3>First</h3>"),
        ("    a = 1\n    b = 2", "<pre><code>a = 1\nb = 2"),
        ("```\n## Why\n```", "<pre><code>## Why"),
    ],
)
def test_try_it_can_begin_with_any_markdown_and_can_come_after_why(text, html):
    student = doing(lesson_with(A_NUMBER, f"## Why\n\nBecause.\n\n## Try it\n\n{text}\n"))
    assert student.panel["before"]["try"].startswith(f"<p><b>Try it.</b> </p>{html}")
    assert "Because." not in student.sees
    assert re.search("Why.</b> Because.", student.do(explain=True).sees)
