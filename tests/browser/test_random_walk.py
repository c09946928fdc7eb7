"""Uses whatever controls are on a page, in a seeded order. The fixtures catch any error.

QVIZ_WALKS=5 QVIZ_WALK_STEPS=300 gets round every control several times.
"""

import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from playwright.sync_api import Error, expect

from tests.browser.pages import PAGES, LabPage, go_to_page

WALKS = int(os.environ.get("QVIZ_WALKS", 1))
STEPS = int(os.environ.get("QVIZ_WALK_STEPS", 20))
BRIEF_MS = 700
WORDS = ("", "0", "1", "3", "-1", "0.5", "7", "1e400", "0, 1", "S.G", "<b>*x*</b>", "é😀")
KEYS = ("ArrowLeft", "ArrowRight", "ArrowUp", "Home", "End", "Enter", "Space", "s", "b", "e")
# Every control that can be used now, with a name that stays the same as the page changes.
FIND_CONTROLS = """() => {
  const all = 'button, select, summary, textarea, input, [role=application], .boards .panel'
    + ', a[href*="/download/"]';
  const within = document.querySelector('dialog[open]') ?? document;
  const usable = (node) => node.checkVisibility({ visibilityProperty: true }) && !node.disabled
    && !node.closest('[data-testid=stHeader], [data-testid=stSidebarHeader], [inert], .modebar')
    && !node.matches('[type=file], [aria-label^="Help"], [aria-label="Fullscreen"]');
  window.controls = [...within.querySelectorAll(all)].filter(usable);
  return controls.map((node) => [
    node.matches('input') ? node.role ?? node.type : node.role ?? node.localName,
    (node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent).trim().slice(0, 30),
  ]);
}"""


def use(page, control, kind, rng):
    if kind == "select":
        control.select_option(index=rng.randrange(control.evaluate("(menu) => menu.length || 1")))
    elif kind == "combobox":
        control.click()
        options = page.get_by_role("option")
        options.first.wait_for()
        options.nth(rng.randrange(options.count() or 1)).click()
        page.keyboard.press("Escape")
    elif kind in ("text", "number", "textarea"):
        control.select_text()
        page.keyboard.type(rng.choice(WORDS))
        page.keyboard.press("Control+Enter" if kind == "textarea" else "Enter")
    elif kind in ("range", "application"):
        for key in rng.sample(KEYS, 2):
            control.press(key)
    elif kind == "img":
        box = control.bounding_box() or {"width": 1, "height": 1}
        control.click(
            position={"x": rng.random() * box["width"], "y": rng.random() * box["height"]}
        )
    else:
        control.evaluate("(control) => control.click()")


def walk(page, rng):
    """It prefers what it has used least, so that it gets round them all."""
    tried, used = Counter(), set()
    page.set_default_timeout(BRIEF_MS)
    for _ in range(STEPS):
        found = [tuple(control) for control in page.evaluate(FIND_CONTROLS)]
        if not found:
            page.wait_for_timeout(BRIEF_MS)
            continue
        index = min(range(len(found)), key=lambda i: (tried[found[i]], rng.random()))
        tried[found[index]] += 1
        with suppress(Error):  # The page may have replaced it, or covered it, meanwhile.
            control = page.evaluate_handle("(index) => controls[index]", index).as_element()
            use(page, control, found[index][0], rng)
            used.add(found[index])
        page.wait_for_timeout(rng.choice((0, 0, 50, 200)))
        assert page.get_by_test_id("stException").count() == 0, found[index]
    page.set_default_timeout(30_000)
    return used


def escape_to_the_guide(page):
    """Each Esc closes one thing, and a walk can leave many open, or about to open."""
    for _ in range(8):
        for _ in range(3):
            page.keyboard.press("Escape")
        with suppress(Error):
            page.get_by_role("link", name="Guide", exact=True).click(timeout=3 * BRIEF_MS)
            break
    expect(page.locator(PAGES["Guide"]).first).to_be_visible()


@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.parametrize("title", [title for title in PAGES if title != "Guide"])
def test_no_order_of_clicks_and_keys_breaks_a_page(open_page, title, seed):
    page = open_page("" if title == "Lab" else title.lower().replace(" ", "_"))
    page.on("filechooser", lambda chooser: None)
    expect(page.locator(PAGES[title]).first).to_be_visible(timeout=120_000)
    used = walk(page, Random(f"{title} {seed}"))
    assert len(used) >= 5

    escape_to_the_guide(page)  # That stops play.
    if title == "Lab":
        go_to_page(page, "Lab")
        lab = LabPage(page)
        page.get_by_label("What this board shows").select_option("q")
        lab.press("Step")
        lab.expect_to_replay()
    expect(page.get_by_test_id("stException")).to_have_count(0)
