from playwright.sync_api import expect

from qviz import Run
from qviz.saved.link import read_query
from qviz.ui.network.spec import NetworkSpec
from tests.browser.pages import LabPage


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


def test_table_or_network_follows_its_choices_and_opens_in_the_lab(open_page):
    page = open_page("table_or_network?size=8")
    expect(page.get_by_role("alert")).to_contain_text("size must be odd, not 8")
    assert page.url.endswith("?size=8")
    page.get_by_role("slider", name="Cells to a side").press("Home")
    expect(page.get_by_text("Open room 5×5")).to_be_visible()
    page.wait_for_url("**size=5&**")
    runs, lab = NetworkSpec(5).bookmark().open(), LabPage(page)
    expect(lab.counter).to_have_text("8000", timeout=90_000)
    lab.expect_to_show_both(runs)
    link = page.get_by_role("link", name="Open in the Lab").get_attribute("href")
    assert read_query(link.partition("?")[2]).bookmark == NetworkSpec(5).bookmark()
