import json
from io import BytesIO

import pandas as pd
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

import qviz
from qviz import Run
from qviz.figures.numbers import fixed
from tests.browser.pages import LabPage, go_to_page

# The player's own write can land after a link has been entered, but before the page is told of it.
WRITE_BEFORE_HASHCHANGE = """() => {
  const own = location.href;
  addEventListener("popstate", () => history.replaceState(history.state, "", own));
}"""
# The second step comes too soon after the first for the address bar to be written again.
STEP_TWICE_AND_LEAVE = """async () => {
  for (const step of ["2", "3"]) {
    document.querySelector("[data-do=step]").click();
    while (document.querySelector("[data-part=step]").textContent !== step)
      await new Promise(requestAnimationFrame);
  }
  document.querySelector("a[href$='/guide']").click();
}"""


def test_a_shared_link_or_a_saved_file_restores_the_very_step(open_lab, visit, tmp_path):
    lab = open_lab("world=exits&algorithm=sarsa")
    history = lab.page.evaluate("history.length")
    lab.press("Episode")
    lab.expect_to_show(run := Run("exits", "sarsa").train(1))
    alpha = lab.drag("α", to=0.8)
    lab.wait_for_marks(1)
    lab.press("Steer up")
    lab.press("Step", 2)
    run.set(alpha=alpha).step("up")
    lab.expect_to_show(run.seek(run.steps + 2))
    saved = lab.export("Save")

    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.press("Share")
    expect(lab.page.get_by_text(f"Copied a link to step {run.steps}")).to_be_visible()
    link = lab.page.evaluate("navigator.clipboard.readText()")
    assert qviz.open_run(link).recipe == run.recipe

    code = lab.page.get_by_role("img", name="A QR code of the link").screenshot()
    assert zxingcpp.read_barcode(Image.open(BytesIO(code))).text == link
    expect(lab.page.get_by_text("opens on this computer only")).to_be_visible()

    expect(lab.page).to_have_url(link)
    assert lab.page.evaluate("history.length") == history
    lab = LabPage(visit(link))
    lab.expect_to_show(run)
    expect(lab.slider("α")).to_have_value(str(alpha))

    lab.choose("World", "Cliff walk")
    expect(lab.counter).to_have_text("0")
    lab.open_file(saved)
    lab.expect_to_show(run)

    (tmp_path / "cut.json").write_bytes(saved.read_bytes()[:200])
    lab.open_file(tmp_path / "cut.json")  # It leaves the run alone.
    expect(lab.page.get_by_text("This run is damaged")).to_be_visible()
    lab.press("Step")
    lab.expect_to_show(run.seek(run.steps + 1))


def test_steps_made_just_before_leaving_outlast_a_refresh_on_another_page(open_lab):
    lab = open_lab()
    go_to_page(lab.page, "Guide")
    go_to_page(lab.page, "Lab")
    lab.press("Step")
    lab.expect_to_replay()
    lab.page.evaluate(STEP_TWICE_AND_LEAVE)
    lab.page.wait_for_function("sessionStorage['qviz /'].includes('step=3&')")
    lab.page.wait_for_url("**/guide")
    lab.page.reload()
    go_to_page(lab.page, "Lab")
    lab.expect_to_show(Run().seek(3))


def test_a_run_too_long_for_a_link_survives_a_refresh_and_is_shared_as_a_file(open_lab, tmp_path):
    run = Run()
    for change in range(1, 700):
        run.set(alpha=change**-0.5).step()
    qviz.save_run(run, tmp_path / "long.json")
    lab = open_lab()
    lab.open_file(tmp_path / "long.json")
    lab.page.wait_for_url("**/#format=2&step=699*")
    lab.page.reload()
    lab.expect_to_show(run)
    with lab.page.expect_download() as download:
        lab.press("Share")
    assert qviz.open_run(download.value.path()).recipe == run.recipe
    lab.page.evaluate(WRITE_BEFORE_HASHCHANGE)
    lab.page.goto(lab.page.url.replace("step=699", "step=600"))  # Only what follows the # differs.
    lab.expect_to_show(run.seek(600))


def test_a_newer_link_is_refused_and_left_in_the_address_bar(open_lab):
    query = qviz.link_to(Run("cliff")).partition("?")[2].replace("format=2", "format=3")
    lab = open_lab(query)
    expect(lab.page.get_by_role("alert")).to_contain_text("needs a newer qviz")
    assert lab.page.url.endswith(query)


def test_the_tables_and_pictures_are_those_of_the_step_on_screen(open_lab):
    lab, run = open_lab("step=300"), Run().seek(300)
    lab.expect_to_show(run)
    tables = {
        "Q-table": run.q_table(),
        "Episodes": run.episodes,
        "Last 20,000 updates": run.updates(),
    }
    for button, table in tables.items():
        pd.testing.assert_frame_equal(pd.read_csv(lab.export(button)), table.reset_index(drop=True))
    assert lab.export("PNG").read_bytes().startswith(b"\x89PNG")
    picture = lab.export("SVG").read_text("utf-8")
    assert "after 300 steps" in picture
    assert f">{fixed(run.q[3, 1], 2).removeprefix('0')}<" in picture


def test_an_animation_plays_offline_and_shows_a_name_as_just_that(open_lab, tmp_path):
    name = "</script><img src=x>[a](b)=1+1"
    run = Run(qviz.parse_world(f'name = {json.dumps(name)}\ndescription = "**x**"\nmap = "S..G"'))
    lab = open_lab(qviz.link_to(run.seek(230)).partition("?")[2])
    lab.expect_to_show(run)
    expect(lab.page.get_by_text(f"{name}. **x**")).to_be_visible()
    (tmp_path / "lesson.html").write_bytes(lab.export("Animation").read_bytes())

    lab.page.context.set_offline(True)
    lab.page.goto((tmp_path / "lesson.html").as_uri())
    expect(lab.page.get_by_role("heading")).to_have_text(f"{name}: Q-learning")
    lab.press("Step")
    lab.expect_to_show(run.seek(31))
    lab.page.get_by_label("Speed").select_option("200")
    lab.press("Play")
    lab.expect_to_show(run.seek(230))
