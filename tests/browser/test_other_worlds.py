"""Painting during a run, and steering and reading worlds that are not plain grids."""

from playwright.sync_api import expect

from qviz import Run, link_to, parse_world

NAME = "<b>*x*</b>"


def test_a_wall_painted_during_play_and_a_moved_goal_are_in_the_link(open_lab):
    lab = open_lab("step=400")
    lab.press_in_more("Change the map")
    lab.press("Play")
    lab.click_cell(row=2, column=4)
    (painted,) = lab.wait_for_marks(1)
    lab.wait_past(painted + 5)
    lab.pause()
    lab.press("Goal")
    lab.click_cell(row=4, column=5)
    lab.wait_for_marks(2)
    run = lab.expect_to_replay()
    assert [run.world.grid.name(cell) for cell in (4, 8, 19)] == ["floor", "wall", "goal"]
    lab.page.get_by_label("Position in the run").fill("399")
    lab.expect_to_show(Run().seek(399))


def test_diagonals_are_steered_and_a_long_sentence_stays_clear_of_the_equation(open_lab):
    lab, run = open_lab("world=windy-king&episodes=200"), Run("windy-king").train(200)
    lab.expect_to_show(run)
    lab.page.keyboard.press("9")
    lab.press("Steer down-left")
    run.step("up-right"), run.step("down-left")
    lab.expect_to_show(run)

    lab.press("Back", 2)
    sentence = lab.page.get_by_test_id("sentence")
    expect(sentence).to_contain_text("met an upward wind of 2, and reached the goal")
    for width in (1280, 1024, 768, 540, 390, 360):
        lab.page.set_viewport_size({"width": width, "height": 720})
        assert sentence.evaluate("(p) => p.scrollHeight - p.clientHeight") <= 2, width


def test_a_graphs_names_stay_text_on_its_boards_buttons_and_sentence(open_lab):
    moves = (f"{{ from = '{NAME}', action = '{name}', to = '{NAME}' }}" for name in (NAME, "wait"))
    world = parse_world(f"start = '{NAME}'\ntransitions = [{', '.join(moves)}]")
    lab = open_lab(link_to(Run(world)).partition("?")[2])
    lab.page.keyboard.press("1")
    expect(lab.page.get_by_test_id("sentence")).to_contain_text(f"went {NAME} in {NAME}")
    expect(lab.button(f"Steer {NAME}")).to_have_text(NAME)
    lab.page.get_by_role("img", name="The gridworld").get_by_text(NAME).last.click(force=True)
    expect(lab.page.get_by_test_id("inspector")).to_contain_text(f"{NAME}: Q-values")
