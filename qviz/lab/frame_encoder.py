"""Runs as frames for the player: first everything, then only what changes."""

from collections.abc import Sequence
from dataclasses import asdict
from math import ceil
from uuid import uuid4

from qviz.errors import unknown
from qviz.figures.boards.arrangement import Arrangement, arrange, arrange_two
from qviz.figures.canvas import Canvas, Json, Marks
from qviz.figures.charts.chart import Chart
from qviz.figures.charts.episode_chart import EPISODE_CHARTS, GreyCurve, charts_for
from qviz.figures.charts.td_chart import TDChart
from qviz.figures.colours import DARK, LIGHT
from qviz.figures.moment import Moment
from qviz.figures.words.contrast import differing_terms, learner_names
from qviz.figures.words.exploring import status
from qviz.figures.words.prediction import question
from qviz.figures.words.steering import steering
from qviz.lab.commands import View
from qviz.lab.learner_painter import ONE_ROW_WIDTH, LearnerPainter
from qviz.lab.runs import Runs
from qviz.run import Run
from qviz.worlds.editing import brushes_for

SMALLEST_PANEL = 80  # Pixels.
# A backup's outcomes make the story taller by these shares. qviz/player/styles/backup.css agrees.
TALLER, TALLER_IN_ROWS = 0.42, 0.75


