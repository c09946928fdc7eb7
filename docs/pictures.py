"""Takes the manual's pictures from the real product.

python -m docs.pictures
"""

import sys
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.chromium import launch_browser
from benchmarks.harness import QVIZ, serving, unused_port

HERE = Path(__file__).parent
# Each picture's address, and what is there once it is ready.
STILLS = {
    "lab": ("?step=300", ".qviz.ready"),
    "lessons": ("lessons", ".qviz.ready"),
    "compare": ("compare", ".st-key-chart .js-plotly-plot"),
    "worlds": ("worlds", ".qviz-editor .js-plotly-plot"),
    "table-or-network": ("table_or_network", '[data-testid="stMain"] [data-testid="stSlider"]'),
}
# The animation: a key, how often to press it, and how many milliseconds to show each picture for.
SCRIPT = (("s", 8, 700), ("s", 34, 130), ("e", 24, 330))


def animation(page: Page) -> None:
    counter, pictures, times = page.get_by_test_id("step-count"), [], []
    for key, presses, milliseconds in SCRIPT:
        for _ in range(presses):
            before = counter.inner_text()
            page.keyboard.press(key)
            expect(counter).not_to_have_text(before)
            page.wait_for_timeout(400)
            pictures.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
            times.append(milliseconds)
    times[-1] = 2500
    # One palette for all, so that only what changes is stored.
    palette = pictures[len(pictures) * 3 // 4].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(HERE / "lab.gif", save_all=True, append_images=rest, duration=times, loop=0)


def main() -> None:
    command = [*QVIZ, "--no-browser", f"--port={(port := unused_port())}"]
    with serving(command, port) as site, sync_playwright() as playwright:
        if not (browser := launch_browser(playwright.chromium.launch)):
            sys.exit("This needs Chrome or Chromium.")

        def opened(address: str, ready: str) -> Page:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{site}/{address}")
            page.wait_for_selector(ready, timeout=120_000)
            page.wait_for_timeout(2000)
            return page

        for name, (address, ready) in STILLS.items():
            opened(address, ready).screenshot(path=HERE / f"{name}.png")
        animation(opened("?step=120", ".qviz.ready"))


if __name__ == "__main__":
    main()
