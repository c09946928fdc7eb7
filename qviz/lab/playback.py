"""One run in the Lab, and the frames of it that the player is given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import Self

from qviz.algorithms import find_algorithm
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.charts.episode_charts import GreyCurve
from qviz.figures.numbers import describe_settings
from qviz.figures.progress import MeasuredRun
from qviz.lab.commands import Jump, Request
from qviz.lab.frame_budget import FrameBudget, ServerLoad
from qviz.lab.frame_encoder import FrameEncoder
from qviz.rl.mdp import Floats
from qviz.run import Recipe, Run
from qviz.run.timeline import NO_LIMIT
from qviz.saved import Bookmark
from qviz.saved.link import address_for, write_query

SECONDS_PER_ANSWER = 0.08  # Long work comes in pieces, so that nobody is kept waiting.
SECONDS_TO_RELEARN = 0.3  # A relearned run is best seen whole, so its first piece is longer.
AT_LIMIT = "A run in the Lab stops at {:,} steps. Go back, or reset."


@dataclass
class EarlierRun:
    """A run that this one is compared with. Its returns are the grey curve."""

    bookmark: Bookmark
    returns: Floats
    unfinished: Run | None = None  # A link holds no returns, so its earlier run is trained again.

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(Bookmark(run.recipe, run.steps), run.episode_column("return").copy())

    @classmethod
    def saved(cls, bookmark: Bookmark) -> Self:
        run = Run.from_recipe(bookmark.recipe).branch()
        return cls(bookmark, run.episode_column("return"), run)

    def name(self, now: Recipe) -> str:
        """Such as "before: γ 0.9", where one thing alone has changed."""
        was = self.bookmark.recipe
        settings = was.settings_unlike(now).items()
        changed = [describe_settings({name: value}) for name, value in settings]
        if was.algorithm != now.algorithm:
            changed.append(find_algorithm(was.algorithm).title)
        is_one_thing = len(changed) == 1 and not was.changes and not now.changes
        return f"before: {changed[0]}" if is_one_thing else "before"

    def train_a_little(self) -> None:
        assert self.unfinished
        run, last = self.unfinished, self.bookmark.step
        run.advance(min(run.steps + run.steps_at_a_time, last))
        if run.steps == last:
            self.returns, self.unfinished = run.episode_column("return").copy(), None


class Playback:
    def __init__(
        self, recipe: Recipe, earlier: EarlierRun | None, encoder: FrameEncoder | None
    ) -> None:
        """The last run's `encoder` is used again if this run has the same boards and charts."""
        self.measured = MeasuredRun(Run.from_recipe(recipe))
        self.earlier, self.encoder = earlier, encoder
        self._budget = FrameBudget()
        self._seconds_to_show = 0.0
        self._described: Recipe | None = None
        self._address = ""
        self._failure: tuple[int, str] | None = None  # Where a student's code fails, and how.

    @property
    def run(self) -> Run:
        """The run is often ahead of the step on screen. `at` brings it back."""
        return self.measured.run

    @property
    def limit(self) -> int:
        return self._failure[0] if self._failure else self.run.algorithm.step_limit

    @property
    def grey_curve(self) -> GreyCurve | None:
        earlier = self.earlier
        return GreyCurve(earlier.returns, earlier.name(self.run.recipe)) if earlier else None

    def describe(self, load: ServerLoad) -> Json:
        """What every answer says about the run."""
        recipe, news = self.run.recipe, {}
        if recipe is not self._described:
            earlier = self.earlier.bookmark if self.earlier else None
            self._address = address_for(write_query(Bookmark(recipe), earlier))
            self._described, news = recipe, {"furthest": Bookmark(recipe).furthest}
        return news | {
            "address": self._address,
            "limit": self.limit,
            "atLimit": self._failure[1] if self._failure else AT_LIMIT.format(self.limit),
            "nearby": self._budget.nearby(load),
            "changes": [change.step for change in recipe.changes if change.settings],
        }

    def check_step(self, step: int) -> None:
        if step > (most := self.run.algorithm.step_limit):
            raise InputError(f"{self.run.algorithm.title} stops at step {most:,} in the Lab.")

    def at(self, step: int) -> Run:
        self.check_step(step)
        self.measured.seek(step)
        return self.run

    def set(self, step: int, settings: Mapping[str, float]) -> None:
        self.at(step)
        self.measured.set(**settings)
        self._failure = None

    def steer(self, step: int, action: int) -> None:
        if self.at(step).steps < self.limit:
            self.measured.steer(action)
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
        run = self.run
        some_way = run.steps + run.steps_at_a_time
        if self.earlier and self.earlier.unfinished:
            self.earlier.train_a_little()
        elif run.steps < goal.until:
            self.measured.advance(min(some_way, goal.until), NO_LIMIT)
        elif run.finished_episodes < goal.episode and run.steps < self.limit:
            self.measured.advance(min(some_way, self.limit), goal.episode)
        else:
            return False
        return True

    def show(self, request: Request) -> Json:
        """An answer that tells the player to show the run's present step."""
        started, step = monotonic(), self.run.steps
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
        if encoder and encoder.is_at(self.measured, step):
            return {"encoder": encoder.id, "frames": []}
        return self._restart_frames(step, request)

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
                self.encoder, self._failure = None, (self.run.steps, str(error))
                return answer
        if added := len(frames) - had:
            self._budget.note((monotonic() - started) / added)
        return answer

    def _encoder_held(self, request: Request) -> FrameEncoder | None:
        encoder = self.encoder
        is_held = encoder and encoder.id == request.encoder
        return encoder if encoder and is_held and encoder.suits(self.run, request.view) else None

    def _restart_frames(self, step: int, request: Request) -> Json:
        """Begin an answer at any step. The empty figures (the scene) are sent only if new."""
        self.at(step)
        answer: Json = {"restart": True}
        if not (encoder := self._encoder_held(request)):
            encoder = self.encoder = FrameEncoder(self.run, request.view)
            answer["scene"] = encoder.take_scene()
        encoder.restart(self.measured, self.grey_curve)
        started, frame = monotonic(), encoder.frame(step)
        if not self.run.algorithm.tabular:  # Every frame of a network changes as much as this.
            self._budget.note(monotonic() - started)
        return answer | {"encoder": encoder.id, "frames": [frame]}
