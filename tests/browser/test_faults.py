"""After each fault the page recovers by itself, and shows just what a replay of its link gives."""

from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import QVIZ, running, unused_port
from qviz import Run
from qviz.serving import lab_process
from tests.browser.pages import ComparePage, LabPage, WorldsPage, go_to_page
from tests.browser.wifi import Wifi

RECOVERY_MS = 90_000
# For long play whose pictures are checked only once it has paused. It draws two a second.
FEW_PICTURES = {"reduced_motion": "reduce"}
RECONNECTED_AND_DRAWN = (
    '[data-test-connection-state="CONNECTED"][data-test-script-state="notRunning"]'
)
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# Repeats Streamlit's next request for a drawing, and hangs up before the server can finish it.
PREPARE_TO_CUT = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    send.call(this, data);
    if (!this.url.includes("_stcore")) return;
    const copy = data.slice();
    window.cut = () => { send.call(this, copy); this.close(); };
  };
}"""


@pytest.fixture(scope="session")
def relay(address):
    """One for every test, so that the browser's cache serves them all."""
    made = Wifi(urlsplit(address).port)
    yield made
    made.close()


@pytest.fixture
def wifi(relay, open_page):
    relay.reset()
    return relay


def wait_for_widgets(*pages):
    """Streamlit fetches a widget's code when it first draws one, and does not try again."""
    for each in pages:
        expect(each.page.locator(RECONNECTED_AND_DRAWN)).to_be_visible()
        expect(each.page.get_by_test_id("stSkeleton")).to_have_count(0)


def playing_with_a_change(lab):
    lab.press("Play")
    lab.wait_past(20)
    alpha = lab.drag("α", to=0.2)
    (step,) = lab.wait_for_marks(1)
    return Run().seek(step).set(alpha=alpha)


def plays_on(lab, run):
    """Further than any frames that were in hand."""
    lab.wait_past(lab.step + 750, timeout=RECOVERY_MS)
    lab.pause()
    assert lab.expect_to_replay().recipe == run.recipe


def kill_lab_processes(server):
    helpers = psutil.Process(server.pid).children()
    hosts = [helper for helper in helpers if lab_process.__name__ in helper.cmdline()]
    assert hosts
    for host in hosts:
        host.kill()


def test_play_goes_on_after_the_connection_drops_loudly_or_silently(wifi, visit):
    lab = LabPage(visit(f"{wifi.address}/?speed=200", outages=True, **FEW_PICTURES))
    run = playing_with_a_change(lab)
    wifi.drop()
    expect(lab.page.get_by_text("Reconnecting")).to_be_visible()
    wifi.restore()
    expect(lab.page.get_by_text("Reconnecting")).to_be_hidden()
    expect(lab.page.locator('[data-test-connection-state="CONNECTED"]')).to_be_visible()
    gamma = lab.drag("γ", to=0.5)
    run.seek(lab.wait_for_marks(2)[1]).set(gamma=gamma)

    wifi.drop(silently=True)
    wifi.restore()
    plays_on(lab, run)


def test_run_pressed_during_a_silent_drop_runs_once_the_page_reconnects(wifi, visit):
    compare = ComparePage(visit(f"{wifi.address}/compare?seeds=2&episodes=3", outages=True))
    wait_for_widgets(compare)
    wifi.drop(silently=True)
    compare.run(seeds=4, episodes=3)
    wifi.drop()  # As the server does when its ping has gone unanswered.
    wifi.restore()
    expect(compare.chart).to_contain_text("4 seeds")


def test_a_page_whose_drawing_was_cut_short_by_a_drop_is_drawn_again(open_lab):
    lab = open_lab(outages=True)
    lab.page.evaluate(PREPARE_TO_CUT)
    lab.page.get_by_text("More settings").click()  # So that a drag has the page drawn again.
    alpha = lab.drag("α", to=0.2)
    lab.press("Step")
    lab.expect_to_show(run := Run(alpha=alpha).seek(1))
    lab.page.evaluate(HIDE, True)  # So any redrawing that can wait does.
    expect(lab.page.locator('[data-test-script-state="notRunning"]')).to_be_visible()
    with lab.page.expect_websocket(lambda socket: "_stcore" in socket.url):
        lab.page.evaluate("cut()")
    expect(lab.page.locator(RECONNECTED_AND_DRAWN)).to_be_visible()
    lab.page.evaluate(HIDE, False)
    lab.press("Step")
    lab.expect_to_show(run.seek(2))
    expect(lab.slider("α")).to_have_value(str(alpha))


def test_sliders_and_steps_act_where_they_were_seen_despite_300_ms_of_latency(wifi, visit):
    lab = LabPage(visit(f"{wifi.address}/?speed=60"))
    wifi.round_trip = 0.3
    lab.press("Step", 3)
    alpha = lab.drag("α", to=0.2)
    lab.press("Step", 2)  # Before the server has heard of the slider.
    lab.press("Steer up")
    run = Run().seek(3).set(alpha=alpha).seek(5)
    run.step("up")
    lab.expect_to_show(run)

    lab.press("Play")
    lab.wait_past(150)
    gamma = lab.drag("γ", to=0.5)
    _, step = lab.wait_for_marks(2)
    lab.wait_past(step + 100)
    lab.pause()
    assert lab.expect_to_replay().recipe == run.seek(step).set(gamma=gamma).recipe


