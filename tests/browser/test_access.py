"""Keyboards, screen readers, less motion, small screens and the back row."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from qviz import Run
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed
from qviz.figures.words.story import sentence
from tests.browser.pages import PAGES, go_to_page

CONTROLS = ".qviz :is(button, select, input, [tabindex]):visible"
NOT_PLOTS = {"exclude": [".main-svg"]}  # Their thousands of shapes take most of axe's time.
COUNT_PICTURES = """async () => {
  let pictures = 0;
  const equation = document.querySelector('[data-testid="equation"]');
  new MutationObserver(() => pictures++).observe(equation, { subtree: true, childList: true });
  const started = performance.now();
  await new Promise((resolve) => setTimeout(resolve, 1500));
  return (pictures * 1000) / (performance.now() - started);
}"""
SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll('.stApp *')]
  .filter((node) => node.checkVisibility() && !node.closest('.unseen, style'))
  .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
  .map((node) => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom))"""


def serious_faults(page, within=None, **options):
    options["resultTypes"] = ["violations"]
    found = Axe().run(page, within, options).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]


def test_axe_finds_nothing_serious_on_any_page_and_none_is_wider_than_a_phone(open_page):
    page = open_page("?step=300")
    for title in PAGES:
        page.set_viewport_size({"width": 1280, "height": 720})
        go_to_page(page, title)
        assert (title, serious_faults(page, NOT_PLOTS)) == (title, [])
        page.set_viewport_size({"width": 390, "height": 800})
        fits = "(main) => main.scrollWidth <= main.clientWidth"
        page.wait_for_function(fits, arg=page.get_by_test_id("stMain").element_handle())


def test_the_dark_theme_has_enough_contrast(open_page):
    page = open_page("?step=300", theme="dark")
    for title in ("Lab", "Worlds", "Guide"):
        go_to_page(page, title)
        assert (title, serious_faults(page, NOT_PLOTS, runOnly=["color-contrast"])) == (title, [])


def test_the_labs_panels_open_from_the_keyboard_and_pass_axe(open_lab):
    lab = open_lab("step=300")
    lab.expect_to_show(Run().seek(300))
    lab.page.get_by_label("What this board shows").select_option("table")
    for name, opened in [
        ("Why isn't it learning?", '[data-testid="diagnosis"] p'),
        ("Predict", '[data-testid="quiz"] input:focus'),
        ("More", ".menu"),
        ("Share", ".share img"),
    ]:
        lab.page.keyboard.press("Tab")
        if name not in ("More", "Share"):
            lab.button("More").press("Space")
        lab.button(name).press("Space")
        expect(lab.page.locator(opened).first).to_be_visible()
        assert (name, serious_faults(lab.page, {"include": [".qviz"], **NOT_PLOTS})) == (name, [])
        lab.page.keyboard.press("Escape")
        expect(lab.page.locator(opened).first).to_be_hidden()


def test_tab_reaches_every_control_and_a_screen_reader_hears_steps_and_cells(open_lab):
    lab, run = open_lab("step=300"), Run().seek(300)
    lab.expect_to_show(run)
    controls, keys = lab.page.locator(CONTROLS), lab.page.keyboard
    lab.button("Play").focus()
    for control in controls.all():
        expect(control).to_be_focused()
        keys.press("Tab")

    spoken = lab.page.get_by_test_id("spoken")
    expect(spoken).to_have_attribute("aria-live", "polite")
    lab.button("Step").press("Enter")
    told = sentence(Moment(run.seek(301))).replace("*", "")
    expect(spoken).to_have_text(f"Step 301. {told} The new value is {fixed(run.last.new)}.")

    lab.page.get_by_role("application").press("Enter")
    expect(spoken).to_contain_text(f"{run.world.place(run.state)}: up ")
    for _ in range(4):
        keys.press("ArrowLeft")
    for _ in range(3):
        keys.press("ArrowUp")
    expect(spoken).to_contain_text(f"row 1, column 1: up {fixed(run.q[0, 0])}, right ")
    lab.expect_to_show(run)  # The arrows did not steer.

    lab.slider("α").press("ArrowLeft")
    lab.button("Step").press("Space")
    lab.expect_to_show(run.set(alpha=0.49).seek(302))


def test_with_reduced_motion_play_keeps_its_speed_but_shows_two_pictures_a_second(open_lab):
    lab = open_lab("speed=60", reduced_motion="reduce")
    expect(lab.page.get_by_test_id("stSidebar")).to_have_css("transition-duration", "0s")
    lab.press("Play")
    lab.wait_past(30)
    assert lab.page.evaluate(COUNT_PICTURES) < 3
    lab.wait_past(150)
    lab.expect_to_show(Run().seek(lab.pause()))


def test_presenter_mode_fills_a_projector_with_large_type_and_still_works(open_lab):
    lab, run = open_lab("world=cliff&step=300", size=(1920, 1080)), Run("cliff").seek(300)
    lab.expect_to_show(run)
    lab.page.keyboard.press("p")
    for extra in ("how surprising", "More settings", "Show the code", "Lessons"):
        expect(lab.page.get_by_text(extra).first).to_be_hidden()
    parts = [*lab.page.locator(".boards .panel").all(), lab.page.get_by_test_id("equation")]
    for part in parts:
        expect(part).to_be_in_viewport(ratio=1)
    assert parts[0].bounding_box()["width"] > 1600
    assert parts[-1].bounding_box()["y"] > 800
    assert lab.page.evaluate(SMALLEST_TYPE) >= 21

    alpha = lab.drag("α", to=0.25)
    assert 0.15 < alpha < 0.35
    lab.press("Step")
    lab.expect_to_show(run.set(alpha=alpha).seek(301))
    lab.click_cell(row=2, column=11, rows=4, columns=12)
    expect(lab.page.get_by_test_id("inspector")).to_contain_text("row 2, column 11")
    lab.press("Leave")
    expect(lab.page.get_by_text("More settings")).to_be_visible()
