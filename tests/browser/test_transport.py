from playwright.sync_api import expect

from qviz import Run


def test_the_buttons_and_the_scrubber_show_the_run_that_python_makes(open_lab):
    lab, run = open_lab("world=cliff&alpha=0.25&seed=3"), Run("cliff", alpha=0.25, seed=3)
    lab.expect_to_show(run)
    lab.press("Step", 5)
    lab.expect_to_show(run.seek(5))
    lab.press("Back", 2)
    lab.expect_to_show(run.seek(3))
    lab.press("Episode")
    lab.expect_to_show(run.train(1))
    lab.press("Jump")
    lab.expect_to_show(run.train(100))
    for step in (17, run.steps):  # Going back keeps the future.
        lab.page.get_by_label("Position in the run").fill(str(step))
        lab.expect_to_show(run.seek(step))
    lab.press("Back")
    lab.expect_to_show(run.seek(run.steps - 1))
    lab.press("Reset")
    lab.expect_to_show(run.seek(0))


def test_play_shows_the_same_run_at_any_speed_and_goes_on_in_a_new_world(open_lab):
    lab = open_lab("speed=60")
    for speed, further in [("60", 100), ("10000", 20_000), ("5", 1)]:
        lab.page.get_by_label("Speed").select_option(speed)
        lab.press("Play")
        lab.wait_past(lab.step + further)
        lab.expect_to_show(Run().seek(lab.pause()))

    lab.page.get_by_label("Speed").select_option("60")
    lab.press("Play")
    lab.choose("World", "Windy grid")
    expect(lab.page.get_by_role("img", name="The gridworld")).to_contain_text("↑2")
    lab.wait_past(lab.step + 10)
    lab.pause()
    assert lab.expect_to_replay().recipe == Run("windy").recipe  # With its own settings.


def test_a_long_jump_shows_its_progress_and_can_be_stopped(open_lab):
    lab = open_lab("world=cliff&epsilon=1&algorithm=dyna-q&planning_steps=1000")  # Slow steps.
    lab.page.get_by_label("Jump size").fill("10000")
    lab.press("Jump")
    expect(lab.page.get_by_label("Jump progress")).to_be_visible()
    lab.pause()
    expect(lab.page.get_by_label("Jump progress")).to_be_hidden()
    lab.press("Reset")
    lab.expect_to_show(Run("cliff", "dyna-q"))


def test_keys_step_steer_and_play_and_the_agent_learns_from_being_steered(open_lab):
    lab, run = open_lab(), Run()
    for key in ("s", "PageDown", "S", "b"):
        lab.page.keyboard.press(key)
    lab.expect_to_show(run.seek(2))
    lab.page.keyboard.press("e")
    lab.expect_to_show(run.train(1))

    for action in ("up", "right"):
        lab.page.keyboard.press(f"Arrow{action.title()}")
        run.step(action)
    for action in ("left", "down", "up"):
        lab.press(f"Steer {action}")
        run.step(action)
    lab.expect_to_show(run)
    expect(lab.page.get_by_test_id("sentence")).to_contain_text("Steered by hand")

    lab.press("Step")  # Space must not press the button that was clicked last.
    lab.page.keyboard.press("Space")
    expect(lab.button("Pause")).to_be_visible()


def test_a_clickers_keys_work_after_a_slider_or_a_menu_was_used(open_lab):
    lab = open_lab()
    alpha = lab.drag("α", to=0.1)
    lab.press("Step")
    lab.expect_to_show(Run(alpha=alpha).seek(1))
    lab.slider("α").focus()
    lab.page.keyboard.press("PageDown")
    lab.expect_to_show(Run(alpha=alpha).seek(2))
    expect(lab.slider("α")).to_have_value(str(alpha))

    lab.choose("Algorithm", "SARSA")
    lab.page.wait_for_url("**algorithm=sarsa*")
    for key in ("s", "PageDown", "ArrowUp"):
        lab.page.keyboard.press(key)
    run = Run(algorithm="sarsa", alpha=alpha).seek(2)
    run.step("up")
    lab.expect_to_show(run)
    lab.page.get_by_label("Speed").click()
    lab.page.get_by_label("Speed").select_option("10")
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("PageUp")
    lab.expect_to_show(run.seek(2))


def test_a_run_stops_at_the_step_limit_and_says_so(open_lab):
    lab = open_lab("world=cliff&epsilon=1&episodes=100000")
    lab.expect_to_show(Run("cliff", epsilon=1).seek(1_000_000))
    expect(lab.page.get_by_text("stops at 1,000,000 steps")).to_be_visible()
