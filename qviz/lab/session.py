"""One visitor's run, and what each of the player's commands does to it.

Python runs ahead of the screen. So a change from the sidebar waits here until the player,
holding still, says which step it shows, and the run forks at that step.
"""

from time import monotonic
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.diagnosis import diagnose
from qviz.figures.moment import Moment
from qviz.figures.prediction import mark
from qviz.figures.progress import MeasuredRun
from qviz.lab.exports import export
from qviz.lab.request import Request
from qviz.lab.tape import Tape
from qviz.run import Recipe, Run
from qviz.run.engine import engine_of
from qviz.run.timeline import NO_LIMIT
from qviz.saved import Bookmark, address_of
from qviz.saved.file import read_run_file
from qviz.saved.link import Link, read_query
from qviz.settings import SETTINGS, Settings
from qviz.worlds import World
from qviz.worlds.shelf import Shelf

SECONDS_PER_ANSWER = 0.12  # Long work comes in pieces, so that a slider is never kept waiting.
FRAMES_REMEMBERED = 1000


class Goal(NamedTuple):
    """Where a jump is heading: at least this many episodes, and at least this step."""

    episode: int = 0
    until: int = 0


class Lab:
    def __init__(self, link: Link, stage: str = "") -> None:
        """`stage` names the lesson that this Lab is for, if it is not the Lab page's own."""
        self.stage = stage
        self.shelf = Shelf()
        self.speed = link.speed
        self.answer: Json | None = None
        self.dragging = False  # A slider is in the user's hand, and must not be moved.
        self._wanted: dict[str, Any] = {}
        self._only_lower_epsilon = False
        self._seconds_to_show = 0.0
        self._load(link.bookmark, link.episodes)
        self.problems = link.problems
        self._untouched = True

    def open_world(self, world: World) -> None:
        """Start a new run in a world that another page has chosen."""
        self._wanted, self._untouched = {}, False
        self._begin(Run(world, self.run.algorithm.name).recipe)

    def _load(self, bookmark: Bookmark, episodes: int = 0) -> None:
        self._begin(bookmark.recipe)
        self._goal, self._furthest = Goal(episodes, bookmark.step), bookmark.furthest

    def _begin(self, recipe: Recipe) -> None:
        self._measured = MeasuredRun(Run.from_recipe(recipe))
        engine_of(self.run.algorithm).compile_in_background()
        self._world, self._id = self.shelf.put(recipe.world), uuid4().hex
        self._returns_before, self._goal = np.zeros(0), Goal()
        self.problems = []
        self._forked()

    def _begin_again(self, algorithm: str, settings: Settings) -> None:
        self._begin(Recipe(self.run.world, algorithm, settings))

    def _forked(self) -> None:
        """The recipe is new, and the step that the run is at goes on screen."""
        self._tape: Tape | None = None
        self._shown = self._furthest = self.run.steps
        self._sliders = self.run.settings_now
        self._settings_at: dict[int, Settings] = {}
        self._address = address_of(Bookmark(self.run.recipe))

    @property
    def run(self) -> Run:
        return self._measured.run

    @property
    def _limit(self) -> int:
        return self.run.algorithm.step_limit

    def on_screen(self) -> Run:
        """The run, at the step that the player last said it was showing."""
        self._measured.seek(self._shown)
        return self.run

    # The sidebar

    @property
    def controls(self) -> dict[str, Any]:
        """What each control should show: the step on screen, with any change still to be made."""
        chosen = {"world": self._world, "algorithm": self.run.algorithm.name}
        return chosen | self._sliders._asdict() | self._wanted

    @property
    def waiting(self) -> bool:
        """Whether the player should stop and send "apply"."""
        return bool(self._wanted)

    def want(self, name: str, value: Any, was: Any) -> None:
        """The user moved a control, which showed `was`."""
        self._wanted[name] = SETTINGS[name].check(value) if name in SETTINGS else value
        if name == "epsilon":
            self._only_lower_epsilon = value < was

    # The player

    def hear(self, request: Request) -> None:
        """Set `answer`. A request heard twice is carried out once."""
        if self.answer and self.answer["id"] == request.id:
            return
        self.dragging = request.dragging
        held = request.run and request.stage == self.stage
        if self._untouched and held and request.command != "open":
            # It holds a run from before the server restarted, and will send its link.
            self.answer = {"id": request.id, "lost": True}
            return
        self._untouched = False
        try:
            answer = self._carry_out(request)
        except InputError as error:
            answer = {"problem": str(error)}
            self._goal = Goal()  # Or a link whose step cannot be reached would be tried for ever.
        self.answer = {
            "id": request.id,
            "run": self._id,
            "stage": self.stage,
            "limit": self._limit,
            "address": self._address,
            "frameSeconds": self._tape.seconds_per_frame if self._tape else 0,
            "changes": [change.step for change in self.run.recipe.changes if change.settings],
            **answer,
        }

    def _carry_out(self, request: Request) -> Json:
        if request.command == "open":
            return self._open(request)
        if request.run != self._id:  # The player has just opened, or another page began this run.
            self._measured.seek(self._shown)
            return self._jump_to(request, self._goal)
        if max(request.shown, request.start, request.until) > self._limit:
            raise InputError(
                f"{self.run.algorithm.title} stops at step {self._limit:,} in the Lab."
            )
        self._shown, self._goal = request.shown, Goal()
        self._furthest = max(request.furthest, request.shown)
        self._sliders = self._settings_at.get(request.shown, self._sliders)
        if request.command not in ("report", "frames"):
            self._measured.seek(self._shown)
        answer: Json = getattr(self, f"_{request.command}")(request)
        return answer

    def _open(self, request: Request) -> Json:
        """A file or a link. If it is refused, the run on screen stays."""
        link = Link(read_run_file(request.file)) if request.file else read_query(request.link)
        if link.problems:
            raise InputError(link.problems[0])
        self._load(link.bookmark, link.episodes)
        return self._jump_to(request, self._goal)

    def _export(self, request: Request) -> Json:
        return {"export": export(self._measured, request, self._returns_before)}

    def _guess(self, request: Request) -> Json:
        return {"mark": mark(Moment(self.run, [], hide=True), request.text)}

    def _diagnose(self, request: Request) -> Json:
        return {"findings": diagnose(self.run)}

    def _report(self, request: Request) -> Json:
        return {}

    def _frames(self, request: Request) -> Json:
        tape = self._tape
        if tape and (tape.id, tape.step, tape.view) == (request.tape, request.start, request.view):
            answer: Json = {"tape": tape.id, "frames": []}
        else:
            tape, answer = self._new_tape(request, request.start)
        deadline = monotonic() + SECONDS_PER_ANSWER
        while len(answer["frames"]) < request.count and tape.step < self._limit:
            try:
                frame = self._frame(tape, min(tape.step + request.stride, self._limit))
            except InputError as error:
                # A student's code has failed. The steps before that can still be seen.
                self._tape = None
                return answer | ({"problem": str(error)} if tape.step == request.shown else {})
            answer["frames"].append(frame)
            if request.stride > 1 and monotonic() > deadline:
                break
        return answer

    def _apply(self, request: Request) -> Json:
        if not self.waiting:
            return {}
        self._make_changes()
        return self._show(request)

    def _make_changes(self) -> None:
        wanted, self._wanted, run = self._wanted, {}, self.run
        world = wanted.pop("world", self._world)
        algorithm = wanted.pop("algorithm", run.algorithm.name)
        if "epsilon" in wanted and self._only_lower_epsilon:
            # ε may have decayed past the slider, and dragging down must not raise it.
            wanted["epsilon"] = min(wanted["epsilon"], run.epsilon)

        if world != self._world:
            given = {"seed": run.settings.seed} | wanted
            self._begin(Run(self.shelf.take(world), algorithm, **given).recipe)
        elif algorithm != run.algorithm.name or any(SETTINGS[name].restarts for name in wanted):
            self._begin_again(algorithm, run.settings._replace(**wanted))
        else:
            recipe = run.recipe
            self._measured.set(**wanted)
            if run.recipe is not recipe:
                self._forked()

    def _reset(self, request: Request) -> Json:
        self._begin_again(self.run.algorithm.name, self.run.settings)
        return self._show(request)

    def _replay(self, request: Request) -> Json:
        self._make_changes()
        last, returns = self.run.last, self.run.episode_column("return").copy()
        self._begin_again(self.run.algorithm.name, self.run.settings)
        self._returns_before = returns
        return self._jump_to(request, Goal(last.episode if last else 0))

    def _steer(self, request: Request) -> Json:
        if self._shown < self._limit:
            self._measured.steer(request.action)
            self._forked()
        return self._show(request)

    def _jump(self, request: Request) -> Json:
        return self._jump_to(request, Goal(request.episode, request.until))

    def _jump_to(self, request: Request, goal: Goal) -> Json:
        """Go as far as there is time for. The player asks again until it gets there."""
        # Where showing a step is slow, fewer are shown on the way.
        run, deadline = self.run, monotonic() + max(SECONDS_PER_ANSWER, 2 * self._seconds_to_show)
        for step, episode in ((goal.until, NO_LIMIT), (self._limit, goal.episode)):
            while run.steps < step and run.finished_episodes < episode:
                self._measured.advance(min(run.steps + run.steps_at_a_time, step), episode)
                if monotonic() > deadline:
                    return self._show(request) | {"goal": goal._asdict()}
        return self._show(request)

    def _show(self, request: Request) -> Json:
        """An answer that puts the step that the run is at on screen."""
        step, started = self.run.steps, monotonic()
        _, answer = self._new_tape(request, step)
        self._seconds_to_show = monotonic() - started
        self._shown, self._furthest = step, max(self._furthest, step)
        self._sliders = self.run.settings_now
        return answer | {"show": step, "furthest": self._furthest}

    def _new_tape(self, request: Request, step: int) -> tuple[Tape, Json]:
        self._measured.seek(step)
        tape = self._tape = Tape(self._measured, request.view, self._returns_before)
        return tape, {"tape": tape.id, "scene": tape.scene, "frames": [self._frame(tape, step)]}

    def _frame(self, tape: Tape, step: int) -> Json:
        frame = tape.frame(step)
        self._settings_at.pop(step, None)
        self._settings_at[step] = self.run.settings_now
        if len(self._settings_at) > FRAMES_REMEMBERED:
            del self._settings_at[next(iter(self._settings_at))]
        return frame
