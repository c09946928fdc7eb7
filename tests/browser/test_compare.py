import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import qviz
from qviz.figures.comparison.table import with_margin
from tests.browser.pages import ComparePage, LabPage, go_to_page


@pytest.fixture
def compare(open_page):
    return ComparePage(open_page("compare"))


def test_it_opens_on_a_classic_whose_worst_seed_opens_exactly_in_the_lab(compare):
    expect(compare.chart).to_contain_text("95% bands, 100 seeds")
    expect(compare.page.get_by_role("link", name="Open in the Lab")).to_be_in_viewport(ratio=1)
    compare.choose("One run of", "SARSA")
    rows = qviz.compare("cliff", "sarsa", seeds=100, episodes=500)
    worst = int(rows.groupby("seed")["return"].mean().idxmin())

    link = compare.page.get_by_role("link", name="Open in the Lab")
    expect(link).to_have_attribute("href", re.compile(f"algorithm=sarsa.*&seed={worst}&"))
    with compare.page.context.expect_page() as opened:
        link.click()
    LabPage(opened.value).expect_to_show(qviz.Run("cliff", "sarsa", seed=worst).train(500))


def test_a_classic_fills_the_form_and_its_results_can_be_downloaded(compare):
    compare.page.get_by_text("Dyna planning").click()
    expect(compare.chart).to_contain_text("Dyna-Q, planning 50")
    expect(compare.page.get_by_label("Values of planning")).to_have_value("0, 5, 50")
    expected = qviz.compare("maze", "dyna-q", 30, 50, exact=True, planning_steps=[0, 5, 50])
    pd.testing.assert_frame_equal(pd.read_csv(compare.download("CSV")), expected)
    figure = compare.download("Figure").read_text("utf-8")
    assert "Dyna-Q, planning 50" in figure
    assert "<script src" not in figure


def test_a_sweep_of_two_settings_is_a_heatmap_that_survives_a_visit_to_the_lab(compare):
    for setting in ("α learning rate", "γ discount"):
        compare.choose("Sweep", setting)
        compare.page.keyboard.press("Escape")
    expect(compare.page.get_by_label("Values of γ")).to_be_visible()
    compare.run(seeds=3, episodes=20)
    expect(compare.chart.locator(".heatmaplayer image")).to_be_visible()

    compare.page.get_by_role("link", name="Lab", exact=True).click()
    LabPage(compare.page).expect_to_show(qviz.Run())
    compare.page.get_by_role("link", name="Compare").click()
    expect(compare.chart.locator(".heatmaplayer image")).to_be_visible()
    expect(compare.page.get_by_role("spinbutton", name="Seeds")).to_have_value("3")


def test_chosen_settings_stay_when_the_world_changes_and_the_rest_follow_it(open_page):
    compare = ComparePage(page := open_page("compare?world=cliff&seeds=2&episodes=3&epsilon=0.37"))
    alpha, gamma, epsilon = (
        page.get_by_role("slider", name=name).first for name in ("α", "γ", "ε")
    )
    alpha.press("ArrowRight")
    compare.choose("World", qviz.load_world("maze").name)
    expect(gamma).to_have_value("0.95")
    compare.press("Run")
    page.wait_for_url("**world=maze*&alpha=0.51&epsilon=0.37")

    go_to_page(page, "Worlds")
    compare.press("Open in Compare")
    page.wait_for_url("**world=starter*&seeds=2&episodes=3&alpha=0.51&epsilon=0.37")
    expect(page.locator(".st-key-status")).to_contain_text("to episode 3")  # It has finished.
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_visible()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.get_by_text("More settings").click()
    compare.press("Use the world's settings")
    expect(epsilon).to_have_value(f"{qviz.Run().settings.epsilon:g}")


