"""`qviz publish` with its real runtime, driven in Chromium."""

import gzip
import json
import re
import shutil
import sys
from subprocess import DEVNULL

import numpy as np
import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness import CHECKOUT, serving, unused_port
from qviz import Run, load_world, open_run, open_runs
from qviz.experiment.classics import CLASSICS
from qviz.publish.runtime import cache_folder
from qviz.run.tables import q_columns
from tests.browser.homework import do_the_homework
from tests.browser.pages import AT_REST, LabPage
from tests.hosts.publishing import publish

EXAMPLES = CHECKOUT / "tests/saved/examples"
RIGHT = """def update_q(Q, state, action, reward, next_state, alpha, gamma):
    Q[state][action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state][action])
"""
IS_KEPT_OFFLINE = """async (text) => {
  await navigator.serviceWorker.ready;
  while (!(await (await caches.match(location.pathname))?.text())?.includes(text)) {
    await new Promise(requestAnimationFrame);
  }
}"""


def expect_no_barriers(page):
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def test_the_format_1_examples_give_their_tables(visit, site, tmp_path):
    tables = json.loads((EXAMPLES / "format-1-q-tables.json").read_text())
    link = (EXAMPLES / "format-1-link.txt").read_text().strip()
    world, stored = load_world(EXAMPLES / "format-1-world.toml"), EXAMPLES / "format-1-run.json"
    lab = LabPage(page := visit(f"{site}index.html?{link.partition('?')[2]}"))

    def expect_the_table_of(algorithm):
        page.wait_for_function(
            f"document.querySelector('.qviz').dataset.address.includes('={algorithm}&')"
        )
        expect(lab.counter).to_have_text(str(open_run(link).steps))
        saved = pd.read_csv(lab.export("Q-table"))
        right = pd.DataFrame(q_columns(world, np.array(tables[algorithm])))
        np.testing.assert_allclose(saved[list(world.actions)], right[list(world.actions)], 1e-12)

    expect_the_table_of("q-learning")
    for algorithm in sorted(tables):
        (file := tmp_path / "run.json").write_text(
            stored.read_text().replace("q-learning", algorithm)
        )
        lab.open_file(file)
        expect_the_table_of(algorithm)
    lab.open_file(EXAMPLES / "format-1-two-learners.json")
    lab.expect_to_show_both(open_runs(EXAMPLES / "format-1-two-learners.json"))


def test_worlds_that_are_not_plain_grids_open_change_and_relearn(visit, site):
    lab = LabPage(page := visit(f"{site}?world=gym:FrozenLake-v1&step=3"))
    lab.expect_to_show(Run("gym:FrozenLake-v1").seek(3))
    page.get_by_text("More settings").click()
    expect(lab.slider("Slip")).to_be_visible()
    for kind in ("grid", "taxi", "lake", "graph"):
        lab.open_file(stored := EXAMPLES / f"format-2-{kind}.json")
        lab.expect_to_show(open_run(stored))
    expect(lab.slider("Slip")).to_have_count(0)
    expect_no_barriers(page)

    page.get_by_role("combobox", name="World").select_option(label="Starter")
    lab.expect_to_show(Run())
    lab.press_in_more("Change the map")
    lab.click_cell(row=2, column=4)
    lab.press("Step")
    lab.wait_for_marks(1)
    assert lab.expect_to_replay().world.grid.name(8) == "wall"


