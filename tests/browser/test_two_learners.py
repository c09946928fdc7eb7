from playwright.sync_api import expect

from qviz import Run
from tests.browser.pages import AT_REST, LabPage


def test_a_second_learner_is_added_tuned_presented_and_kept_by_a_refresh(open_lab):
    lab = open_lab("world=cliff")
    page, runs = lab.page, [Run("cliff"), Run("cliff", "sarsa")]
    page.get_by_role("button", name="Add a second learner").click()
    expect(page.get_by_test_id("learner")).to_have_count(2)
    page.get_by_label("Jump size").fill("333")
    lab.press("Jump")
    lab.expect_to_show_both([run.train(333) for run in runs])
    first_path = page.get_by_test_id("path-summary").first
    expect(first_path).to_have_text("13 steps to the goal, the best possible")
    lab.button("Test it").first.click()
    expect(first_path).to_have_text("Test: 13 steps to the goal, return −13", timeout=20_000)

    lab.choose("Second learner", "Expected SARSA")
    expect(page.get_by_role("heading", name="Expected SARSA")).to_be_visible()
    lab.press("Reset")
    lab.press("Present")
    runs = [
        Run("cliff", name, gamma=lab.drag("γ", to=0.5)) for name in ("q-learning", "expected-sarsa")
    ]
    lab.press("Step", 2)
    lab.expect_to_show_both([run.seek(2) for run in runs])
    page.get_by_label("What this board shows").last.select_option("q")
    expect(page.get_by_role("img", name="The value of each move")).to_be_visible()
    page.wait_for_function(AT_REST)
    page.reload()
    lab.expect_to_show_both(runs)
    expect(page.get_by_role("img", name="The value of each move")).to_be_visible()
    lab.press("Leave")
    page.get_by_role("button", name="Remove the second").click()
    lab.expect_to_show(runs[0])


def test_a_link_shows_only_its_parts_and_they_fit_a_frame(open_page, address):
    page = open_page("_stcore/health")  # Any page will do, and this one is tiny.
    link = f"{address}/?show=world,values,equation&view=table&step=412"
    page.set_content(f'<iframe src="{link}" width="760" height="520"></iframe>')
    frame = page.frame_locator("iframe")
    LabPage(frame).press("Step")
    expect(frame.get_by_test_id("step-count")).to_have_text("413")
    for shown in (frame.get_by_role("group", name="The Q-table"), frame.get_by_test_id("equation")):
        box = shown.bounding_box()
        assert box["y"] + box["height"] <= 530
    expect(frame.get_by_role("img", name="Recent TD errors")).to_be_hidden()
    expect(frame.get_by_role("slider", name="α")).to_have_count(0)
