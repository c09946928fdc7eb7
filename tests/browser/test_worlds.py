import re

import pytest
from playwright.sync_api import expect

import qviz
from qviz.saved.link import world_query
from tests.browser.pages import ComparePage, LabPage, WorldsPage, go_to_page

# As a tap does on a phone, it leaves the focus where it is.
TAP = "(target) => target.click()"


@pytest.fixture
def editor(open_page):
    return WorldsPage(open_page("worlds"))


def test_painting_can_be_undone_and_what_has_just_been_typed_is_downloaded_or_opened(editor):
    editor.paint((3, 1), (3, 5))
    editor.expect_map("....G", ".##.H", "#####", "S.#..")
    expect(editor.page.get_by_role("alert")).to_contain_text("The goal cannot be reached")
    editor.page.get_by_text("Goal", exact=True).click()
    editor.page.get_by_label("Reward of what is painted now").fill("7")
    editor.paint((4, 2), (4, 2))
    expect(editor.page.get_by_text("worth 7 from the start")).to_be_visible()
    expect(editor.board).to_contain_text("goal +7")
    editor.press("Undo")
    editor.expect_map("....G", ".##.H", "#####", "S.#..")
    editor.press("Undo")
    editor.expect_map("....G", ".##.H", ".....", "S.#..")

    editor.text.fill(text := 'name = "Mine"\nmap = "S..G"')
    with editor.page.expect_download() as download:
        editor.page.get_by_role("link", name="Download").evaluate(TAP)
    assert download.value.suggested_filename == "mine.toml"
    assert download.value.path().read_text("utf-8") == text

    editor.text.fill("S....G")
    editor.button("Open in the Lab").evaluate(TAP)
    assert LabPage(editor.page).expect_to_replay().world == qviz.parse_world("S....G")


def test_quick_strokes_and_undos_count_in_order_and_a_refresh_keeps_them(editor):
    for column in range(1, 5):
        editor.paint((1, column), (1, column))
    editor.expect_map("####G", ".##.H", ".....", "S.#..")
    editor.board.evaluate(  # All before the server has heard of any.
        """(board) => {
          for (const key of ["ArrowDown", " "])
            board.dispatchEvent(new KeyboardEvent("keydown", {key}));
          for (const _ of [1, 2]) document.querySelector(".st-key-undo button").click();
        }"""
    )
    editor.expect_map("###.G", ".##.H", ".....", "S.#..")
    for key in (["Control+z"] * 3 + ["Control+Shift+z"] * 3) * 3 + ["Control+Shift+z"]:
        editor.page.keyboard.press(key, delay=60)  # Each while the page answers the last.
    editor.expect_map("####G", ".##.H", ".....", "S.#..")
    editor.page.wait_for_url(f"**?{world_query(qviz.parse_world(editor.text.input_value()))}")
    editor.page.reload()
    editor.expect_map("####G", ".##.H", ".....", "S.#..")


def test_a_jump_a_graph_the_gallery_and_the_numbers_change_the_world(editor):
    editor.page.get_by_text("Jump", exact=True).click()
    expect(editor.page.get_by_label("Reward of what is painted now")).to_be_visible()
    editor.paint((3, 1), (3, 4))
    editor.expect_map("....G", ".##.H", "J..A.", "S.#..")
    editor.type("r_matrix = [[-1, 0], [5, -1]]")
    expect(editor.page.get_by_text("It has 2 states.")).to_be_visible()
    expect(editor.board).to_contain_text("+5")

    editor.page.get_by_role("button", name="Two prizes").click()
    editor.expect_map("G.S......A")
    editor.enter("Columns", "4")
    editor.expect_map("G.S.")
    editor.enter("Wind", "0, 1, 1, 0")
    expect(editor.text).to_have_value(re.compile(r"wind = \[0, 1, 1, 0\]"))
    editor.enter("Rows", "7")
    editor.expect_map("G.S.", *["...."] * 6)
    editor.press("Maze")
    expect(editor.text).to_have_value(re.compile("Random maze"))


def test_a_failed_paste_or_upload_is_explained_and_loses_nothing(editor, tmp_path):
    editor.type("s, ., #\n., ., g")
    expect(editor.page.get_by_text("worth 0.8100")).to_be_visible()
    editor.type("S.X")
    expect(editor.page.get_by_role("alert")).to_contain_text("a wall or a goal")
    expect(editor.text).to_have_value("S.X")

    upload = tmp_path / "mine.txt"
    upload.write_text('map = "SG"\nslip = nan')
    editor.upload(upload)
    expect(editor.page.get_by_role("alert")).to_contain_text(
        "mine.txt was not opened: Line 2: slip must"
    )
    expect(editor.page.get_by_test_id("stPopoverBody")).to_be_hidden()
    expect(editor.text).to_have_value("S.X")
    upload.write_text("S..G", "utf-16")
    editor.upload(upload)
    editor.expect_map("S..G")

    editor.press("Upload")
    expect(editor.page.get_by_test_id("stPopoverBody")).to_be_visible()
    editor.paint((1, 2), (1, 2), rows=1, columns=4)  # This click only closes the panel.
    editor.enter("Wind", "0 1")
    expect(editor.page.get_by_role("alert")).to_contain_text("'0 1': wind must be a list of 4")
    expect(editor.field("Wind")).to_have_value("")
    assert qviz.load_world(editor.download("Download")) == qviz.load_world(upload)


