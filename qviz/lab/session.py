"""One visitor's run, and what each of the player's commands does to it.

Python runs ahead of the screen. So a change from the sidebar waits here until the player,
holding still, says which step it shows, and the run forks at that step.
"""

from time import monotonic
from typing import Any
from uuid import uuid4

import numpy as np

from qviz.figures.canvas import Json
from qviz.figures.progress import MeasuredRun
from qviz.lab.link import Link
from qviz.lab.request import STEP_LIMIT, Request
from qviz.lab.tape import Tape
from qviz.run import Run
from qviz.run.engine import engine_of
from qviz.settings import SETTINGS, Settings

SECONDS_PER_ANSWER = 0.12  # Long work comes in pieces, so that a slider is never kept waiting.
FRAMES_REMEMBERED = 1000


class Lab:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.answer: Json | None = None
        self.dragging = False  # A slider is in the user's hand, and must not be moved.
        self._wanted: dict[str, Any] = {}
        self._only_lower_epsilon = False
        self._begin(link.world, link.algorithm, link.settings)

    def _begin(self, world: str, algorithm: str, settings: dict[str, Any]) -> None:
        self._measured = MeasuredRun(Run(world, algorithm, **settings))
        engine_of(self.run.algorithm).compile_in_background()
        self._world, self._id = world, uuid4().hex
        self._returns_before = np.zeros(0)
        self._forked()

    def _forked(self) -> None:
        """The run has no future now, and the step that it is at goes on screen."""
        self._tape: Tape | None = None
        self._shown = self._furthest = self.run.steps
        self._sliders = self.run.settings_now
        self._settings_at: dict[int, Settings] = {}

    @property
    def run(self) -> Run:
        return self._measured.run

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
        if request.run == self._id:
            self._follow(request)
            answer = getattr(self, f"_{request.command}")(request)
        else:  # The player has just opened, or holds a run from before the server restarted.
            answer = self._show(request, self._shown)
        self.answer = {
            "id": request.id,
            "run": self._id,
            "limit": STEP_LIMIT,
            "changes": [change.step for change in self.run.recipe.changes if change.settings],
            **answer,
        }

    def _follow(self, request: Request) -> None:
        self._shown = request.shown
        self._furthest = max(request.furthest, request.shown)
        self._sliders = self._settings_at.get(request.shown, self._sliders)

    def _report(self, request: Request) -> Json:
        return {}

    def _frames(self, request: Request) -> Json:
        tape = self._tape
        if tape and (tape.id, tape.step, tape.view) == (request.tape, request.start, request.view):
            answer: Json = {"tape": tape.id, "frames": []}
        else:
            tape, answer = self._new_tape(request, request.start)
        deadline = monotonic() + SECONDS_PER_ANSWER
        while len(answer["frames"]) < request.count and tape.step < STEP_LIMIT:
            answer["frames"].append(self._frame(tape, min(tape.step + request.stride, STEP_LIMIT)))
            if request.stride > 1 and monotonic() > deadline:
                break
        return answer

    def _apply(self, request: Request) -> Json:
        if not self.waiting:
            return {}
        wanted, self._wanted = self._wanted, {}
        self._measured.seek(self._shown)
        world = wanted.pop("world", self._world)
        algorithm = wanted.pop("algorithm", self.run.algorithm.name)
        if "epsilon" in wanted and self._only_lower_epsilon:
            # ε may have decayed past the slider, and dragging down must not raise it.
            wanted["epsilon"] = min(wanted["epsilon"], self.run.epsilon)

        settings = self.run.settings._asdict() | wanted
        if world != self._world:
            self._begin(world, algorithm, {"seed": self.run.settings.seed} | wanted)
        elif algorithm != self.run.algorithm.name or any(SETTINGS[n].restarts for n in wanted):
            self._begin(world, algorithm, settings)
        else:
            recipe = self.run.recipe
            self._measured.set(**wanted)
            if self.run.recipe is not recipe:
                self._forked()
        return self._show(request, self.run.steps)

    def _reset(self, request: Request) -> Json:
        self._measured.seek(self._shown)
        self._begin(self._world, self.run.algorithm.name, self.run.settings._asdict())
        return self._show(request, 0)

    def _replay(self, request: Request) -> Json:
        self._apply(request)
        self._measured.seek(self._shown)
        last, returns = self.run.last, self.run.episode_column("return").copy()
        self._reset(request)
        self._returns_before = returns
        return self._jump_to(request, last.episode if last else 0)

    def _steer(self, request: Request) -> Json:
        self._measured.seek(self._shown)
        if self._shown < STEP_LIMIT:
            self._measured.steer(request.action)
            self._forked()
        return self._show(request, self.run.steps)

    def _jump(self, request: Request) -> Json:
        self._measured.seek(self._shown)
        return self._jump_to(request, request.episode)

    def _jump_to(self, request: Request, episode: int) -> Json:
        """Go as far as there is time for. The player asks again until it gets there."""
        run, deadline = self.run, monotonic() + SECONDS_PER_ANSWER
        while run.finished_episodes < episode and run.steps < STEP_LIMIT and monotonic() < deadline:
            self._measured.advance(min(run.steps + run.steps_at_a_time, STEP_LIMIT), episode)
        return self._show(request, run.steps) | {"jumpingTo": episode}

    def _show(self, request: Request, step: int) -> Json:
        """An answer that puts a step on screen."""
        _, answer = self._new_tape(request, step)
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
