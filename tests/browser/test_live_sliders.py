from playwright.sync_api import expect

from qviz import Run, solve
from qviz.figures.numbers import fixed
from tests.browser.pages import LabPage

GREY_CURVE = """() => document.querySelector('[data-panel=chart] .figure')._fullData
  .map((trace) => trace.y)"""


def test_a_held_slider_acts_during_play(open_lab):
    lab = open_lab("speed=60")
    lab.press("Play")
    move = lab.hold("α")
    for to in (0.2, 0.8):
        expect(lab.page.get_by_test_id("equation")).to_contain_text(f"+ {move(to):.2f} ×")
    lab.page.mouse.up()
    lab.wait_past(lab.wait_for_marks(2)[-1])
    lab.pause()
    assert len(lab.expect_to_replay().recipe.changes) == 2


def test_paused_q_star_and_a_note_follow_a_held_gamma_and_a_key_does_not_end_the_drag(open_lab):
    lab = open_lab("step=300")
    lab.expect_to_show(Run().seek(300))
    lab.click_cell(row=3, column=2)
    move = lab.hold("γ")
    for to in (0.7, 0.5):
        exact = solve(gamma=(gamma := move(to))).q[11, 1]
        expect(lab.page.get_by_test_id("inspector")).to_contain_text(f"Q* {fixed(exact)}")
        expect(lab.page.locator(".note:visible")).to_have_text(
            f"γ {gamma} applies from the next step."
        )
    lab.page.mouse.up()
    for control in ("What this board shows", "Enlarge the world"):
        lab.page.get_by_label(control).click(trial=True)  # The note covers neither.
    lab.press("Step")
    lab.expect_to_show(run := Run().seek(300).set(gamma=gamma).seek(301))

    move = lab.hold("γ")
    first = move(0.7)
    lab.page.keyboard.press("PageDown")
    lab.expect_to_show(run.set(gamma=first).seek(302))
    last = move(0.3)
    lab.page.mouse.up()
    assert lab.wait_for_marks(3) == [300, 301, 302]
    assert lab.expect_to_replay().recipe == run.set(gamma=last).recipe


def test_relearning_turns_the_starts_arrow_while_the_mouse_is_down(open_lab):
    lab = open_lab("world=two-prizes&relearn=on&episodes=700")
    lab.expect_to_show(Run("two-prizes").train(700))
    lab.click_cell(row=1, column=3, rows=1, columns=10)
    move, arrows = lab.hold("γ"), []
    for to in (0.85, 0.7):
        run = Run("two-prizes", gamma=move(to)).train(700)
        values = lab.page.get_by_test_id("inspector").locator(".values")
        expect(values).to_contain_text([f"{fixed(q)} Q*" for q in run.q[2]])
        arrows.append(run.q[2].argmax())
    assert arrows == [1, 3]  # Right, then left.
    lab.page.mouse.up()
    assert lab.expect_to_replay().recipe == run.recipe


def test_a_refresh_keeps_the_relearned_run_its_grey_curve_and_the_steps_ahead(open_lab):
    lab = open_lab("episodes=30")
    lab.expect_to_show(Run().train(30))
    alpha = lab.drag("α", to=0.1)
    lab.page.get_by_text("Relearn as I drag").click()
    lab.expect_to_show(run := Run(alpha=alpha).train(30))
    furthest, scrubber = run.steps, lab.page.get_by_label("Position in the run")
    lab.press("Back", 2)
    lab.expect_to_show(run.seek(furthest - 2))
    lab.expect_to_replay()
    curves = lab.page.evaluate(GREY_CURVE)

    lab.page.reload()
    lab.expect_to_show(run)
    expect(scrubber).to_have_attribute("max", str(furthest))
    expect(lab.page.get_by_label("Relearn as I drag", exact=True)).to_be_checked()
    expect(lab.page.locator('[data-part="chart-caption"]')).to_contain_text("before")
    lab.page.wait_for_function(f"(was) => ({GREY_CURVE})().join() === was.join()", arg=curves)


def test_the_number_fields_catch_up_when_they_are_unfolded_and_take_exact_values(open_lab):
    lab = open_lab()
    alpha = lab.drag("α", to=0.2)
    lab.press("Step", 5)
    lab.expect_to_show(run := Run(alpha=alpha).seek(5))
    lab.page.get_by_text("More settings").click()
    field = lab.page.get_by_role("spinbutton", name="α")
    expect(field.first).to_have_value(str(alpha))
    expect(lab.page.locator('[data-test-script-state="notRunning"]')).to_be_visible()

    field.fill("0.1234")
    lab.press("Step")  # Straight from the field, before the server has heard of the value.
    lab.expect_to_show(run.set(alpha=0.1234).seek(6))
    expect(lab.page.locator('[data-exact="0.1234"]')).to_be_visible()
    assert lab.wait_for_marks(1) == [5]
    field.fill("0.25")
    field.press("Enter")
    expect(lab.slider("α")).to_have_value("0.25")
    assert lab.expect_to_replay().recipe == run.set(alpha=0.25).recipe


def test_key_presses_on_a_slider_are_compared_with_the_run_before_the_first(open_lab):
    lab = open_lab("episodes=20&relearn=on")
    lab.expect_to_show(Run().train(20))
    for gamma in (0.89, 0.88, 0.87):
        lab.slider("γ").press("ArrowLeft")
        lab.expect_to_show(Run(gamma=gamma).train(20))
    expect(lab.page.locator('[data-part="chart-caption"]')).to_contain_text("before: γ 0.9")


def test_a_clicker_moves_no_slider_in_a_lesson_that_has_no_step_button(open_page):
    lesson = LabPage(page := open_page("lessons?lesson=gamma"))
    page.get_by_role("radio").last.click()
    gamma = lesson.drag("γ", to=0.7)
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    expect(lesson.slider("γ")).to_have_value(f"{gamma + 0.01:g}")


def test_the_epsilon_slider_follows_the_decay_and_typing_the_first_value_undoes_it(open_lab):
    lab, run = open_lab(), Run().train(100)
    lab.slider("α").focus()
    lab.button("Jump").dispatch_event("click")
    expect(lab.slider("ε exp")).to_have_value("0.11")
    expect(lab.slider("α")).to_be_focused()
    lab.press("Jump")
    lab.expect_to_show(run.train(100))
    assert lab.expect_to_replay().recipe == run.recipe  # Following it made no change.

    lab.page.get_by_text("More settings").click()
    field = lab.page.get_by_role("spinbutton", name="ε, as last set")
    expect(field).to_have_value("0.3")
    field.fill("")
    field.press_sequentially("0.3\n")
    assert lab.wait_for_marks(1) == [run.steps]
    assert lab.expect_to_replay().recipe == run.set(epsilon=0.3).recipe
