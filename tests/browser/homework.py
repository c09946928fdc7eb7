"""Some of the example course, as a student does it on any host."""

import pytest
from playwright.sync_api import expect

from qviz import Run
from qviz.lessons.grading import grade
from tests.browser.pages import LabPage
from tests.lessons.student import LESSONS


def do_the_homework(page, folder):
    """From a page that is open at the lesson of updates by hand."""
    lesson = LabPage(page)

    def check(number, says, typed=None, button="Check"):
        form = page.locator(f'[data-question="{number}"]')
        if typed:
            form.get_by_label("Your answer").fill(typed)
        form.get_by_role("button", name=button).click()
        expect(page.locator(f'[data-block="result {number}"]')).to_contain_text(says)

    page.get_by_label("Your name").fill("Student É")
    check(1, "0.67 points left", "0,45")
    check(1, "Right", "0,54")
    lesson.press("Episode", 3)
    steps = Run.from_recipe(LESSONS["teacher/by-hand"].for_student("Student É").recipe).train(3)
    expect(lesson.counter).to_have_text(str(steps.steps))
    check(5, "1 of 1 point", str(lesson.step))

    page.get_by_role("combobox", name="Lesson").select_option("teacher/bridge")
    expect(lesson.counter).to_have_text("1700")
    check(1, "Not yet")
    lesson.slider("Slip").press("Home")
    check(1, "2 of 2 points")
    check(2, "2 of 2 points", button="It cannot be done")

    page.reload()
    expect(page.get_by_label("Your name")).to_have_value("Student É")
    (file := folder / "handed in").write_bytes(lesson.download("Hand in").read_bytes())
    rows = [(row.name, sum(m.score for m in row.marks)) for row in grade([file], folder, LESSONS)]
    assert sorted(rows) == [("Student É", pytest.approx(5 / 3)), ("Student É", 4)]
