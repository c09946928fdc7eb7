import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError, Run, load_world
from qviz.lessons.lesson import Challenge, Choice, Number
from qviz.lessons.numbers import is_near, read_number
from qviz.lessons.reader import parse_lesson
from tests.lessons.student import lesson_with

# A lesson as a teacher may have stored it. It is never edited, and must always open.
STORED = (Path(__file__).parent / "format-1-lesson.md").read_text("utf-8")
FORMAT_2 = (Path(__file__).parent / "format-2-lesson.md").read_text("utf-8")
MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")


def test_stored_lessons_and_the_manuals_example_read():
    lesson = parse_lesson(STORED, "mine")
    assert (lesson.title, lesson.recipe.settings.epsilon) == ("Walk the edge", 0.3)
    assert (lesson.why, len(lesson.questions[0].needs), lesson.points) == ("The explanation.", 2, 1)
    for text in (FORMAT_2, re.search(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]):
        kinds = [type(question) for question in parse_lesson(text, "mine").questions]
        assert kinds == [Choice, Number, Number, Challenge]


def test_format_1s_sweeps_are_now_value_iteration_which_cannot_meet_the_challenge():
    lesson = parse_lesson(STORED.replace("controls =", 'extra = "sweeps"\ncontrols ='), "mine")
    assert lesson.algorithms == ("value-iteration", "q-learning")
    by_an_agent = lesson.questions[0].needs[-1]
    assert [by_an_agent.is_met(Run("cliff", name)) for name in lesson.algorithms] == [False, True]


@pytest.mark.parametrize(
    ("old", "new"),
    [("## Why", "##why"), ("## Why", "## Why?"), ("## Try it", "## Why?\n\nWhy\n---\n## Try it")],
)
def test_the_explanation_is_under_the_heading_that_was_meant(old, new):
    assert parse_lesson(STORED.replace(old, new), "").why == "The explanation."


@pytest.mark.parametrize("name", ["Cliff", "CLIFF", " cliff "])
def test_a_worlds_name_can_be_in_any_case(name):
    assert parse_lesson(STORED.replace("cliff", name), "").recipe.world == load_world("cliff")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("+++\nformat", "format", r"between two lines of \+\+\+"),
        ("format = 1", "format = 3", "needs a newer qviz"),
        ('title = "Walk the edge"', "title = Walk", "not valid TOML.*line 3"),
        ('title = "Walk the edge"', "", "has no title"),
        ("controls =", "control =", "Did you mean controls"),
        ('"cliff"', '"clif"', "Did you mean cliff"),
        ('"cliff"', '"gym:this:Env-v0"', "not a tile"),
        ("epsilon = 0.3", "epsilon = 3", "epsilon must be a number from 0 to 1"),
        ("right = true, ", "", "no option with right = true"),
        ('"cliff"', '"Clif"', "Did you mean cliff"),
        ('"shortfall"', '"shortfal"', "Did you mean shortfall"),
        (", at_most = 0 },\n]", " },\n]", "must have at_least, at_most"),
        ("controls =", 'show = ["charts"]\ncontrols =', "Did you mean chart"),
        ("[settings]", '[versus]\nalgorithm = "SARSA"\n[settings]', "Did you mean sarsa"),
        ("[settings]", "[versus]\nalpha = 3\n[settings]", "alpha must be a number"),
        ("## Why", "## Try it", "comes twice"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(STORED.replace(old, new), "mine")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[questions]]", "[[question]]", "Did you mean questions"),
        ("points = 2", "point = 2", "Question 2: Unknown key 'point'. Did you mean points"),
        ("answer = 0.73", 'answer = "0.73"', "Question 2: answer must be a finite number"),
        ("answer = 0.73", "", "Question 2: It must have just one of"),
        (", episode = 5", "", "must say when"),
        ("episode = 5", "step = 60000", "step must be a whole number from 1 to 50,000"),
        ('"up"', '"north"', "Unknown action 'north'"),
        ("cell = [4, 1]", "cell = [5, 1]", "row must be a whole number from 1 to 4"),
        ("cell = [4, 1]", "cell = 36", r"Write a cell as \[row, column\]"),
        ("cell = [4, 1]", "cell = [4, 2]", "never stands on row 4, column 2"),
        ("ends_at = [4, 12]", "ends_at = [1, 12]", "Need 1: There is no ending at row 1"),
        ("seeds = 10, ", "", "A share needs a number of seeds"),
        ("share = 0.8", "share = 80", "share must be a number from 0.001 to 1"),
        ('"A number?"', '"A choice?"', "Question 2: An earlier one has the same words"),
        ("controls =", 'algorithms = ["dqn"]\ncontrols =', "network's numbers differ"),
    ],
)
def test_a_mistake_in_a_question_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(FORMAT_2.replace(old, new), "mine")


@given(st.sampled_from([STORED, FORMAT_2]), st.data(), st.integers(0, 30), st.text(max_size=5))
def test_any_slip_of_the_hand_gives_a_lesson_or_a_clear_error(text, data, cut, typed):
    place = data.draw(st.integers(0, len(text)))
    try:
        outcome = parse_lesson(text[:place] + typed + text[place + cut :], "mine").key
    except InputError as error:
        outcome = str(error)
    assert outcome


@pytest.mark.parametrize(
    ("typed", "number"),
    {
        **dict.fromkeys(("0.73", "0,73", ".73", ",73", " +0.730 ", "0,730", "７３e-2"), 0.73),
        **dict.fromkeys(("-1.5", "−1,5", "– 1.5", "-3/2", "-3 / 2"), -1.5),
        **dict.fromkeys(("1200.5", "1,200.5", "1.200,5", "1\u202f200,5", "1'200.5"), 1200.5),
        **{"1.234": 1.234, "1,000,000": 1e6, "1 000": 1000, "½": 0.5, "5.": 5},
    }.items(),
)
def test_a_number_is_read_as_people_write_it(typed, number):
    assert read_number(typed) == number


@pytest.mark.parametrize(
    "typed", ["", "x", "73%", "nan", "inf", "1e999", "1/0", "1/", "1_0", "1,2,3", "0.5 0.6", "1½"]
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(InputError, match="Type a number"):
        read_number(typed)


def test_a_comma_that_could_mean_two_things_is_questioned():
    with pytest.raises(InputError, match=r"5,905 could be 5\.905 or 5905"):
        read_number("5,905")


def test_a_tolerance_includes_both_its_ends():
    lesson = lesson_with('[[questions]]\nquestion = "?"\nanswer = 0.73\nwithin = 0.01')
    typed = ("0.7199", "0.72", "0.74", "0.7401")
    near = [is_near(read_number(each), lesson.questions[0], lesson.recipe) for each in typed]
    assert near == [False, True, True, False]