def test_text_with_a_mistake_outlasts_a_click_a_refresh_and_another_page(editor):
    page, typed = editor.page, "S..\n.#\n..G"
    editor.text.fill(typed)
    editor.paint((1, 1), (1, 1))
    expect(page.get_by_role("alert")).to_contain_text("Not a world yet")
    editor.paint((1, 1), (1, 1))
    expect(page.get_by_role("alert")).to_contain_text("Not painted: Mend or discard the text")
    for button in ("Open in the Lab", "Open in Compare"):
        editor.press(button)
        expect(page.get_by_role("alert")).to_contain_text("Not opened")
    expect(editor.text).to_have_value(typed)

    editor.text.fill(typed := f"{typed}\n...")
    go_to_page(page, "Guide")
    go_to_page(page, "Worlds")
    expect(editor.text).to_have_value(typed)
    editor.text.fill(typed := f"{typed}\n#..")
    page.reload()
    expect(editor.text).to_have_value(typed)
    editor.press("Discard the text")
    editor.expect_map("....G", ".##.H", ".....", "S.#..")
    expect(editor.board).to_have_css("opacity", "1")
    page.reload()
    editor.paint((1, 1), (1, 1))
    editor.expect_map("#...G", ".##.H", ".....", "S.#..")


def test_each_of_a_visitors_worlds_keeps_its_own_name_in_the_menus(editor):
    page, name = editor.page, "*A* :red[b]"
    first, second = (f'name = "{name}"\nmap = "{row}"' for row in ("S.G", "S...G"))
    menu = page.get_by_role("combobox", name="World")
    editor.type(first)
    editor.press("Open in the Lab")
    lab = LabPage(page)
    go_to_page(page, "Worlds")
    editor.type(second)
    editor.press("Open in Compare")
    expect(menu).to_have_value(f"{name} (2)")
    go_to_page(page, "Lab")
    expect(menu).to_have_value(name)
    assert lab.expect_to_replay().world == qviz.parse_world(first)
    lab.choose("World", f"{name} (2)")
    lab.press("Episode")
    lab.expect_to_show(qviz.Run(qviz.parse_world(second)).train(1))


def test_a_world_opens_in_the_lab_and_in_compare_with_its_name_as_plain_text(editor):
    name = "<img src=x>[a](b)=1+1"
    text = f'name = "{name}"\ndescription = "Mine."\nmap = ["S..", ".#G"]'
    editor.type(text)
    expect(editor.page.get_by_text(f"{name}. Mine.")).to_be_visible()
    editor.press("Open in the Lab")
    lab = LabPage(editor.page)
    lab.press("Episode")
    lab.expect_to_show(run := qviz.Run(qviz.parse_world(text)).train(1))
    lab.expect_to_replay()

    editor.page.get_by_role("link", name="Worlds").click()
    editor.paint((1, 2), (1, 2), rows=2, columns=3)
    editor.expect_map("S#.", ".#G")
    editor.press("Undo")
    expect(editor.text).to_have_value(text)
    editor.press("Open in Compare")
    ComparePage(editor.page)
    editor.page.wait_for_url("**/compare?*&map=*")
    editor.page.reload()
    expect(editor.page.get_by_text(f"{name} to episode 300")).to_be_visible()

    editor.page.get_by_role("link", name="Lab", exact=True).click()  # The refresh lost neither.
    assert lab.expect_to_replay().recipe == run.recipe
    editor.page.get_by_role("link", name="Worlds").click()
    editor.expect_map("S..", ".#G")
    editor.page.get_by_role("tab", name="Sutton and Barto").click()
    editor.page.get_by_role("button", name="Cliff walk").click()
    expect(editor.board).to_contain_text("goal −1")
    editor.press("Open in the Lab")
    expect(lab.counter).to_have_text("0")
    lab.press("Step")
    lab.expect_to_show(qviz.Run("cliff").seek(1))


def test_compare_runs_a_gymnasium_environment(open_page):
    compare = ComparePage(open_page("compare?seeds=3&episodes=2"))
    compare.page.get_by_role("combobox", name="World").click()
    compare.page.keyboard.press("End")
    compare.page.get_by_role("option", name="gym:Taxi-v4").click()
    compare.run(seeds=2, episodes=20)
    expect(compare.page.get_by_text("gym:Taxi-v4 to episode 20")).to_be_visible()
    expect(compare.chart).to_contain_text("2 seeds")
