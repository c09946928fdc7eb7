"""The example notebook, in a real JupyterLab."""

import shutil
import sys
from subprocess import DEVNULL

import pytest
from playwright.sync_api import expect

from benchmarks.harness import CHECKOUT, serving, unused_port
from qviz import Run
from tests.browser.pages import LabPage

TOKEN = "for-this-test"


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    for name in ("CONFIG_DIR", "DATA_DIR", "RUNTIME_DIR"):
        monkeypatch.setenv(f"JUPYTER_{name}", str(tmp_path / name))
    shutil.copy(CHECKOUT / "docs/lab.ipynb", tmp_path)
    port = unused_port()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"),
        f"--IdentityProvider.token={TOKEN}",
        # Otherwise it would look for news, updates and extensions.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with serving(command, port, tmp_path, DEVNULL) as address:
        yield f"{address}/doc/tree/lab.ipynb?token={TOKEN}"


def test_the_page_and_python_follow_each_other_and_two_labs_keep_apart(visit, notebook):
    page = visit(notebook)
    page.set_viewport_size({"width": 1500, "height": 2600})
    # The toolbar's indicator says "idle" before there is a kernel, and cells run then are dropped.
    kernel_is_idle = page.get_by_role("button", name="Python 3 (ipykernel) | Idle")
    expect(kernel_is_idle).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    first, second = (LabPage(page.locator(".qviz-notebook").nth(n)) for n in (0, 1))
    first.expect_to_show(run := Run("cliff", alpha=0.5).train(500))
    assert first.page.get_by_role("img", name="The gridworld").bounding_box()["height"] > 100
    expect(first.button("Share")).to_be_hidden()

    second.press("Step")
    page.keyboard.press("s")
    page.keyboard.press("b")  # The notebook would add a cell for this key.
    expect(second.counter).to_have_text("1")
    expect(second.page.get_by_test_id("sentence")).to_contain_text("your code agrees")
    expect(page.locator(".jp-Cell")).to_have_count(8)

    first.slider("α").click()
    page.keyboard.press("ArrowLeft")
    expect(first.slider("α")).to_have_value("0.49")
    first.slider("α").fill("0.25")
    first.press("Step")
    first.expect_to_show(run.set(alpha=0.25).seek(run.steps + 1))
    cell = page.locator(".jp-CodeCell").nth(2)
    code = (
        "print('Python has', lab.run.steps, lab.run.last.alpha, mine.run.steps); mine.run.seek(40)"
    )
    cell.get_by_role("textbox").fill(code)
    page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text(f"Python has {run.steps} 0.25 1")
    expect(second.counter).to_have_text("40")
    expect(first.counter).to_have_text(str(run.steps))

    page.get_by_role("button", name="Restart the kernel", exact=True).click()
    with page.expect_response("**/restart*"):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(kernel_is_idle).to_be_visible()
    first.press("Play")
    expect(first.page.get_by_text("Python has stopped")).to_be_visible()
