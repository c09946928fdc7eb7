"""The Lab in Firefox, and in WebKit, which is the engine of the browsers on an iPhone.

These use only the player's own markup and the sliders' labels, so that they suit any host.
"""

from contextlib import suppress

import pytest
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.harness import QVIZ, serving, unused_port
from qviz import Run
from qviz.figures.moment import Moment
from qviz.figures.words.equation import equation, equation_in_rows
from qviz.settings import SETTINGS
from tests.hosts.browsers import BROWSERS, started

# Selenium's own WebKitGTK class makes the call that it warns of.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")

PATIENCE_SECONDS = 30
LAPTOP, PROJECTOR = (1280, 720), (1920, 1080)
NARROW = (500, 760)  # Firefox's window goes no narrower.
WIDTH_ON_A_PHONE = 343  # The player's, on a screen of 375.
STEP_COUNT = '[data-testid="step-count"]'
TERMS = '[data-testid="equation"] .term'

# WebKit's driver has no log of errors, and cannot run a script before the page's own.
COLLECT_ERRORS = """
window.uncaught = [];
addEventListener("error", ({ message }) => uncaught.push(message));
addEventListener("unhandledrejection", ({ reason }) => uncaught.push(String(reason)));
"""

# A menu is cut if it is smaller than a copy that is free to fit the chosen words, or if it
# reaches outside the heading that holds it.
CUT_MENUS = """
const menus = [...document.querySelectorAll(".qviz select")].filter((menu) => menu.offsetWidth);
const cut = menus.filter((menu) => {
  const copy = menu.cloneNode();
  copy.append(menu.selectedOptions[0].cloneNode(true));
  copy.style.cssText = "position: absolute; width: auto; height: auto; max-width: none";
  menu.after(copy);
  const [needed, own, room] = [copy, menu, menu.parentNode].map((e) => e.getBoundingClientRect());
  copy.remove();
  const excesses = [needed.width - own.width, needed.height - own.height];
  return Math.max(...excesses, own.right - room.right, own.bottom - room.bottom) > 0.5;
});
return { shown: menus.length, cut: cut.map((menu) => menu.selectedOptions[0].text) };
"""


