"""One run in the Lab: the step that is on screen, and the frames that the player is given."""

from math import inf
from time import monotonic, thread_time
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.progress import MeasuredRun
from qviz.lab.pace import Batch, Crowd, Pace
from qviz.lab.request import Request
from qviz.lab.tape import Tape
from qviz.mdp import Floats
from qviz.run import Recipe, Run
from qviz.run.engine import engine_of
from qviz.run.timeline import NO_LIMIT
from qviz.saved import Bookmark, address_of
from qviz.settings import Settings

SECONDS_PER_ANSWER = 0.08  # Long work comes in pieces, so that nobody is kept waiting.
FRAMES_REMEMBERED = 600  # As many as the player holds.


class Goal(NamedTuple):
    """Where a jump is heading: at least this many episodes, and at least this step."""

    episode: int = 0
    until: int = 0


class Take:
    def __init__(self, recipe: Recipe, returns_before: Floats | None = None) -> None:
        """`returns_before` are those of a run that this one replays."""
        self.id = uuid4().hex
        self.measured = MeasuredRun(Run.from_recipe(recipe))
        self.returns_before = np.zeros(0) if returns_before is None else returns_before
        self.goal = Goal()  # Where the run is to open, once a player asks for it.
        self.tape: Tape | None = None
        self.pace = Pace()
        self._seconds_to_show = 0.0
        engine_of(self.run.algorithm).compile_in_background()
        self._forked()

    def _forked(self) -> None:
        """The recipe is new, and the step that the run is at goes on screen."""
        self.shown = self.furthest = self.run.steps
        self.settings_shown = self.run.settings_now
        self.address = address_of(Bookmark(self.run.recipe))
        self._settings_at: dict[int, Settings] = {}

    @property
    def run(self) -> Run:
        """It is often ahead of the screen."""
        return self.measured.run

    @property
    def limit(self) -> int:
        return self.run.algorithm.step_limit

    def on_screen(self) -> Run:
        self.measured.seek(self.shown)
        return self.run

    def note_position(self, request: Request) -> None:
        if max(request.shown, request.start, request.until) > self.limit:
            raise InputError(f"{self.run.algorithm.title} stops at step {self.limit:,} in the Lab.")
        self.shown, self.goal = request.shown, Goal()
        self.furthest = max(request.furthest, request.shown)
        self.settings_shown = self._settings_at.get(request.shown, self.settings_shown)

    def set(self, **settings: float) -> None:
        recipe = self.on_screen().recipe
        self.measured.set(**settings)
        if self.run.recipe is not recipe:
            self._forked()

    def steer(self, action: int) -> None:
        if self.on_screen().steps < self.limit:
            self.measured.steer(action)
            self._forked()

    def jump(self, request: Request, goal: Goal) -> Json:
        """Go as far as there is time for. The player asks again until it gets there."""
        run = self.on_screen()
        # Where showing a step is slow, fewer are shown on the way.
        deadline = monotonic() + max(SECONDS_PER_ANSWER, 2 * self._seconds_to_show)
        for step, episode in ((goal.until, NO_LIMIT), (self.limit, goal.episode)):
            while run.steps < step and run.finished_episodes < episode:
                self.measured.advance(min(run.steps + run.steps_at_a_time, step), episode)
                if monotonic() > deadline:
                    return self.show(request) | {"goal": goal._asdict()}
        return self.show(request)

    def show(self, request: Request) -> Json:
        """An answer that puts the step that the run is at on screen."""
        started, step = thread_time(), self.run.steps
        answer = self._cut(request, step)
        self._seconds_to_show = thread_time() - started
        self.shown, self.furthest = step, max(self.furthest, step)
        self.settings_shown = self.run.settings_now
        return answer | {"show": step, "furthest": self.furthest}

    def frames(self, request: Request) -> Json:
        """From the request's start: the end of the player's tape, or anywhere else."""
        tape = self._held_tape(request)
        if tape and tape.step == request.start:
            return {"tape": tape.id, "frames": []}
        return self._cut(request, request.start)

    def extend(self, answer: Json, batch: Batch, seconds: float = inf) -> Json:
        """Add the frames that come next, until the answer has a batch of them."""
        tape, frames, started = self.tape, answer["frames"], monotonic()
        assert tape
        first, added = tape.step, 0
        while len(frames) < batch.frames and tape.step < self.limit:
            step = min(first + round((added + 1) * batch.stride), self.limit)
            try:
                frames.append(self._frame(tape, step))
            except InputError as error:
                # A student's code has failed. The steps before that can still be seen.
                self.tape = None
                return answer | ({"problem": str(error)} if tape.step == self.shown else {})
            added += 1
            if monotonic() - started > seconds:
                break
        if added:
            self.pace.note((monotonic() - started) / added)
        return answer

    def play_on(self, answer: Json, speed: float, crowd: Crowd) -> Json:
        return self.extend(answer, self.pace.batch(speed, crowd), SECONDS_PER_ANSWER)

    def _held_tape(self, request: Request) -> Tape | None:
        tape = self.tape
        return tape if tape and tape.id == request.tape and tape.suits(request.view) else None

    def _cut(self, request: Request, step: int) -> Json:
        """A frame that does not follow the last. It comes with a scene only if that has changed."""
        self.measured.seek(step)
        answer: Json = {"cut": True}
        if tape := self._held_tape(request):
            tape.cut()
        else:
            tape = self.tape = Tape(self.measured, request.view, self.returns_before)
            answer["scene"] = tape.take_scene()
        started, frame = monotonic(), self._frame(tape, step)
        if not self.run.algorithm.tabular:  # Every frame of a network changes as much as this.
            self.pace.note(monotonic() - started)
        return answer | {"tape": tape.id, "frames": [frame]}

    def _frame(self, tape: Tape, step: int) -> Json:
        frame = tape.frame(step)
        self._settings_at.pop(step, None)
        self._settings_at[step] = self.run.settings_now
        if len(self._settings_at) > FRAMES_REMEMBERED:
            del self._settings_at[next(iter(self._settings_at))]
        return frame