def test_every_one_of_many_fast_clicks_counts_in_order(open_lab):
    lab, run = open_lab(), Run()
    clicks = ["step"] * 70 + ["back"] * 45 + ["toggle"] * 8 + ["episode", "back"] * 5
    clicks += ["jump", "reset", "episode", "episode"] + ["step"] * 30 + ["back"] * 3
    lab.page.evaluate(
        "(all) => all.forEach((name) => "
        "document.querySelector(`[data-do=${name}], [data-part=${name}] > button`).click())",
        clicks,
    )
    lab.expect_to_show(run.seek(run.train(2).steps + 27))
    lab.expect_to_replay()


def test_a_slider_moved_during_a_jump_changes_it_once_and_the_jump_goes_on(open_lab):
    lab = open_lab("algorithm=dqn")
    lab.page.get_by_label("Jump size").fill("10000")
    lab.press("Jump")
    lab.wait_past(1)
    gamma = lab.drag("γ", to=0.5)
    (step,) = lab.wait_for_marks(1)
    lab.wait_past(step)
    lab.pause()
    assert lab.expect_to_replay().recipe == Run(algorithm="dqn").seek(step).set(gamma=gamma).recipe


def test_two_tabs_of_one_link_go_their_own_ways_and_a_hidden_one_plays_on_when_shown(open_lab):
    first, second = open_lab("step=40&speed=200"), open_lab("step=40")
    first.expect_to_show(Run().seek(40))
    first.press("Play")
    first.wait_past(60)
    first.page.evaluate(HIDE, True)

    second.expect_to_show(run := Run().seek(40))
    alpha = second.drag("α", to=0.1)
    second.press("Steer up")
    run.set(alpha=alpha).step("up")
    second.expect_to_show(run)
    assert second.expect_to_replay().recipe == run.recipe

    first.page.evaluate(HIDE, False)
    first.wait_past(first.step + 100)
    first.pause()
    assert first.expect_to_replay().recipe == Run().recipe


def test_a_restart_loses_nothing_on_any_page_and_play_outlasts_the_labs_process_too(visit):
    port = unused_port()
    site, command = f"http://localhost:{port}", [*QVIZ, "--no-browser", f"--port={port}"]
    with running(command, port):
        lab = LabPage(page := visit(f"{site}/?world=cliff&step=70", outages=True))
        lab.expect_to_show(run := Run("cliff").seek(70))
        go_to_page(page, "Lessons")
        page.get_by_text("All three on the way").click()
        lab.press("Steer up")
        expect(lab.counter).to_have_text("1")
        compare = ComparePage(visit(f"{site}/compare?world=maze&seeds=2&episodes=3", outages=True))
        compare.run(seeds=4, episodes=3)
        expect(compare.chart).to_contain_text("4 seeds")
        old_link = compare.page.get_by_role("link", name="CSV").get_attribute("href")
        editor = WorldsPage(visit(f"{site}/worlds", outages=True))
        editor.expect_map("....G", ".##.H", ".....", "S.#..")
        editor.text.fill("S.X")
        idle = LabPage(visit(f"{site}/?step=40", outages=True))
        idle.expect_to_show(Run().seek(40))
        expect(idle.slider("α")).to_be_attached()
        playing = LabPage(visit(site, outages=True, **FEW_PICTURES))
        playing.page.get_by_label("Speed").select_option("200")
        wait_for_widgets(lab, compare, editor, idle)
        played = playing_with_a_change(playing)
    expect(playing.page.get_by_text("Reconnecting")).to_be_visible()
    with running(command, port) as server:
        lab.press("Steer right")
        expect(lab.counter).to_have_text("2", timeout=RECOVERY_MS)
        expect(playing.page.get_by_text("Reconnecting")).to_be_hidden(timeout=RECOVERY_MS)
        playing.wait_past(playing.step + 10)
        kill_lab_processes(server)
        plays_on(playing, played)

        expect(page.get_by_text("“All three on the way”")).to_be_visible()
        go_to_page(page, "Lab")
        lab.expect_to_show(run)

        expect(compare.page.get_by_role("link", name="CSV")).not_to_have_attribute("href", old_link)
        assert len(pd.read_csv(compare.download("CSV"))) == 2 * 4 * 3
        expect(editor.page.get_by_role("alert")).to_contain_text("a wall or a goal")
        expect(editor.text).to_have_value("S.X")
        expect(idle.page.locator(RECONNECTED_AND_DRAWN)).to_be_visible(timeout=RECOVERY_MS)
        alpha = idle.drag("α", to=0.1)
        idle.press("Step")
        idle.expect_to_show(Run().seek(40).set(alpha=alpha).seek(41))
