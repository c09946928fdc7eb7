from playwright.sync_api import expect

from qviz import Run
from qviz.experiment.race import RaceSpec
from tests.browser.pages import LabPage, Page


def test_a_networks_switch_and_step_size_act_mid_run_and_survive_a_refresh(open_lab):
    lab, run = open_lab("algorithm=dqn&step=120"), Run(algorithm="dqn").seek(120)
    lab.expect_to_show(run)
    lab.page.get_by_text("Experience replay").click()
    lab.wait_for_marks(1)
    lab.press("Step")
    lab.expect_to_show(run.set(replay=False).seek(121))
    lab.drag("Network step size", to=1)
    lab.wait_for_marks(2)
    lab.press("Step", 2)
    lab.press("Back")
    lab.expect_to_show(run.set(learning_rate=1).seek(122))
    lab.page.wait_for_url("**step=122&**")
    lab.page.reload()
    lab.expect_to_show(run)
    expect(lab.page.get_by_test_id("sentence")).to_contain_text("this move alone")


def test_the_race_can_be_stopped_finished_and_opened_in_the_lab(open_page):
    race = Page()
    page = race.page = open_page("table_or_network?size=8")
    expect(page.get_by_role("alert")).to_contain_text("size must be odd, not 8")
    assert page.url.endswith("?size=8")
    page.get_by_role("slider", name="Cells to a side").press("End")
    expect(page.get_by_text("Open room 31×31")).to_be_visible()
    page.wait_for_url("**size=31&**")
    race.press("Stop")
    race.press("Go on")
    expect(page.get_by_role("slider", name="Step").first).to_have_value("8000", timeout=90_000)

    page.get_by_role("slider", name="Step").first.press("Home")
    page.get_by_role("slider", name="Step").first.press("ArrowRight")
    link = page.locator('a[href*="step=200&algorithm=dqn"]').first
    with page.context.expect_page() as opened:
        link.click()
    LabPage(opened.value).expect_to_show(Run(RaceSpec(31, seed=1).world(), "dqn", seed=1).seek(200))
