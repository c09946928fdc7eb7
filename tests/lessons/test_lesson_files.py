import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError
from qviz.lessons import library
from qviz.lessons.lesson import parse_lesson
from qviz.lessons.progress import Progress, read_progress

# A lesson as a teacher may have stored it. It is never edited, and must always open.
STORED = (Path(__file__).parent / "format-1-lesson.md").read_text("utf-8")
MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")


def test_a_format_1_lesson_and_the_manuals_example_read():
    for text in (STORED, re.search(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]):
        lesson = parse_lesson(text, "mine")
        assert (lesson.title, lesson.recipe.settings.epsilon) == ("Walk the edge", 0.3)
        assert (lesson.why, len(lesson.ending.needs)) == ("The explanation.", 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("+++\nformat", "format", r"between two lines of \+\+\+"),
        ("format = 1", "format = 2", "needs a newer qviz"),
        ('title = "Walk the edge"', "title = Walk", "not valid TOML.*line 3"),
        ('title = "Walk the edge"', "", "has no title"),
        ("controls =", "control =", "Did you mean controls"),
        ('"cliff"', '"clif"', "Did you mean cliff"),
        ('"cliff"', '"gym:this:Env-v0"', "not a tile"),
        ("epsilon = 0.3", "epsilon = 3", "epsilon must be a number from 0 to 1"),
        ("right = true, ", "", "no option with right = true"),
        (', feedback = "It still explores."', "", "An option has no feedback"),
        ('"shortfall"', '"shortfal"', "Did you mean shortfall"),
        (", at_most = 0 },\n]", " },\n]", "must have at_least, at_most"),
        ("controls =", 'show = ["charts"]\ncontrols =', "Did you mean chart"),
        ("[settings]", '[versus]\nalgorithm = "SARSA"\n[settings]', "Did you mean sarsa"),
        ("[settings]", "[versus]\nalpha = 3\n[settings]", "alpha must be a number"),
        ("## Why", "", "two headings"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(STORED.replace(old, new), "mine")


@given(st.integers(0, len(STORED)), st.integers(0, 30), st.text(max_size=5))
def test_any_slip_of_the_hand_gives_a_lesson_or_a_clear_error(place, cut, typed):
    try:
        outcome = parse_lesson(STORED[:place] + typed + STORED[place + cut :], "mine").key
    except InputError as error:
        outcome = str(error)
    assert outcome


def test_a_teachers_lessons_follow_in_order_and_a_faulty_one_costs_only_itself(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(library, "teachers_folders", [tmp_path])
    (tmp_path / "10 later.md").write_text(STORED, "utf-16", newline="\r\n")
    (tmp_path / "2 sooner.MD").write_text(STORED, "utf-8-sig")
    (tmp_path / "3 faulty.md").write_text("Just words.")
    lessons, problems = library.read_library()
    assert list(lessons)[13:] == ["teacher/2 sooner", "teacher/10 later"]
    assert [problem.partition(" must")[0] for problem in problems] == ["3 faulty.md: A lesson"]


def test_progress_is_stored_whole_and_reported():
    lessons = library.read_library().lessons
    answers = {"update": {"prediction": "1", "answers": ["0.6", "0.55"], "passed": True}}
    progress = Progress("update", answers | {"teacher/elsewhere": {"passed": True}})
    assert read_progress(progress.to_text()) == progress
    report = " ".join(progress.report(lessons.values()).split())
    assert "2. The Bellman update: done" in report
    assert "0.6 (wrong) 0.55 (right)" in report


@pytest.mark.parametrize(
    "text", ["", "[]", '{"answers": 3}', '{"current": 1, "answers": {"a": 1}}']
)
def test_unreadable_progress_is_no_progress(text):
    assert read_progress(text) == Progress()
