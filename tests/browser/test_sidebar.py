import pytest
from playwright.sync_api import expect

from qviz import Run
from qviz.algorithms import ALGORITHMS
from qviz.figures.numbers import fixed


def test_a_slider_acts_from_the_step_on_screen_and_follows_a_rewind(open_lab):
    lab = open_lab()
    lab.press("Step", 3)
    lab.expect_to_show(Run().seek(3))
    alpha = lab.drag("α", to=0.1)
    assert (lab.wait_for_marks(1), alpha < 0.2) == ([3], True)
    lab.press("Step")
    lab.expect_to_show(Run().seek(3).set(alpha=alpha).seek(4))
    lab.press("Back", 2)
    lab.expect_to_show(Run().seek(2))
    expect(lab.slider("α")).to_have_value("0.5")
    lab.press("Step", 2)
    lab.expect_to_show(Run().seek(3).set(alpha=alpha).seek(4))


def test_the_run_and_its_settings_survive_a_visit_to_another_page(open_lab):
    lab = open_lab("world=cliff&seed=3")
    lab.press("Step", 3)
    alpha = lab.drag("α", to=0.1)
    lab.wait_for_marks(1)
    lab.press("Step")
    run = Run("cliff", seed=3).seek(3).set(alpha=alpha).seek(4)
    lab.expect_to_show(run)

    lab.page.get_by_role("link", name="Guide").click()
    expect(lab.page.get_by_text("What you are watching")).to_be_visible()
    lab.page.get_by_role("link", name="Lab", exact=True).click()
    lab.expect_to_show(run)
    expect(lab.slider("α")).to_have_value(str(alpha))
    lab.press("Step")
    lab.expect_to_show(run.seek(5))


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("alpha=7", "alpha must be a number from 0 to 1, not '7'"),
        ("world=<img src=x>[a](b)", "Unknown world '<img src=x>[a](b)'"),
    ],
)
def test_a_bad_link_is_explained_as_plain_text_and_the_lab_still_runs(open_lab, query, problem):
    lab = open_lab(query)
    expect(lab.page.get_by_role("alert")).to_contain_text(problem)
    lab.press("Step")
    lab.expect_to_show(Run().seek(1))


def test_a_link_may_go_beyond_a_sliders_usual_span(open_lab):
    lab = open_lab("epsilon_decay=0.5&alpha=0.123")
    lab.press("Episode", 2)
    lab.expect_to_show(Run(epsilon_decay=0.5, alpha=0.123).train(2))
    for exact in ("0.123", "0.5"):
        expect(lab.page.locator(f'[data-exact="{exact}"]')).to_be_visible()
    expect(lab.page.get_by_test_id("epsilon-now")).to_have_text("0.075")


def test_an_algorithm_of_each_family_runs_with_only_its_own_settings_and_shows_its_code(open_lab):
    lab = open_lab("alpha=0.25")
    lab.page.get_by_role("combobox", name="Algorithm").click()
    first_planner = lab.page.get_by_role("option", name="Value iteration")
    assert "A known model" in first_planner.evaluate(
        "(o) => getComputedStyle(o, '::before').content"
    )
    lab.page.keyboard.press("Escape")
    expect(first_planner).to_be_hidden()
    for name, sliders in {
        "dqn": ["γ", "ε exp", "ε decay", "Network"],
        "td-0": ["α", "γ"],
        "policy-iteration": ["γ", "Evaluation"],
        "dyna-q-plus": ["α", "γ", "ε exp", "ε decay", "Planning", "κ"],
        "sarsa-lambda": ["α", "γ", "ε exp", "ε decay", "λ"],
        "q-learning": ["α", "γ", "ε exp", "ε decay"],
    }.items():
        lab.choose("Algorithm", ALGORITHMS[name].title)
        expect(lab.counter).to_have_text("0")
        for label in sliders:
            expect(lab.slider(label)).to_be_visible()
        expect(lab.page.get_by_test_id("stSidebar").get_by_role("slider")).to_have_count(
            len(sliders)
        )
        lab.press("Episode")
        lab.press("Step")
        run = Run(algorithm=name, alpha=0.25).train(1)
        run.seek(run.steps + 1)
        if run.algorithm.plans:
            expect(lab.counter).to_have_text(str(run.steps))
            expect(lab.page.get_by_test_id("equation")).to_contain_text(fixed(run.last.new))
        else:
            lab.expect_to_show(run)
    lab.page.get_by_text("Show the code").click()
    expect(lab.page.get_by_test_id("stCode")).to_contain_text("td_error = target - old")


def test_an_algorithms_own_slider_acts_mid_run(open_lab):
    lab = open_lab("algorithm=dyna-q", size=(1280, 1800))
    lab.press("Step", 3)
    expect(lab.counter).to_have_text("3")
    planning = lab.drag("Planning", to=0.8)
    lab.wait_for_marks(1)
    lab.press("Episode")
    lab.expect_to_show(Run(algorithm="dyna-q").seek(3).set(planning_steps=planning).train(1))
    lab.page.get_by_text("More settings").click()
    # A scroll closes a menu, so the window is tall and the fields must have finished unfolding.
    expect(lab.page.get_by_role("spinbutton", name="Seed")).to_be_in_viewport(ratio=1)
    lab.choose("Explore by", "softmax")
    expect(lab.slider("τ")).to_be_visible()
    expect(lab.slider("ε")).to_have_count(0)
    lab.press("Step")
    expect(lab.page.get_by_test_id("sentence")).to_contain_text("Softmax drew")
