"""The runs in the Lab, and the frames of them that the player is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Self

import numpy as np

from qviz.errors import InputError
from qviz.exact.path import walk
from qviz.figures.canvas import Json
from qviz.figures.charts.episode_chart import GreyCurve
from qviz.figures.numbers import describe_settings
from qviz.lab.commands import Jump, Request
from qviz.lab.controls import describe_world
from qviz.lab.frame_budget import FrameBudget, ServerLoad
from qviz.lab.frame_encoder import FrameEncoder
from qviz.lab.runs import Runs
from qviz.rl.mdp import Floats
from qviz.run import Recipe, Run
from qviz.saved import Bookmark
from qviz.saved.link import address_for, write_query
from qviz.worlds import TaxiWorld

SECONDS_PER_ANSWER = 0.08  # Long work comes in pieces, so that nobody is kept waiting.
SECONDS_TO_RELEARN = 0.3  # A relearned run is best seen whole, so its first piece is longer.
AT_LIMIT = "A run in the Lab stops at {:,} steps. Go back, or reset."


@dataclass
class EarlierRun:
    """A run that this one is compared with. Its episodes are the grey curve."""

    bookmark: Bookmark
    episode_log: Floats
    unfinished: Run | None = None  # A link holds no log, so its earlier run is trained again.

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(Bookmark(run.recipe, run.steps), run.episode_log.copy())

    @classmethod
    def saved(cls, bookmark: Bookmark) -> Self:
        run = Run.from_recipe(bookmark.recipe).branch()
        return cls(bookmark, run.episode_log, run)

    def name(self, now: Recipe) -> str:
        """Such as "before: γ 0.9", where one thing alone has changed."""
        was = self.bookmark.recipe
        settings = was.settings_unlike(now).items()
        changed = [describe_settings({name: value}) for name, value in settings]
        if was.algorithm != now.algorithm:
            changed.append(was.find_algorithm().title)
        is_one_thing = len(changed) == 1 and not was.changes and not now.changes
        return f"before: {changed[0]}" if is_one_thing else "before"

    def train_a_little(self) -> None:
        assert self.unfinished
        run, last = self.unfinished, self.bookmark.step
        run.advance(min(run.steps + run.steps_at_a_time, last))
        if run.steps == last:
            self.episode_log, self.unfinished = run.episode_log.copy(), None


class Playback:
    def __init__(
        self, bookmark: Bookmark, earlier: EarlierRun | None, encoder: FrameEncoder | None
    ) -> None:
        """The last runs' `encoder` is used again if these have the same boards and charts."""
        self.runs = Runs(bookmark)  # Often ahead of the step on screen. `at` brings them back.
        self.earlier, self.encoder = earlier if len(self.runs) == 1 else None, encoder
        self._budget = FrameBudget()
        self._seconds_to_show = 0.0
        self._described: list[object] = []
        self._address, self._changes = "", list[int]()
        self._failure: tuple[int, str] | None = None  # Where a student's code fails, and how.

    @property
    def limit(self) -> int:
        return self._failure[0] if self._failure else self.runs.step_limit

    @property
    def grey_curve(self) -> GreyCurve | None:
        earlier, recipe = self.earlier, self.runs[0].recipe
        if not earlier or earlier.bookmark.recipe.find_algorithm().plans:  # It had no returns.
            return None
        return GreyCurve(earlier.episode_log, earlier.name(recipe))

    def describe(self, load: ServerLoad) -> Json:
        """What every answer says about the runs."""
        runs, news = self.runs, Json()
        if (described := [runs.clock, *(run.recipe for run in runs)]) != self._described:
            bookmark, earlier = runs.bookmark(), self.earlier.bookmark if self.earlier else None
            self._address = address_for(write_query(bookmark, earlier))
            self._described, news = described, {"furthest": bookmark.furthest}
            news["world"] = describe_world(bookmark.recipe.world)
            changes = (
                (n, change) for n, run in enumerate(runs) for change in run.recipe.all_changes
            )
            self._changes = sorted(
                {runs.clock.time_of(n, c.step) for n, c in changes if not c.is_only_a_move}
            )
        return news | {
            "address": self._address,
            "limit": self.limit,
            "atLimit": self._failure[1] if self._failure else AT_LIMIT.format(self.limit),
            "nearby": self._budget.nearby(load),
            "changes": self._changes,
        }

    def check_step(self, step: int) -> None:
        for algorithm in (run.algorithm for run in self.runs):
            if step > algorithm.step_limit:
                raise InputError(
                    f"{algorithm.title} stops at step {algorithm.step_limit:,} in the Lab."
                )

    def at(self, step: int) -> Runs:
        self.check_step(step)
        self.runs.seek(step)
        return self.runs

    def set(self, step: int, settings: Sequence[Mapping[str, float]]) -> None:
        self.at(step).set(settings)
        self._failure = None

    def paint(self, step: int, cell: int, brush: str) -> None:
        self.at(step).paint(cell, brush)
        self._failure = None

    def steer(self, step: int, action: int) -> None:
        if self.at(step).time < self.limit:
            self.runs.steer(action)
            self._failure = None

    def jump(self, goal: Jump, request: Request, patiently: bool = False) -> Json:
        """Go as far as there is time for. The player asks again until it gets there."""
        self.check_step(goal.until)
        # Where a picture is slow to draw, each piece is longer, so that drawing does not dominate.
        seconds = SECONDS_TO_RELEARN if patiently else SECONDS_PER_ANSWER
        deadline = monotonic() + max(seconds, 2 * self._seconds_to_show)
        while self._go_toward(goal):
            if monotonic() > deadline:
                return self.show(request) | {"goal": {"episode": goal.episode, "until": goal.until}}
        return self.show(request) | {"goal": None}

    def _go_toward(self, goal: Jump) -> bool:
        """Do a little of the work, and say whether there was any to do."""
        runs = self.runs
        if self.earlier and self.earlier.unfinished:
            self.earlier.train_a_little()
        elif runs.time < goal.until:
            runs.seek(min(runs.time + runs.steps_at_a_time, goal.until))
        elif runs.time < self.limit and any(run.finished_episodes < goal.episode for run in runs):
            runs.train(min(runs.steps_at_a_time, self.limit - runs.time), goal.episode)
        else:
            return False
        return True

    def show(self, request: Request) -> Json:
        """An answer that tells the player to show the step that the runs are at."""
        started, step = monotonic(), self.runs.time
        answer = self._restart_frames(step, request)
        self._seconds_to_show = monotonic() - started
        return answer | {"show": step}

    def show_start(self, request: Request) -> Json:
        self.earlier = None
        self.at(0)
        return self.show(request)

    def frames_from(self, step: int, request: Request) -> Json:
        """Begin an answer at a step. That step's own frame is left out if the player has it."""
        encoder = self._encoder_held(request)
        if encoder and encoder.is_at(self.runs, step):
            return {"encoder": encoder.id, "frames": []}
        return self._restart_frames(step, request)

    def test(self, attempt: int, request: Request) -> Json:
        """For each learner, the steps of one walk along its arrows."""
        answer, walks = self._restart_frames(request.step, request), []
        assert self.encoder
        for painter, run in zip(self.encoder.learners, self.runs, strict=True):
            q, rng = (
                painter.go_to(run.steps).arrows,
                np.random.default_rng([run.settings.seed, attempt]),
            )
            # Taxi goes on with its errand, since that is the one whose arrows are on show.
            start = run.state if isinstance(run.world, TaxiWorld) else None
            walked = walk(run.world, q, run.settings.max_steps, rng, start)
            walks.append(painter.walk_channels(walked))
        return answer | {"show": request.step, "walks": walks}

    def add_steps(self, answer: Json, count: int) -> Json:
        """Add the frames that come next, until the answer has this many."""
        return self._add(answer, range(1, count - len(answer["frames"]) + 1), inf)

    def add_batch(self, answer: Json, speed: float, load: ServerLoad) -> Json:
        count, stride = self._budget.batch(speed, load)
        ahead = (round(n * stride) for n in range(1, count - len(answer["frames"]) + 1))
        return self._add(answer, ahead, SECONDS_PER_ANSWER)

    def _add(self, answer: Json, steps_ahead: Iterable[int], seconds: float) -> Json:
        if not (encoder := self.encoder):  # A student's code has just failed.
            return answer
        frames, first, started = answer["frames"], encoder.step, monotonic()
        had = len(frames)
        for ahead in steps_ahead:
            if encoder.step >= self.limit or monotonic() - started > seconds:
                break
            try:
                frames.append(encoder.frame(min(first + ahead, self.limit)))
            except InputError as error:
                # The steps before it can still be seen.
                times = (self.runs.clock.time_of(n, run.steps) for n, run in enumerate(self.runs))
                self.encoder, self._failure = None, (max(min(times), encoder.step), str(error))
                return answer
        if added := len(frames) - had:
            self._budget.note((monotonic() - started) / added)
        return answer

    def _encoder_held(self, request: Request) -> FrameEncoder | None:
        encoder = self.encoder
        is_held = encoder and encoder.id == request.encoder
        return encoder if encoder and is_held and encoder.suits(self.runs, request.view) else None

    def _restart_frames(self, step: int, request: Request) -> Json:
        """Begin an answer at any step. The empty figures (the scene) are sent only if new."""
        self.at(step)
        answer: Json = {"restart": True}
        if not (encoder := self._encoder_held(request)):
            encoder = self.encoder = FrameEncoder(self.runs, request.view)
            answer["scene"] = encoder.take_scene()
        encoder.restart(self.runs, self.grey_curve)
        started, frame = monotonic(), encoder.frame(step)
        # Every frame of a network changes as much as this.
        if not all(run.algorithm.tabular for run in self.runs):
            self._budget.note(monotonic() - started)
        return answer | {"encoder": encoder.id, "frames": [frame]}
