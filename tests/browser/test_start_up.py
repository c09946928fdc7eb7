import asyncio
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from benchmarks.harness import CHECKOUT, QVIZ, STREAMLIT_RUN, serving, unused_port
from benchmarks.student import Tally, study
from benchmarks.tab import Tab
from qviz import Run
from qviz.page_files import plotly_script
from tests.browser.pages import PAGES, LabPage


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


def test_a_full_server_tells_a_newcomer_so_and_lets_them_in_when_someone_leaves(visit):
    port = unused_port()
    for_one = (
        "import qviz.cli, qviz.ui.visitor as v; v.MOST_VISITORS = 1;"
        "v.DISCONNECT_GRACE_SECONDS = 0; qviz.cli.main()"
    )
    with serving([sys.executable, "-c", for_one, "--no-browser", f"--port={port}"], port) as site:
        playing = LabPage(visit(site))
        newcomer = visit(f"{site}/lessons?lesson=explore")
        expect(newcomer.get_by_role("alert")).to_contain_text("This server is full")
        playing.press("Step")
        playing.expect_to_show(Run().seek(1))
        playing.page.close()
        expect(newcomer.locator(PAGES["Lessons"]).first).to_be_visible()
        assert newcomer.url == f"{site}/lessons?lesson=explore"
        newcomer.close()


def test_plotly_is_set_up_with_only_the_first_few_kinds_of_trace(open_lab):
    kinds = open_lab().page.evaluate("Object.keys(Plotly.PlotSchema.get().traces)")
    assert sorted(kinds) == ["bar", "box", "heatmap", "scatter"]
    assert plotly_script().endswith(b"})));")


def test_the_classroom_benchmarks_students_speak_the_real_protocol(address):
    async def two_students():
        tally, site = Tally(), address.replace("http", "ws")
        async with Tab.opened(site, "compare", "seeds=3&episodes=2") as tab:
            assert tab.widgets["Seeds"].value == 3
            await tab.poll_until_settled()
            tab.enter("Seeds", double_value=4)
            await tab.press("run")
            assert "seeds=4" in tab.data["address_bar"]["address"]
        visits = [asyncio.create_task(study(site, n, tally)) for n in (0, 1)]
        while not any(player.answer.get("changes") for player in tally.players):
            done, _ = await asyncio.wait(visits, timeout=0.1)
            assert [visit.exception() for visit in done] == []
        return tally

    with ThreadPoolExecutor() as threads:  # Playwright has this thread's event loop.
        tally = threads.submit(asyncio.run, asyncio.wait_for(two_students(), 90)).result()
    assert sum(player.frames_received for player in tally.players) > 0
