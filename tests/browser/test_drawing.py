from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import minimum_filter

import qviz
from qviz import Run
from qviz.figures.numbers import fixed

# Every word that Plotly has drawn, with its place and its look.
WORDS = """() => [...document.querySelectorAll('.qviz .trace text')].map((node) => {
  const { fill, fontWeight } = getComputedStyle(node);
  const where = ['x', 'y', 'transform'].map((name) => node.getAttribute(name));
  return [node.textContent, fill, fontWeight, ...where].join();
}).join()"""
# The box round the ink of each number on a board, and its size.
NUMBERS = """() => [...document.querySelectorAll('.qviz .boards text')]
  .filter((node) => node.textContent)
  .map((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(node).fontSize);
    return { left, right, top: top + size / 4, bottom: bottom - size / 4, size };
  })"""


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) > max(one["top"], other["top"])


def pixels(page):
    shots = (figure.screenshot() for figure in page.locator(".qviz .figure:visible").all())
    return [np.array(Image.open(BytesIO(shot)).convert("RGB"), dtype=int) for shot in shots]


@pytest.mark.parametrize(
    "query",
    [
        "world=four-by-three",
        "world=max-bias",
        "world=cliff&algorithm=q-lambda&versus=sarsa&view=q,world",
    ],
)
def test_drawing_only_what_changed_gives_the_same_picture_as_drawing_it_all(open_lab, query):
    lab = open_lab(f"{query}&speed=400")
    lab.press("Play")
    lab.wait_past(600)
    lab.pause()
    lab.page.get_by_label("Position in the run").fill("500")
    expect(lab.counter).to_have_text("500")
    words, played = lab.page.evaluate(WORDS), pixels(lab.page)

    # Another size makes Plotly draw every figure from nothing.
    for width in (1100, 1280):
        lab.page.set_viewport_size({"width": width, "height": 720})
        lab.page.wait_for_function(
            f"([words, wanted]) => (({WORDS})() === words) === wanted", arg=[words, width == 1280]
        )
    assert len(played) == 4
    for before, after in zip(played, pixels(lab.page), strict=True):
        difference = np.abs(before - after)  # Only overlapping edges are blended differently.
        assert difference.max() < 128
        assert minimum_filter(difference.max(axis=2), size=4).max() <= 4


@pytest.mark.parametrize(
    ("world", "size", "theme"),
    [
        ("starter", (1280, 720), "light"),
        ("cliff", (1280, 720), "dark"),
        ("taxi", (1280, 720), "light"),
        ("exits", (390, 700), "dark"),
    ],
)
def test_numbers_are_large_enough_and_never_overlap(open_lab, world, size, theme):
    lab = open_lab(f"world={world}&all_numbers=on", size=size, theme=theme)
    lab.press("Jump")
    expect(lab.counter).to_have_text(str(Run(world).train(100).steps))
    world_board = lab.page.get_by_role("img", name="The gridworld")
    for part in (lab.button("Step"), world_board, lab.page.get_by_test_id("equation")):
        expect(part).to_be_in_viewport(ratio=1)
    numbers = lab.page.evaluate(NUMBERS)
    assert len(numbers) > 45
    assert min(number["size"] for number in numbers) >= 14
    assert not [(a, b) for i, a in enumerate(numbers) for b in numbers[:i] if overlap(a, b)]


def test_the_whole_lab_fits_a_projector(open_lab):
    lab = open_lab("world=cliff")
    lab.press("Step")
    for part in [*lab.page.locator(".qviz .panel").all(), lab.page.get_by_test_id("equation")]:
        expect(part).to_be_in_viewport(ratio=1)
    expect(lab.page.get_by_text("Every step costs 1")).to_be_in_viewport(ratio=1)


def test_a_cell_leads_to_the_updates_behind_its_values_and_the_table_marks_its_row(open_lab):
    lab, run = open_lab(), Run().train(100)
    lab.press("Jump")
    lab.expect_to_show(run)
    lab.click_cell(row=3, column=2)
    inspector = lab.page.get_by_test_id("inspector")
    values = zip(run.q[11], qviz.solve().q[11], strict=True)
    expect(inspector.locator(".values")).to_contain_text(
        [f"{fixed(learned)} Q* {fixed(exact)}" for learned, exact in values]
    )
    update = run.revisions(11, most=2)[1][0]
    inspector.get_by_role("button", name=f"step {update.step} ").click()
    lab.expect_to_show(run.seek(update.step))
    lab.page.keyboard.press("Escape")
    expect(inspector).to_be_hidden()

    lab.page.get_by_label("What this board shows").select_option("table")
    row = lab.page.locator("tr[aria-current]")
    expect(row).to_contain_text(run.world.place(run.state))
    lab.page.get_by_label("Position in the run").fill("200")
    lab.expect_to_show(run.seek(200))
    expect(row).to_contain_text(run.world.place(run.state))
    expected = [
        fixed(q) if n else "•" for q, n in zip(run.q[run.state], run.visits[run.state], strict=True)
    ]
    expect(row.locator("td")).to_have_text(expected)


def test_enlarging_a_board_brings_back_numbers_that_had_no_room(open_lab):
    lab = open_lab("world=frozen-lake-8x8")
    board = lab.page.get_by_role("img", name="The value of each move")
    width = board.bounding_box()["width"]
    lab.press("Enlarge the values")
    expect(lab.page.get_by_role("img", name="The gridworld")).to_be_hidden()
    wider = "([board, width]) => board.clientWidth > width * 1.3"
    lab.page.wait_for_function(wider, arg=[board.element_handle(), width])
    lab.press("Step")
    expect(board.get_by_text("0", exact=True)).to_be_visible()