def test_the_whole_lab_works_with_plain_controls(visit, site):
    lab = LabPage(page := visit(f"{site}?world=corridor"))
    expect(page.get_by_text("<i>Corridor</i>.")).to_be_visible()
    page.get_by_role("combobox", name="World").select_option(label="Starter")
    lab.press("Step", 3)
    lab.slider("α").press("ArrowRight")
    lab.press("Jump")
    lab.expect_to_show(Run().seek(3).set(alpha=0.51).train(100))
    expect(lab.slider("ε exp")).to_have_value("0.11")
    page.get_by_text("More settings").click()
    page.get_by_role("spinbutton", name="γ").fill("0.123")
    lab.press("Step")
    page.wait_for_function(AT_REST)
    assert open_run(page.url).last.gamma == 0.123
    expect_no_barriers(page)

    page.get_by_label("Relearn as I drag").check()
    lab.slider("γ").fill("0")
    lab.expect_to_show(Run(alpha=0.51, gamma=0).train(101))
    lab.press("Why isn't it learning?")
    expect(page.get_by_test_id("diagnosis")).to_contain_text("At γ 0.9 it finds a way")
    lab.press_in_more("Predict")
    expect(page.get_by_test_id("equation")).to_contain_text("?")
    page.keyboard.press("Escape")

    assert lab.export("PNG").read_bytes().startswith(b"\x89PNG")
    animation = lab.export("Animation")
    played = visit(animation.rename(animation.with_suffix(".html")).as_uri())
    expect(played.get_by_test_id("equation")).to_be_visible()
    played.close()

    lab.press("Add a second learner")
    lab.press("Second")
    lab.slider("α").fill("0.2")
    expect(page.get_by_role("heading", name="SARSA, α 0.2")).to_be_visible()
    lab.press("Share")
    expect(page.get_by_role("img", name="A QR code")).to_be_visible()
    shared = page.get_by_label("The link").input_value()
    assert shared.startswith(f"{site}?format=2")
    page.reload()
    lab.expect_to_show_both(open_runs(shared))


def test_a_long_jump_can_be_stopped_and_a_run_past_the_limit_is_refused(visit, site):
    lab = LabPage(page := visit(f"{site}?world=cliff&episodes=60000"))
    lab.wait_past(10_000)
    lab.pause()
    assert lab.expect_to_replay().finished_episodes < 60_000
    page.goto(f"{site}?algorithm=dqn&step=40001")
    expect(page.get_by_role("alert")).to_contain_text("can reach step 40,000")


def test_lessons_the_classics_and_the_guide_work_in_another_sites_frame(visit, site):
    page = visit(site.replace("localhost", "127.0.0.1") + "licences/")
    address = f"{site}lessons?lesson=teacher/été 1"  # As the served Lab writes it.
    page.evaluate(
        "(src) => document.body.replaceChildren("
        "Object.assign(document.createElement('iframe'), {src, width: 1200, height: 680}))",
        address,
    )
    frame = page.frame_locator("iframe")
    expect(frame.get_by_text("<b>no tags</b>")).to_be_visible()
    expect(frame.get_by_role("img", name="a dot")).to_have_js_property("naturalWidth", 9)
    expect(frame.locator("math")).to_have_text("γ2")
    frame.get_by_role("radio", name="Yes").click()
    frame.get_by_text("I have tried it").click()
    frame.get_by_role("spinbutton").fill("300")
    frame.get_by_role("button", name="Jump").click()
    trained = Run("cliff", epsilon=0.3).train(300)
    expect(frame.get_by_test_id("step-count")).to_have_text(str(trained.steps))
    frame.get_by_role("button", name="Check").click()
    expect(frame.get_by_text("☑ The arrows earn the best possible")).to_be_visible()
    frame.get_by_role("slider", name="ε exp").fill("0")
    frame.get_by_role("button", name="Step").click()
    frame.get_by_role("button", name="Check").click()
    expect(frame.get_by_text("1 of 19")).to_be_visible()

    page.goto(f"{site}?page=compare")
    for title, classic in CLASSICS.items():
        page.get_by_role("button", name=title, exact=True).click()
        expect(page.get_by_text(classic.finding)).to_be_visible()
        expect(page.locator(".chart .scatterlayer .trace").first).to_be_attached()
    expect_no_barriers(page)
    link = page.get_by_role("link", name="Open one run in the Lab")
    runs = open_runs(site + link.get_attribute("href"))
    link.click()
    LabPage(page).expect_to_show_both(runs)
    page.go_back()
    page.get_by_role("link", name="Guide").click()
    expect(page.get_by_text("td_error = target - old")).to_be_visible()