class FrameEncoder:
    """Makes a scene (the empty figures), then frames that hold only what has changed.

    Where the map changes in the middle of a run, that frame brings a new scene.
    """

    def __init__(self, runs: Sequence[Run], view: View) -> None:
        """Call `restart` before asking for a frame."""
        if view.chart and view.chart not in EPISODE_CHARTS:
            raise unknown("chart", view.chart, EPISODE_CHARTS)
        self.id, self.step = uuid4().hex, 0
        self._view, self._suited = view, _kind_of(runs)
        self._make_scene(runs)

    def _make_scene(self, runs: Sequence[Run]) -> None:
        view, is_alone = self._view, len(runs) == 1
        self._canvas, self._layouts = Canvas(), [run.world.layout for run in runs]
        palette, plans = DARK if view.dark else LIGHT, [self._plan(run, is_alone) for run in runs]
        charts, are_planners = charts_for(runs), all(run.algorithm.plans for run in runs)
        chart = view.chart if view.chart in charts else charts[0]
        self.learners = [
            LearnerPainter(run, view, n, is_alone, plans[n], palette) for n, run in enumerate(runs)
        ]

        size = max(view.chart_width, SMALLEST_PANEL), max(view.chart_height, SMALLEST_PANEL)
        self._td = TDChart(*size, palette, len(runs))
        self._episodes = EPISODE_CHARTS[chart](*size, palette, len(runs), chart)
        self._charts: list[Chart] = [c for c in (self._td, self._episodes) if c.panel in view.show]
        self._scene: Json = {
            "learners": [learner.take_scene() for learner in self.learners],
            "figures": {chart.panel: chart.figure() for chart in self._charts},
            "layout": plans[0].layout,
            "palette": asdict(palette),
            "charts": {"offered": charts, "chosen": chart},
            "plans": are_planners,
            "question": question(runs[0].algorithm),
            "predictable": self.learners[0].can_predict,
            "predicting": self.learners[0].is_predicting,
            "brushes": brushes_for(runs[0].world),
        }

    def _plan(self, run: Run, is_alone: bool) -> Arrangement:
        view, world, height = self._view, run.world.layout, self._view.height
        if is_alone and run.algorithm.plans and "equation" in view.show:
            height -= ceil(
                view.story_height * (TALLER_IN_ROWS if view.width < ONE_ROW_WIDTH else TALLER)
            )
        width, height = max(view.width, SMALLEST_PANEL), max(height, SMALLEST_PANEL)
        if is_alone:
            return arrange(world, width, height, alone=not {"world", "values"} <= set(view.show))
        return arrange_two(world, width, height + view.story_height, "equation" in view.show)

    def take_scene(self) -> Json:
        """The scene is sent only once, and is large, so the encoder does not keep it."""
        scene, self._scene = self._scene, {}
        return scene

    def suits(self, runs: Sequence[Run], view: View) -> bool:
        """Whether it can go on to draw these runs."""
        return view == self._view and _kind_of(runs) == self._suited

    def is_at(self, runs: Runs, step: int) -> bool:
        return runs is self._runs and step == self.step

    def restart(self, runs: Runs, grey_curve: GreyCurve | None) -> None:
        """Go on from wherever the runs now are. They may have jumped, changed, or be other runs."""
        self._runs, self._grey_curve, self.step = runs, grey_curve, runs.time
        if self._episodes in self._charts:
            self._episodes.restart(runs.measured, grey_curve)
        for learner, measured in zip(self.learners, runs.measured, strict=True):
            learner.restart(measured)
        self._td.smallest_reach = max(learner.scale.limit for learner in self.learners) / 100

    def frame(self, step: int) -> Json:
        """Go on to a step, and say what has changed on screen."""
        runs, own_steps = self._runs, self._runs.clock.steps_at(step)
        moments = [each.go_to(own) for each, own in zip(self.learners, own_steps, strict=True)]
        self.step = runs.time = step
        if [run.world.layout for run in runs] != self._layouts:
            self._make_scene(runs)
            self.restart(runs, self._grey_curve)
            return self.frame(step) | {"scene": self.take_scene()}
        for learner, moment in zip(self.learners, moments, strict=True):
            learner.paint(moment)
        for chart in self._charts:
            chart.paint_step(self._canvas, moments)
        self._tell(moments)
        patch = self._canvas.take_patch()
        for learner in self.learners:
            patch |= learner.canvas.take_patch()
        return {"step": step, "patch": patch}

    def _tell(self, moments: Sequence[Moment]) -> None:
        runs = [moment.run for moment in moments]
        agent = next((run for run in runs if not run.algorithm.plans), None)
        moves = steering(agent.world, agent.state) if agent else {"moves": [], "needsARow": False}
        marks = {**_position(runs), "steering": moves, "status": status(moments)}
        self._canvas.draw("run", "step", marks)
        if len(runs) == 1:
            self.learners[0].tell_in_full(moments[0])
            return
        names, differing = learner_names(runs), differing_terms(runs)
        next_steps = self._runs.clock.steps_at(self.step + 1)
        for n, (learner, run) in enumerate(zip(self.learners, runs, strict=True)):
            is_waiting = next_steps[n] == run.steps
            learner.tell_briefly(moments[n], moments[1 - n], names[n], differing, is_waiting)
            self._canvas.draw("run", n, _position([run]))


def _position(runs: Sequence[Run]) -> Marks:
    """What the player and the controls need to know of each step.

    For two learners at once, a setting is the first's, unless only the second uses it.
    """
    first, last = runs[0], runs[-1]
    episodes = [run.last.episode if run.last else 0 for run in (first, last)]
    position = {
        "episode": max(episodes),
        "episodeText": _one_or_both(str(episodes[0] or 1), str(episodes[1] or 1)),
        "finished": max(first.finished_episodes, last.finished_episodes),
        "epsilon": (first if first.uses("epsilon") else last).epsilon,
    }
    settings = first.settings._asdict()
    if first.algorithm is not last.algorithm:
        settings |= {n: getattr(last.settings, n) for n in settings if not first.algorithm.uses(n)}
    return {"position": position, "settings": settings}


def _one_or_both(first: str, second: str) -> str:
    return first if first == second else f"{first} and {second}"


def _kind_of(runs: Sequence[Run]) -> object:
    """Runs that agree in these differ in their scenes only if their maps have changed."""
    return [(run.recipe.world.layout, run.algorithm, run.settings.initial_q) for run in runs]