class Lab:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address.rstrip("/")

    def open(self, query="", size=LAPTOP):
        self.driver.get("about:blank")
        self.resize(*size)
        self.driver.get(f"{self.address}/?{query}")
        self.driver.execute_script(COLLECT_ERRORS)
        self.wait_until_idle()

    def resize(self, width, height):
        """Gives the page this size, whatever the window's bars take."""
        window, (across, down) = self.driver.get_window_size(), self.size()
        self.driver.set_window_size(
            width + window["width"] - across, height + window["height"] - down
        )
        self.expect(self.size, [width, height])

    def narrow_to_a_phone(self):
        self.resize(*NARROW)
        script = f"arguments[0].style.width = '{WIDTH_ON_A_PHONE}px'"
        self.driver.execute_script(script, self.find(".qviz"))

    def size(self):
        return self.driver.execute_script("return [innerWidth, innerHeight]")

    def uncaught_errors(self):
        return self.driver.execute_script("return window.uncaught?.splice(0) ?? []")

    def wait_for(self, condition, what=""):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, poll_frequency=0.05)
        return wait.until(lambda _: condition(), f"Waited for {what}")

    def expect(self, read, wanted):
        """Waits for a value, and shows the difference if it never comes."""
        with suppress(TimeoutException):
            self.wait_for(lambda: read() == wanted)
        assert read() == wanted

    def find(self, selector):
        return self.wait_for(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def wait_until_idle(self):
        self.find('.qviz.ready[data-busy="false"]')

    def texts(self, selector):
        """In one call, since the player may replace the elements between two."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, f".qviz {selector}")

    def measure(self, selector, *properties):
        return [self.find(f".qviz {selector}").get_property(name) for name in properties]

    def button(self, name):
        path = f'.//button[normalize-space()="{name}"]'
        return self.wait_for(lambda: self.find(".qviz").find_element(By.XPATH, path), name)

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()

    def type(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    @property
    def step(self):
        return int(*self.texts(STEP_COUNT))

    def expect_to_show(self, run):
        """The step and every number of its update are those of this run, made in Python."""
        terms = [term.text for term in equation(Moment(run))]
        self.expect(lambda: (self.step, self.texts(TERMS)), (run.steps, terms))

    def expect_whole_menus(self, count):
        self.expect(lambda: self.driver.execute_script(CUT_MENUS), {"shown": count, "cut": []})

    def expect_to_show_both(self, runs):
        rows = [row for run in runs for row in equation_in_rows(Moment(run))]
        terms = [term.text for row in rows for term in row]
        self.expect(lambda: (self.step, self.texts(TERMS)), (runs[0].steps, terms))


@pytest.fixture(scope="module", params=["served", "published"])
def lab_address(request, tmp_path_factory):
    if request.param == "published":
        yield request.getfixturevalue("site")
        return
    port, log_path = unused_port(), tmp_path_factory.mktemp("server") / "log"
    command = [*QVIZ, "--no-browser", f"--port={port}"]
    with log_path.open("w") as log, serving(command, port, output=log) as address:
        yield address
    assert "Traceback" not in log_path.read_text("utf-8")


# Its scope is wider than that of `lab_address`, so each browser starts once for all the hosts.
@pytest.fixture(scope="session", params=list(BROWSERS))
def driver(request, tmp_path_factory):
    with started(request.param, tmp_path_factory.mktemp(request.param)) as driver:
        yield driver


@pytest.fixture
def lab(driver, lab_address):
    """Any error that the page does not catch fails the test."""
    lab = Lab(driver, lab_address)
    yield lab
    errors = lab.uncaught_errors()
    driver.get("about:blank")  # Or a Lab that was left playing would slow the other tests.
    assert errors == []


def test_buttons_keys_and_a_slider_show_the_run_that_python_makes(lab):
    lab.open("world=cliff&alpha=0.25&seed=3")
    run = Run("cliff", alpha=0.25, seed=3)
    lab.expect_to_show(run)
    lab.press("Step", 5)
    lab.expect_to_show(run.seek(5))
    lab.press("Back", 2)
    lab.expect_to_show(run.seek(3))
    lab.type("s")
    lab.expect_to_show(run.seek(4))
    lab.type(Keys.PAGE_UP)
    lab.expect_to_show(run.seek(3))
    lab.press("Jump")
    lab.expect_to_show(run.train(100))

    lab.press("Play")
    lab.wait_for(lambda: lab.step > run.steps + 5, "play to advance")
    lab.press("Pause")
    lab.button("Play")
    lab.expect_to_show(run.seek(lab.step))

    slider = lab.find(f'input[type="range"][aria-label="{SETTINGS["alpha"].label}"]')
    lab.driver.execute_script("arguments[0].focus()", slider)
    lab.type(Keys.ARROW_RIGHT * 3)
    lab.expect(lambda: slider.get_property("value"), "0.28")
    lab.press("Step")
    lab.expect_to_show(run.set(alpha=0.28).seek(run.steps + 1))


def test_two_learners_step_together_their_menus_are_whole_and_more_and_share_open(lab):
    long_names = "algorithm=expected-sarsa&versus.alpha=0.15&versus.gamma=0.85"
    lab.open(f"{long_names}&view=world,soft&step=5")
    runs = [Run(algorithm="expected-sarsa", **own) for own in ({}, {"alpha": 0.15, "gamma": 0.85})]
    lab.expect_to_show_both([run.seek(5) for run in runs])
    lab.press("Step")
    lab.expect_to_show_both([run.seek(6) for run in runs])
    lab.expect_whole_menus(4)

    lab.press("More")
    lab.expect(lab.button("Save").is_displayed, True)
    lab.press("More")
    lab.expect(lab.button("Save").is_displayed, False)

    lab.press("Share")
    lab.expect(lab.find('.qviz [data-part="qr"]').is_displayed, True)
    [height] = lab.measure(".share", "offsetHeight")
    assert height < LAPTOP[1]

    lab.type(Keys.ESCAPE)
    lab.narrow_to_a_phone()
    lab.expect_whole_menus(4)


def test_one_learners_menus_show_their_words_in_full_on_a_laptop_and_a_phone(lab):
    lab.open("algorithm=expected-sarsa&view=soft&chart=arrows&speed=10000")
    lab.expect_whole_menus(3)
    lab.narrow_to_a_phone()
    lab.expect_whole_menus(3)


def test_on_a_projector_the_equation_fits_and_the_pointer_finds_its_cell(lab):
    lab.open("step=412&present=on", PROJECTOR)
    lab.expect_to_show(Run().seek(412))
    lab.find(".qviz.presenting")
    needed, room = lab.measure(".story", "scrollWidth", "clientWidth")
    assert needed <= room

    x, y = 470, 200  # Browsers disagree on where a zoomed element is, so this is a fixed place.
    mouse = ActionBuilder(lab.driver, duration=0)
    mouse.pointer_action.move_to_location(1, 1)  # It may be at that place already.
    mouse.pointer_action.move_to_location(x, y)
    mouse.perform()
    lab.expect(lambda: lab.texts(".card > b"), ["Q-values: row 1, column 3"])
    left, top = lab.measure(".card", "offsetLeft", "offsetTop")
    zoom = PROJECTOR[0] / LAPTOP[0]
    assert (left * zoom, top * zoom) == pytest.approx((x, y), abs=30)
