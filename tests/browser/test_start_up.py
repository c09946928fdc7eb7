import os
import socket

import pytest
from playwright.sync_api import expect

from benchmarks.harness import CHECKOUT, QVIZ, STREAMLIT_RUN, serving, unused_port
from qviz import Run
from tests.browser.pages import LabPage


@pytest.mark.parametrize("way", ["qviz from another folder", "streamlit run app.py"])
def test_the_lab_starts_unasked_and_listens_to_this_machine_only(way, visit, tmp_path):
    port = unused_port()
    if way == "streamlit run app.py":
        folder, command = CHECKOUT, [*STREAMLIT_RUN, "app.py", f"--server.port={port}"]
    else:
        installed = os.environ.get("QVIZ_COMMAND")  # CI names the one that a wheel installed.
        qviz = [installed] if installed else QVIZ
        folder, command = tmp_path, [*qviz, "--no-browser", f"--port={port}"]

    with (tmp_path / "log").open("w") as log, serving(command, port, folder, log) as address:
        page = visit(f"{address}/guide")
        expect(page.get_by_text("def update")).to_be_visible()
        page.get_by_role("link", name="Lab", exact=True).click()
        lab = LabPage(page)
        lab.press("Step")
        lab.expect_to_show(Run().seek(1))
        page.close()
        # A server listening on every address would answer at this second loopback one too.
        with pytest.raises(OSError, match=r"refused|timed out"):
            socket.create_connection(("127.0.0.2", port), timeout=1)

    printed = (tmp_path / "log").read_text("utf-8")
    assert address in printed
    assert not any(word in printed for word in ("Email", "statistics", "External", "Traceback"))