def test_the_results_follow_a_slider_while_it_is_held(open_page):
    compare = ComparePage(page := open_page("compare?algorithm=sarsa&seeds=5&episodes=40"))

    def expect_score(values):
        expect(page.locator(".qviz-scores")).to_contain_text(with_margin(values.to_numpy()))

    move = compare.hold("ε")
    for share in (0.5, 0.3):
        rows = qviz.compare("cliff", "sarsa", 5, 40, exact=True, epsilon=(epsilon := move(share)))
        expect_score(rows.groupby("seed")["return"].mean())
    page.mouse.up()
    page.wait_for_url(f"**&epsilon={epsilon}")

    # The exact measures were left out for speed, and come when they are asked for.
    page.get_by_role("radio", name="Error").click()
    expect_score(rows[rows["episode"] == 40]["error"])
    pd.testing.assert_frame_equal(pd.read_csv(compare.download("CSV")), rows)
    alpha = compare.drag("α", 0.2)
    rows = qviz.compare("cliff", "sarsa", 5, 40, exact=True, epsilon=epsilon, alpha=alpha)
    expect_score(rows[rows["episode"] == 40]["error"])

    page.get_by_role("spinbutton", name="Episodes").fill("50000")
    compare.drag("α", 0.8)
    expect(page.get_by_role("alert")).to_contain_text("Press Run")
    expect_score(rows[rows["episode"] == 40]["error"])


def test_a_slider_that_was_dragged_away_and_back_leaves_no_setting_behind(open_page):
    compare = ComparePage(page := open_page("compare?algorithm=sarsa&seeds=2&episodes=3"))
    move = compare.hold("α")
    page.wait_for_url(f"**&alpha={move(0.2)}")
    assert move(0.5) == 0.5
    page.mouse.up()
    page.wait_for_url("**&episodes=3")
    compare.choose("World", qviz.load_world("maze").name)
    page.wait_for_url("**world=maze*&episodes=3")


def test_each_algorithms_best_follows_the_sliders(open_page):
    link = "compare?algorithm=sarsa&seeds=3&episodes=30&alpha=0,.1,.2,.3,.4,.5,.6,.7,.8,.9,1"
    compare = ComparePage(page := open_page(f"{link}&max_steps=200"))
    best = []
    for epsilon in (0.1, compare.drag("ε", 0.6)):
        alphas = [n / 10 for n in range(11)]
        rows = qviz.compare("cliff", "sarsa", 3, 30, alpha=alphas, epsilon=epsilon, max_steps=200)
        best.append(rows.groupby("alpha")["return"].mean().idxmax())
    assert best[0] != best[1]
    expect(page.locator(".qviz-scores tbody th")).to_have_text([f"SARSA, α {best[1]:g}"])


def test_too_much_work_is_refused_with_its_command_and_the_results_stay(compare):
    compare.run(seeds=1000, episodes=5000)
    expect(compare.page.get_by_role("alert")).to_contain_text("this page runs up to 2,000,000")
    command = (
        "qviz train cliff --algorithm q-learning --algorithm sarsa --seeds 1000 --episodes 5000"
    )
    expect(compare.page.get_by_text(command)).to_be_visible()
    expect(compare.chart).to_contain_text("100 seeds")


def test_a_long_experiment_leaves_another_visitors_lab_running_and_can_be_cancelled(
    compare, open_lab
):
    lab = open_lab("algorithm=sarsa")
    compare.choose("Algorithms", "Monte Carlo")  # On the cliff its episodes hardly ever end.
    compare.page.keyboard.press("Escape")
    compare.run(seeds=500, episodes=1000)
    expect(compare.page.get_by_text("of 1,500,000 episodes")).to_be_visible()
    lab.press("Jump")
    lab.expect_to_show(qviz.Run(algorithm="sarsa").train(100))
    expect(compare.page.get_by_role("progressbar")).to_be_visible()
    compare.press("Cancel")
    said = re.compile(r"Cancelled: [\d,]+ of 1,500,000 episodes had run.*previous experiment")
    expect(compare.page.get_by_role("alert")).to_have_text(said)
    expect(compare.chart).to_contain_text("100 seeds")
    compare.page.get_by_text("Dyna planning").click()
    expect(compare.page.get_by_role("alert")).to_have_count(0)
