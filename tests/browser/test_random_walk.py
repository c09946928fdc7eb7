"""Uses whatever controls are on a page, in a seeded order. The fixtures catch any error.

QVIZ_WALKS=5 QVIZ_WALK_STEPS=300 gets round every control several times.
"""

import os
from collections import Counter
from random import Random

import pytest
from playwright.sync_api import expect

from qviz import open_runs
from tests.browser.pages import AT_REST, PAGES, LabPage, go_to_page

WALKS = int(os.environ.get("QVIZ_WALKS", 1))
STEPS = int(os.environ.get("QVIZ_WALK_STEPS", 20))
WORDS = ("", "0", "1", "3", "-1", "0.5", "7", "1e400", "0, 1", "S.G", "<b>*x*</b>", "é😀")
KEYS = ("ArrowLeft", "ArrowRight", "ArrowUp", "Home", "End", "Enter", "Space", "s", "b", "e")
SETTLED = '[data-test-script-state="notRunning"]'
# Picks the usable control that has been used least, and starts on it. Both happen in one task, so
# the page cannot replace it in between, and nothing that fails needs to be excused.
START_ON_A_CONTROL = """({ used, chances }) => {
  const all = 'button, select, summary, textarea, input, [role=application], .boards .panel'
    + ', a[href*="/download/"]';
  const within = document.querySelector('dialog[open]') ?? document;
  const usable = (node) => node.checkVisibility({ visibilityProperty: true }) && !node.disabled
    && !node.closest('[data-testid=stHeader], [data-testid=stSidebarHeader], [inert], .modebar')
    && !node.matches('[type=file], [aria-label^="Help"], [aria-label="Fullscreen"]');
  const controls = [...within.querySelectorAll(all)].filter(usable).map((node, index) => {
    const kind = node.matches('input') ? node.role ?? node.type : node.role ?? node.localName;
    const label = node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent;
    const name = `${kind} ${label.trim().slice(0, 30)}`;
    return { node, kind, name, rank: (used[name] ?? 0) + chances[index % chances.length] };
  });
  if (!controls.length) return null;
  const [{ node, kind, name }] = controls.sort((one, other) => one.rank - other.rank);
  if (kind === 'select') {
    node.selectedIndex = Math.floor(chances[0] * node.length);
    node.dispatchEvent(new Event('change', { bubbles: true }));
  } else if (['combobox', 'text', 'number', 'textarea', 'range', 'application'].includes(kind)) {
    node.focus();
    if (document.activeElement !== node) throw new Error(`${name} cannot be focused.`);
    if (kind !== 'combobox') node.select?.();
  } else if (kind !== 'img') node.click();
  return { kind, name, box: node.getBoundingClientRect().toJSON() };
}"""


def finish_with(page, kind, box, rng):
    keys = ()
    if kind == "combobox":
        keys = ["ArrowDown"] * rng.randrange(2, 6) + ["Enter", "Escape"]
    elif kind in ("text", "number", "textarea"):
        page.keyboard.type(rng.choice(WORDS))
        keys = ["Control+Enter" if kind == "textarea" else "Enter"]
    elif kind in ("range", "application"):
        keys = rng.sample(KEYS, 2)
    elif kind == "img":
        across, down = rng.random() * box["width"], rng.random() * box["height"]
        page.mouse.click(box["x"] + across, box["y"] + down)
    for key in keys:
        page.keyboard.press(key)


def walk(page, rng):
    used = Counter()
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)  # A chart can come before widgets.
    for _ in range(STEPS):
        given = {"used": used, "chances": [rng.random() for _ in range(100)]}
        control = page.wait_for_function(START_ON_A_CONTROL, arg=given).json_value()
        used[control["name"]] += 1
        finish_with(page, control["kind"], control["box"], rng)
        if rng.random() < 0.5:  # The rest of the time, it does not wait for the page.
            page.wait_for_selector(SETTLED)
        assert page.get_by_test_id("stException").count() == 0, control["name"]
    return used


def go_to_the_guide(page):
    """A walk can leave a menu open over the link, so the click goes to it directly."""
    page.locator("a[href$='/guide']").first.dispatch_event("click")
    page.locator(PAGES["Guide"]).first.wait_for()


@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.parametrize("title", [title for title in PAGES if title != "Guide"])
def test_no_order_of_clicks_and_keys_breaks_a_page(open_page, title, seed):
    page = open_page("" if title == "Lab" else title.lower().replace(" ", "_"))
    page.on("filechooser", lambda chooser: None)
    page.locator(PAGES[title]).first.wait_for(timeout=120_000)
    used = walk(page, Random(f"{title} {seed}"))
    assert len(used) >= 5

    go_to_the_guide(page)  # That stops play.
    if title == "Lab":
        go_to_page(page, "Lab")
        lab = LabPage(page)
        for _ in range(3):  # A diagnosis or a prediction, a cell, and an enlarged board.
            page.keyboard.press("Escape")
        page.get_by_label("What this board shows").first.select_option("q")
        lab.press("Step")
        page.wait_for_function(AT_REST)
        if len(runs := open_runs(page.url)) == 1:
            lab.expect_to_replay()
        else:
            lab.expect_to_show_both(runs)
    expect(page.get_by_test_id("stException")).to_have_count(0)