def test_homework_is_done_on_a_phone_handed_in_and_marked(visit, site, tmp_path):
    page = visit(f"{site}?lesson=teacher/by-hand")
    page.set_viewport_size({"width": 390, "height": 800})
    do_the_homework(page, tmp_path)
    expect_no_barriers(page)


def test_a_student_builds_it_and_loses_nothing_to_an_endless_loop(visit, site):
    lab = LabPage(page := visit(f"{site}?lesson=build"))
    page.get_by_text("Nothing special").click()
    editor, verdicts = (
        page.get_by_role("textbox", name="Your code"),
        page.get_by_test_id("verdicts"),
    )

    def run(code, says):
        editor.fill(code)
        lab.press("Run")
        expect(verdicts).to_contain_text(says)

    run(editor.input_value(), "still a stub")
    run("while True:\n    print('round')", "the file was stopped")
    expect(verdicts).to_contain_text("round")
    run(stuck := "sum(iter(int, 1))", "")
    lab.press("Stop")
    expect(verdicts).to_contain_text("Your code was stopped")
    expect(editor).to_have_value(stuck)

    run(RIGHT.replace("gamma * ", ""), "Likely mistake")
    expect(page.get_by_test_id("sentence").first).to_contain_text("Q-learning gives")
    expect(lab.button("0 of 19")).to_be_visible()
    run(RIGHT, "right in all 10 cases")
    expect(lab.button("1 of 19")).to_be_visible()
    expect(page.get_by_role("heading", name="Your code")).to_be_visible()
    lab.wait_past(20)
    lab.pause()
    terms = [learner.locator(".term") for learner in page.get_by_test_id("learner").all()]
    expect(terms[0]).to_have_text(terms[1].all_text_contents())
    expect_no_barriers(page)

    # It passes the check, and sticks only once it is learning. Nobody presses Stop.
    run(
        late := f"{RIGHT}    if state > 4 and alpha == 0.5: sum(iter(int, 1))\n",
        "Your code was stopped",
    )
    page.reload()
    expect(editor).to_have_value(late)
    expect(page.get_by_test_id("learner")).to_have_count(1)
    lab.press("Step")
    expect(lab.counter).to_have_text("1")


def test_it_works_offline_after_one_visit_and_a_new_publishing_arrives(
    visit, site_folder, tmp_path
):
    (worlds := tmp_path / "worlds").mkdir()
    (runtime,) = cache_folder().glob("pyodide-*")
    folder = shutil.copytree(site_folder, tmp_path / "site")
    port = unused_port()

    def online():
        command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
        return serving(command, port, folder, DEVNULL)

    def wait_until_kept():
        page.evaluate(
            IS_KEPT_OFFLINE, json.loads((folder / "qviz-site.json").read_text())["version"]
        )

    with online() as address:
        lab = LabPage(page := visit(f"{address}/"))
        wait_until_kept()
    page.goto(f"{address}/lessons?lesson=gamma")
    expect(page.get_by_role("radio").first).to_be_visible()

    (worlds / "new.txt").write_text("S.G\n")
    publish(folder, "--worlds", worlds, "--runtime", runtime)
    with online():
        page.goto(f"{address}/?world=new&step=2")
        lab.expect_to_show(Run(worlds / "new.txt").seek(2))
        wait_until_kept()
    page.goto(f"{address}/index.html?world=new&step=3")
    lab.expect_to_show(Run(worlds / "new.txt").seek(3))


def test_a_site_is_within_its_size_and_has_the_licence_of_all_that_it_names(site_folder):
    files = [file for file in site_folder.rglob("*") if file.is_file()]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 15_000_000
    listed = (site_folder / "licences/README.txt").read_text("utf-8")
    named = set(re.findall(r"(?<=: )[\w-]+\.txt", listed))
    assert {"numpy.txt", "pyodide.txt", "plotly.txt", "python.txt"} <= named
    assert all((site_folder / "licences" / name).stat().st_size > 500 for name in named)
