from playwright.sync_api import expect

from benchmarks.harness import QVIZ, serving, unused_port
from qviz import Run
from tests.browser.homework import do_the_homework
from tests.browser.pages import LabPage
from tests.lessons.student import COURSE

# A tab hears of another's changes by this event, which a sleeping one may not get.
MISS_CHANGES = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


def test_a_student_works_through_two_lessons_and_keeps_their_progress(open_page):
    other = LabPage(open_page("lessons"))
    lesson = LabPage(page := open_page("lessons"))
    expect(lesson.button("Steer up")).to_be_hidden()
    page.get_by_text("All three on the way").click()
    page.get_by_text("I have tried it").click()
    expect(page.get_by_text("Not what you predicted")).to_be_visible()
    expect(lesson.button("Play")).to_be_hidden()
    for key in ["ArrowUp", "ArrowRight", "ArrowRight"] * 3:
        page.keyboard.press(key)
    lesson.press("Check")
    expect(page.get_by_text("Three trips")).to_be_in_viewport()
    lesson.press("Next lesson")

    page.get_by_role("radio", name="0", exact=True).focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("You predict: “0.5”")).to_be_visible()
    expect(lesson.slider("α")).to_have_value("0.5")
    lesson.slider("α").press("ArrowRight")
    expect(page.get_by_test_id("stSlider")).to_contain_text("0.51")
    lesson.press("Steer right", 2)
    expect(page.get_by_test_id("equation")).to_contain_text("0.510")
    page.get_by_text("I have tried it").click()
    page.get_by_role("radio", name="0.6", exact=True).click()
    lesson.press("Check")
    expect(page.get_by_text("That leaves out γ")).to_be_in_viewport()
    page.get_by_role("radio", name="0.55", exact=True).click()
    lesson.press("Check")
    expect(page.get_by_text("2 of 13")).to_be_visible()
    page.wait_for_function("localStorage['qviz progress'].includes('0.55')")

    other.page.get_by_role("combobox", name="Lesson").select_option("bootstrapping")
    page.wait_for_function("JSON.parse(localStorage['qviz progress']).current === 'bootstrapping'")
    page.reload()  # A tab that was opened earlier has not written over the answers.
    expect(page.get_by_text("0 of 1 point")).to_be_visible()
    page.get_by_role("link", name="Lab", exact=True).click()
    expect(page.get_by_test_id("sentence")).to_contain_text("Begin with Lessons")
    lesson.press("Step")
    lesson.expect_to_show(Run().seek(1))


def test_two_tabs_share_their_progress_and_forget_it_only_when_that_is_confirmed(
    open_page, address
):
    def answer(page, text):
        page.get_by_role("radio", name=text, exact=True).click()

    asleep = open_page("_stcore/health")
    asleep.evaluate("localStorage['qviz progress'] = JSON.stringify({answers: {damaged: 1}})")
    asleep.add_init_script(MISS_CHANGES)
    asleep.goto(f"{address}/lessons?lesson=update")
    late, first = LabPage(asleep), LabPage(page := open_page("lessons?lesson=update"))
    answer(page, "0.5")
    page.get_by_text("I have tried it").click()
    answer(page, "0.55")
    first.press("Check")
    page.wait_for_function("localStorage['qviz progress'].includes('0.55')")

    answer(asleep, "1")
    asleep.get_by_text("1 of 13").click()
    expect(asleep.get_by_text("You predict: “0.5”")).to_be_visible()
    late.press("Forget my answers")
    late.press("Keep them")
    late.press("Forget my answers")
    expect(first.button("1 of 13")).to_be_visible()
    late.press("Yes, forget them")
    expect(first.button("0 of 13")).to_be_visible()
    expect(page.get_by_text("You predict:")).to_be_hidden()
    assert page.evaluate("JSON.parse(localStorage['qviz progress']).answers") == {}


def test_homework_is_done_on_a_phone_handed_in_and_marked(visit, tmp_path):
    port = unused_port()
    with serving([*QVIZ, "--no-browser", f"--port={port}", f"--lessons={COURSE}"], port) as site:
        page = visit(f"{site}/lessons?lesson=teacher/by-hand", size=(390, 800))
        do_the_homework(page, tmp_path)
        page.close()


def test_predicting_an_update_and_asking_for_a_diagnosis(open_lab):
    lab, run = open_lab("gamma=0&step=150"), Run(gamma=0).seek(151)
    lab.press_in_more("Why isn't it learning?")
    expect(lab.page.get_by_test_id("diagnosis")).to_contain_text("At γ 0.9 it finds a way")
    lab.press_in_more("Predict")
    quiz = lab.page.get_by_test_id("quiz")
    expect(lab.page.get_by_test_id("equation")).to_contain_text("?")
    expect(lab.counter).to_have_text("151")
    for typed, words in (("7", "Work it in order"), (f"{run.last.new:.3f}", "Right")):
        quiz.get_by_role("textbox").fill(typed)
        lab.press("Check")
        expect(quiz).to_contain_text(words)
    lab.expect_to_show(run)
    lab.press("Next move")
    expect(lab.page.get_by_test_id("equation")).to_contain_text("?")


def test_a_lesson_can_be_shared_and_its_advice_comes_into_view_on_a_phone(open_page, address):
    lesson = LabPage(page := open_page("lessons?lesson=explore", size=(390, 800)))
    expect(page.get_by_role("combobox", name="Lesson")).to_have_value("explore")
    page.get_by_role("radio").last.click()
    lesson.press("Why isn't it learning?")
    expect(page.get_by_test_id("diagnosis").locator("p").first).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    lesson.press("Share")
    expect(page.get_by_label("The link")).to_have_value(f"{address}/lessons?lesson=explore")


def test_a_lessons_advice_uses_the_lessons_own_controls_and_can_be_followed(open_page):
    lesson = LabPage(page := open_page("lessons?lesson=explore"))
    page.get_by_role("radio").last.click()
    lesson.press("Jump")
    lesson.press("Why isn't it learning?")
    expect(page.get_by_test_id("diagnosis")).to_contain_text("At ε 1 it finds the larger prize")
    lesson.press("Do it")
    expect(lesson.slider("ε exp")).to_have_value("1")


def test_a_link_to_a_lesson_that_is_not_there_says_so(open_page):
    page = open_page("?lesson=gama")  # As a published site writes it.
    expect(page.get_by_role("alert")).to_contain_text("Unknown lesson 'gama'. Did you mean gamma?")
