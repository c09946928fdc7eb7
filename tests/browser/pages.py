"""The pages, in the words that a user would use.

They wait for an element with `wait_for`. While one is missing, `expect` describes the whole page
at every try, which slows the page that it is waiting for.
"""

import re
from collections import Counter

from playwright.sync_api import expect

from qviz import open_run
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief
from qviz.figures.words.equation import equation, equation_in_rows
from qviz.settings import SETTINGS

# No command is under way, and the address bar has caught up.
AT_REST = """() => {
  const { busy, address } = document.querySelector('.qviz').dataset;
  return busy === 'false' && address && location.href.endsWith(address);
}"""


# Each page's title, and something that is there once it has finished loading.
PAGES = {
    "Lab": ".qviz.ready:has([data-do=present]:visible)",
    "Lessons": ".lesson-text fieldset",
    "Compare": ".st-key-chart .js-plotly-plot",
    "Worlds": ".qviz-editor .js-plotly-plot",
    "Table or network": ".qviz.ready.two:has([data-do=toggle]:visible)",
    "Guide": '[data-testid="stMain"] .token',
}


def go_to_page(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    page.locator(PAGES[title]).first.wait_for(timeout=120_000)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


class Page:
    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).or_(self.button(name)).click()
        return download.value.path()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        # A long list has only the options that are near its view. A visitor's own worlds are last.
        wanted = self.page.get_by_role("option", name=option, exact=True)
        self.page.get_by_role("option").first.wait_for()
        if not wanted.count():
            self.page.get_by_role("listbox").evaluate(
                "(list) => list.scrollBy(0, list.scrollHeight)"
            )
        wanted.click()

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def hold(self, label):
        """Press on a slider's thumb. Gives a function that moves it to a share of its length."""
        widget = self.page.get_by_test_id("stSlider").filter(has=self.slider(label))
        thumb = self.slider(label).locator("../..")
        thumb.hover()
        self.page.mouse.down()
        box, level = widget.bounding_box(), thumb.bounding_box()

        def move(to):
            self.page.mouse.move(box["x"] + box["width"] * to, level["y"] + level["height"] / 2)
            return float(self.slider(label).input_value())

        return move

    def drag(self, label, to):
        """In one move, so that it is one change even during play."""
        value = self.hold(label)(to)
        self.page.mouse.up()
        return value


class ComparePage(Page):
    def __init__(self, page):
        self.page = page
        self.chart = page.locator(".st-key-chart .js-plotly-plot").first
        self.chart.wait_for(timeout=120_000)  # A new server may be compiling.

    def run(self, seeds, episodes):
        for name, number in (("Seeds", seeds), ("Episodes", episodes)):
            self.page.get_by_role("spinbutton", name=name).fill(str(number))
        self.press("Run")


class WorldsPage(Page):
    def __init__(self, page):
        self.page = page
        self.board = page.get_by_role("application")
        # Streamlit keeps a replaced widget after the new one until its script ends.
        self.text = page.get_by_label("The same world as text").first
        self.board.wait_for()
        expect(self.board).to_contain_text("goal")

    def paint(self, start, end, rows=4, columns=5):
        """One quick stroke between two cells, each a row and a column counted from 1."""
        self.board.wait_for()
        expect(self.board).to_contain_text("goal")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)  # The page has settled.
        box, mouse = self.board.bounding_box(), self.page.mouse
        for (row, column), then in ((start, mouse.down), (end, mouse.up)):
            across, down = (column - 0.5) / columns, (row - 0.5) / rows
            self.board.hover(position={"x": box["width"] * across, "y": box["height"] * down})
            then()

    def field(self, label):
        return self.page.locator("input").and_(self.page.get_by_label(label, exact=True)).first

    def enter(self, label, text):
        self.field(label).fill(text)
        self.page.keyboard.press("Enter")

    def upload(self, path):
        expect(self.page.get_by_test_id("stPopoverBody")).to_be_hidden()
        self.press("Upload")
        self.page.locator("input[type=file]").set_input_files(path)

    def type(self, text):
        self.text.fill(text)
        self.text.blur()

    def expect_map(self, *rows):
        written = "\n".join(['"""', *rows, '"""'])
        self.text.wait_for(state="attached")
        expect(self.text).to_have_value(re.compile(re.escape(written)))


class LabPage(Page):
    def __init__(self, page):
        self.page = page
        self.counter = page.get_by_test_id("step-count")
        self.counter.wait_for()

    @property
    def step(self):
        return int(self.counter.inner_text())

    def press(self, name, times=1):
        """The Lab's steering buttons are asked for first."""
        is_steering = name.startswith("Steer ") and self.button("More").is_visible()
        if is_steering and not self.button(name).is_visible():
            self.press_in_more("Steer")
        super().press(name, times)

    def press_in_more(self, name):
        super().press("More")
        super().press(name)

    def click_cell(self, row, column, rows=4, columns=5):
        board = self.page.get_by_role("img", name="The gridworld")
        box = board.bounding_box()
        x, y = box["width"] * (column - 0.5) / columns, box["height"] * (row - 0.5) / rows
        board.click(position={"x": x, "y": y})

    def export(self, name):
        self.press("More")
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path()

    def open_file(self, path):
        self.press("More")
        with self.page.expect_file_chooser() as chooser:
            self.press("Open…")
        chooser.value.set_files(path)

    def wait_past(self, step, timeout=None):
        reached = "([counter, step]) => Number(counter.textContent) > step"
        given = [self.counter.element_handle(), step]
        self.page.wait_for_function(reached, arg=given, timeout=timeout)

    def pause(self):
        self.press("Pause")
        self.button("Play").wait_for()
        return self.step

    def wait_for_marks(self, count):
        """The steps at which the scrubber marks a change, once there are this many."""
        marks = self.page.locator(".marks > i")
        expect(marks).to_have_count(count)
        return marks.evaluate_all("(all) => all.map((i) => +i.style.getPropertyValue('--at'))")

    def expect_to_show(self, run):
        """The step and every number of its update are those of this run, made in Python."""
        self.counter.wait_for(state="attached")
        expect(self.counter).to_have_text(str(run.steps))
        terms = self.page.get_by_test_id("equation").locator(".term")
        expect(terms).to_have_text([term.text for term in equation(Moment(run))])

    def expect_to_show_both(self, runs):
        for learner, run in enumerate(runs):
            part = self.page.get_by_test_id("learner").nth(learner)
            terms = [term.text for row in equation_in_rows(Moment(run)) for term in row]
            expect(part.get_by_test_id("equation").locator(".term")).to_have_text(terms)
            expect(part.get_by_test_id("sentence")).to_contain_text(f"step {run.steps:,}:")

    def expect_to_replay(self):
        """Once it is at rest, all that it shows is what its own link gives. Gives that run."""
        self.button("Play").wait_for()
        self.page.wait_for_function(AT_REST)
        run = open_run(self.page.url)
        self.expect_to_show(run)

        board = self.page.get_by_role("img", name="The value of each move")
        drawn = Counter(board.locator("text").all_text_contents())
        if run.algorithm.tabular and len(run.q) <= 20:  # Small worlds have room for their numbers.
            is_best = (run.q == run.q.max(axis=1, keepdims=True)) & run.world.standable[:, None]
            tried = run.q[(run.visits > 0) & is_best].tolist()
            assert any(Counter(brief(q, digits) for q in tried) <= drawn for digits in (2, 3))
        for name in filter(run.algorithm.uses, ("alpha", "gamma")):
            expect(self.slider(SETTINGS[name].label)).to_have_value(
                f"{getattr(run.settings, name):g}"
            )
        return run
