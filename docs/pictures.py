"""Takes the manual's pictures from the real product.

python -m docs.pictures
"""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from benchmarks.chromium import chromium
from benchmarks.harness import QVIZ, serving, unused_port

HERE = Path(__file__).parent
# Each picture's address, and what is there once it is ready.
STILLS = {
    "lab": ("?step=412", ".qviz.ready"),
    "two-learners": ("?world=cliff&versus=sarsa&episodes=500", ".qviz.ready"),
    "lessons": ("lessons", ".qviz.ready"),
    "compare": ("compare", ".st-key-chart .js-plotly-plot"),
    "worlds": ("worlds", ".qviz-editor .js-plotly-plot"),
    "table-or-network": ("table_or_network", '.qviz[data-address*="step=8000"]'),
}
# The animation: a key, how often to press it, and how many milliseconds to show each picture for.
SCRIPT = (("s", 4, 700), ("s", 22, 130), ("e", 22, 260))
DRAG = (*range(88, 8, -4), *range(8, 92, 6))  # Then γ's slider, in hundredths of its length.
POINTER = """() => {
  const dot = document.body.appendChild(document.createElement('div'));
  dot.style = `position: fixed; z-index: 9999999; width: 26px; height: 26px; margin: -13px;
    border: 4px solid #1f2733; border-radius: 50%; pointer-events: none; left: -99px`;
  const follow = ({ x, y }) => Object.assign(dot.style, { left: `${x}px`, top: `${y}px` });
  addEventListener('pointermove', follow, true);
}"""


def animation(page: Page) -> None:
    counter, pictures, times = page.get_by_test_id("step-count"), [], []

    def take(milliseconds: int) -> None:
        page.wait_for_timeout(400)
        pictures.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
        times.append(milliseconds)

    for key, presses, milliseconds in SCRIPT:
        for _ in range(presses):
            before = counter.inner_text()
            page.keyboard.press(key)
            expect(counter).not_to_have_text(before)
            take(milliseconds)

    page.evaluate(POINTER)  # A screenshot has no pointer of its own.
    page.get_by_text("Relearn as I drag").click()
    take(1200)
    slider = page.get_by_role("slider", name="γ")
    slider.locator("../..").hover()
    page.mouse.down()
    track = page.get_by_test_id("stSlider").filter(has=slider).bounding_box()
    thumb = slider.locator("../..").bounding_box()
    assert track
    assert thumb
    for place in DRAG:
        page.mouse.move(track["x"] + track["width"] * place / 100, thumb["y"] + thumb["height"] / 2)
        take(160)
    times[-1] = 2500
    # One palette for all, so that only what changes is stored.
    palette = pictures[-1].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(HERE / "lab.gif", save_all=True, append_images=rest, duration=times, loop=0)


def main() -> None:
    command = [*QVIZ, "--no-browser", f"--port={(port := unused_port())}"]
    with serving(command, port) as site, chromium() as browser:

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
