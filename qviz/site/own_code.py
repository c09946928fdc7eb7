"""Build it, in the browser. Only the published page, and only its Run button, reaches this."""

import linecache
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from pathlib import Path
from tempfile import mkdtemp

from qviz.agent.algorithm import as_algorithm, true_rule
from qviz.agent.check import Report, check_functions
from qviz.agent.code import load_code
from qviz.agent.errors import AgentError
from qviz.algorithms import AGENT, DEFAULT_ALGORITHM
from qviz.algorithms.algorithm import Algorithm
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.run import Recipe, Run
from qviz.saved import Bookmark
from qviz.worlds import DEFAULT_WORLD, load_world

FILE_NAME = "Your code"  # Messages begin with it.
STEPS_TRIED = 300
SECONDS_TO_LOAD = 3.0
LONGEST_CODE, MOST_PRINTED = 50_000, 2_000  # Characters.


class Printed(StringIO):
    """Keeps only the start, since an endless loop can print a great deal."""

    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


class OwnCode:
    def __init__(self) -> None:
        self._algorithm: Algorithm | None = None
        self._folder = ""

    def run(self, source: str) -> Json:
        """The verdicts of `qviz check`. Wrong code can be watched too, if it runs at all."""
        self._algorithm = None
        with redirect_stderr(Printed()) as printed:
            try:
                reports = self._check(source)
            except AgentError as error:
                reports = [Report(False, str(error), has_run=False)]
        return {
            "reports": [report._asdict() for report in reports],
            "passed": all(report.passed for report in reports),
            "printed": printed.getvalue(),
            "canLearn": self._algorithm is not None,
        }

    def _check(self, source: str) -> list[Report]:
        if len(source) > LONGEST_CODE:
            raise AgentError(f"Your code can be at most {LONGEST_CODE:,} characters long.")
        self._folder = self._folder or mkdtemp()
        (file := Path(self._folder, FILE_NAME)).write_text(source, "utf-8", errors="replace")
        linecache.clearcache()  # Or an edit of the same length could be taken for the old text.
        reports = check_functions(code := load_code(file, SECONDS_TO_LOAD))
        if not code.may_have_misnamed_chooser:  # The lesson asks only for update_q.
            reports = [report for report in reports if report.text != code.no_chooser_note]
        if all(report.has_run for report in reports):
            self._algorithm = as_algorithm(code)
        if self._algorithm and all(report.passed for report in reports):
            reports += _faults_in_learning(self._algorithm)
        return reports

    def beside_the_true_rule(self, recipe: Recipe) -> Bookmark:
        if not self._algorithm:
            raise InputError("Press Run to load your code.")
        own = replace(recipe, algorithm=AGENT, agent=self._algorithm)
        return Bookmark(own, versus=replace(recipe, algorithm=DEFAULT_ALGORITHM, agent=true_rule()))


def _faults_in_learning(algorithm: Algorithm) -> list[Report]:
    """The cases use five states and one move each. Some faults show only in a real run."""
    world = load_world(DEFAULT_WORLD)
    settings = world.settings_with({"alpha": 0.3, "epsilon": 1, "epsilon_decay": 1})
    run = Run.from_recipe(Recipe(world, AGENT, settings, agent=algorithm))
    for number in range(1, STEPS_TRIED + 1):
        try:
            run.step()
            fault = run.detail.brief and f"{run.detail.effect.replace('*', '')}."
        except AgentError as error:
            fault = f"it failed.\n{error}"
        if fault:
            return [Report(False, f"But at step {number} of a real run, {fault}")]
    return []
