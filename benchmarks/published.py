"""A published site's size, start and play in Chromium, beside the served Lab.

python -m benchmarks.published [--seconds S]
"""

import argparse
import gzip
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile

from playwright.sync_api import Browser

from benchmarks.chromium import chromium
from benchmarks.frame_rate import LAB_STEP, opened, watch
from benchmarks.harness import QVIZ, serving, unused_port
from qviz.publish.site import publish

MOST_MEGABYTES, SECONDS_TO_PICTURE, SECONDS_TO_READY, SHARE_OF_THE_FRAMES = 15, 1, 5, 0.8
VISITS = 5
PLAYS = {
    "starter": "world=starter",
    "cliff": "world=cliff",
    "two on the cliff": "world=cliff&versus=sarsa",
    "the network": "world=starter&algorithm=dqn",
}
TIME_THE_START = """async () => {
  while (!document.querySelector(".qviz.ready")) await new Promise(requestAnimationFrame);
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  return [paint.startTime / 1000, performance.now() / 1000];
}"""
LONGEST_GAP = """async (seconds) => {
  let [last, longest] = [performance.now(), 0];
  for (const end = last + seconds * 1000; last < end; last = performance.now()) {
    await new Promise(requestAnimationFrame);
    longest = Math.max(longest, performance.now() - last);
  }
  return longest;
}"""


def time_the_start(browser: Browser, address: str) -> list[float]:
    """Median seconds to the first picture and to the Lab's boards, for visitors with no cache."""
    visits = []
    for _ in range(VISITS):
        with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
            page = context.new_page()
            page.goto(address, wait_until="commit")
            visits.append(page.evaluate(TIME_THE_START))
    return [float(median(each)) for each in zip(*visits, strict=True)]


def frames_a_second(browser: Browser, address: str, seconds: float) -> float:
    with opened(browser, f"{address}&speed=60", LAB_STEP) as page:
        page.get_by_role("button", name="Play", exact=True).click()
        return watch(page, LAB_STEP, seconds)["frames"]


def time_a_long_jump(browser: Browser, site: str) -> None:
    with opened(browser, f"{site}/?world=cliff&episodes=60000", LAB_STEP) as page:
        steps, gap = watch(page, LAB_STEP, 3)["steps"], page.evaluate(LONGEST_GAP, 3)
        asked = page.evaluate(
            "document.querySelector('[data-do=toggle]').click(), performance.now()"
        )
        page.wait_for_selector(".qviz[data-busy=false]", state="attached")
        wait = page.evaluate("performance.now()") - asked
    print(
        f"A long jump  {steps:,.0f} steps/s; the page is never busy for over {gap:.0f} ms; "
        f"Pause takes {wait:.0f} ms"
    )


def measure(browser: Browser, site: str, served: str, seconds: float) -> bool:
    (picture, ready), (_, usual) = (time_the_start(browser, each) for each in (site, served))
    print(f"New visitor  picture {picture:.2f} s, ready {ready:.1f} s (served: {usual:.1f} s)")
    met = [picture <= SECONDS_TO_PICTURE, ready <= SECONDS_TO_READY]
    for name, query in PLAYS.items():
        ours, usual = (frames_a_second(browser, f"{at}/?{query}", seconds) for at in (site, served))
        print(f"{name:17} {ours:4.1f} frames/s (served: {usual:4.1f})")
        met.append(ours >= SHARE_OF_THE_FRAMES * usual)
    time_a_long_jump(browser, site)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="How long to watch each play.")
    seconds, site_port, served_port = parser.parse_args().seconds, unused_port(), unused_port()
    web_space = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(site_port)]
    with TemporaryDirectory() as folder, TemporaryFile("w") as log:
        files = publish(Path(folder)).values()
        whole, packed = (sum(map(len, each)) / 1e6 for each in (files, map(gzip.compress, files)))
        print(f"The site  {packed:.1f} MB compressed, {whole:.1f} MB as it is")
        with (
            serving(web_space, site_port, Path(folder), log) as site,
            serving([*QVIZ, "--no-browser", f"--port={served_port}"], served_port) as served,
            chromium() as browser,
        ):
            met = measure(browser, site, served, seconds) and packed <= MOST_MEGABYTES
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
