"""Pictures a second while a slider relearns the run, beside a plain st.plotly_chart fragment.

python -m benchmarks.relearning [--seconds S]
"""

import argparse
import sys

from playwright.sync_api import Browser

from benchmarks.frame_rate import LAB_STEP, PLAIN_STEP, both_apps, opened, watch

# The world, its episodes, and the pictures a second that it should reach.
CASES = (("starter", 100, 20), ("cliff", 500, 15))
SLIDERS = ("α", "γ", "Slip")


def dragged(browser: Browser, address: str, label: str, seconds: float) -> float:
    with opened(browser, address, LAB_STEP) as page:
        if label == "Slip":
            page.get_by_text("More settings").click()
            page.wait_for_timeout(1000)  # The panel opens, and the page reruns.
        slider = page.get_by_role("slider", name=label)
        slider.locator("../..").hover()
        page.mouse.down()
        rate: float = slider.evaluate("(slider, seconds) => watchDrag(slider, seconds)", seconds)
        return rate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="How long each drag lasts.")
    seconds, met = parser.parse_args().seconds, True
    with both_apps() as (browser, lab, plain):
        for world, episodes, target in CASES:
            query = f"?world={world}&episodes={episodes}&relearn=on"
            with opened(browser, f"{plain}/{query}&play", PLAIN_STEP) as page:
                usual = watch(page, PLAIN_STEP, seconds)["frames"]
            print(f"{world}, {episodes} episodes\n  plain fragment  {usual:5.1f} pictures/s")
            for label in SLIDERS:
                rate = dragged(browser, f"{lab}/{query}", label, seconds)
                print(f"  the Lab, {label:6} {rate:5.1f} pictures/s   (target {target})")
                met &= rate >= target
    print("Targets met." if met else "A target was missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
