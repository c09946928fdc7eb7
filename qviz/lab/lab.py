"""One player's Lab: one or two runs, and what each command does to them.

Only its player commands it, one request at a time. So it needs no lock, starts no thread, and
does long work in short pieces that the player asks for one after another.
"""

from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from time import monotonic
from typing import Any, assert_never

from qviz.algorithms.algorithm import Algorithm
from qviz.diagnosis import Permitted, diagnosing
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import describe_settings
from qviz.figures.words.contrast import learner_names
from qviz.figures.words.prediction import mark
from qviz.lab import commands
from qviz.lab.commands import Request
from qviz.lab.exports import export
from qviz.lab.frame_budget import IDLE, ServerLoad
from qviz.lab.playback import SECONDS_PER_ANSWER, EarlierRun, Playback
from qviz.lab.recipes import afresh, contrasting, enough_episodes, is_for, one_changed
from qviz.lab.trouble import is_in_trouble
from qviz.lessons.needs import Need, judging
from qviz.lessons.runs import written_whole
from qviz.run import Recipe, Run
from qviz.saved import Bookmark
from qviz.saved.file import read_run_file
from qviz.saved.link import Link, read_query
from qviz.settings import SETTINGS, check_settings
from qviz.typed_json import as_plain

MOST_PROBLEMS_TOLD = 3

Pieces = Iterator[Json | None]  # None after each piece of some long work, and then its answer.


class Lab:
    def __init__(
        self, given: Callable[[], Bookmark] | None = None, own_code: Algorithm | None = None
    ) -> None:
        """`given` makes the runs to open in place of a link's. `own_code` joins the algorithms."""
        self._given, self._own_code = given, own_code
        self._playback: Playback | None = None
        self._long_work: tuple[Request, Pieces] | None = None

    @property
    def playback(self) -> Playback:
        assert self._playback, "The first command is Open."
        return self._playback

    @property
    def runs(self) -> Sequence[Run]:
        return self._playback.runs if self._playback else ()

    def forget(self) -> None:
        self._playback = self._long_work = None

    def answer(self, request: Request, load: ServerLoad = IDLE) -> Json:
        """The fields of an answer are listed in qviz/player/types.js."""
        before = self._playback
        if not before and not isinstance(request.command, commands.Open):
            return {"lost": True}
        if self._long_work and self._long_work[0] != request:
            self._long_work = None
        try:
            answer = self._carry_out(request)
            if "frames" in answer and not answer.get("goal"):
                if request.speed:
                    answer = self.playback.add_batch(answer, request.speed, load)
                answer["trouble"] = any(map(is_in_trouble, self.runs))
        except InputError as error:
            answer = {"problem": str(error)}
            if not self._playback:
                return answer
            if self._playback is not before:  # A student's code failed in the new run.
                answer |= self._playback.show_start(request)
        if self._playback is not before:
            answer["isNewRun"] = True
        return self.playback.describe(load) | answer

    def _carry_out(self, request: Request) -> Json:
        command = request.command
        if isinstance(command, commands.Open):
            return self._open(command, request)
        playback = self.playback
        playback.check_step(request.step)
        match command:
            case commands.Frames(start, count):
                return playback.add_steps(playback.frames_from(start, request), count)
            case commands.Play(start):
                return playback.frames_from(start, request)
            case commands.Jump():
                playback.at(request.step)
                return playback.jump(command, request)
            case commands.Steer(action):
                playback.steer(request.step, action)
                return playback.show(request)
            case commands.Paint(cell, brush):
                playback.paint(request.step, cell, brush)
                return playback.show(request)
            case commands.Reset():
                self._begin(afresh(playback.at(request.step), commands.Choices()))
                return self.playback.show(request)
            case commands.Test(attempt):
                return playback.test(attempt, request)
            case commands.Learners(two):
                return self._set_learners(two, request)
            case commands.Set():
                return self._set(command, request)
            case commands.Relearn():
                return self._relearn(command, request)
            case commands.Guess(text):
                return {"mark": mark(Moment(playback.at(request.step)[0], hide=True), text)}
            case commands.Diagnose():
                return self._go_on_with(self._diagnosing(command, request), request)
            case commands.Follow():
                return self._follow(command, request)
            case commands.Judge(needs):
                return self._go_on_with(self._judging(needs, request), request)
            case commands.Export():
                return {"export": export(playback, command, request)}
        assert_never(command)

    def _begin(self, bookmark: Bookmark, earlier: EarlierRun | None = None) -> None:
        encoder = self._playback.encoder if self._playback else None
        self._playback = Playback(bookmark, earlier, encoder)

    def _open(self, command: commands.Open, request: Request) -> Json:
        """If the link or file is refused, the run on screen is kept."""
        if command.file:
            link, opened = Link(read_run_file(_from_base64(command.file))), {}
        else:
            link = read_query(command.link)
            if self._given:
                link = Link(self._given(), options=link.options)
            opened = {"options": asdict(link.options)}
        if command.whole and link.errors:
            raise InputError(link.errors[0])
        bookmark, episodes = link.bookmark, link.episodes
        if link.options.relearn and link.is_typed and not bookmark.step:
            episodes = episodes or enough_episodes(bookmark.recipe.settings)
        self._begin(bookmark, EarlierRun.saved(link.earlier) if link.earlier else None)
        furthest = min(max(link.furthest, bookmark.furthest), self.playback.limit)
        return self.playback.jump(commands.Jump(episodes, bookmark.step), request) | {
            "opened": {**opened, "problems": link.problems[:MOST_PROBLEMS_TOLD]},
            "furthest": furthest,
        }

    def _set_learners(self, two: bool, request: Request) -> Json:
        first = self.playback.at(request.step)[0]
        recipes = [first.recipe, contrasting(first.recipe)] if two else [first.recipe]
        return self._catch_up(recipes, first.steps, request)

    def _catch_up(self, recipes: list[Recipe], steps: int, request: Request) -> Json:
        """One learner stays as it is, and any other is trained for as many steps."""
        for algorithm in (recipe.find_algorithm() for recipe in recipes):
            if steps > algorithm.step_limit:
                raise InputError(
                    f"{algorithm.title} stops at step {algorithm.step_limit:,}, so it cannot "
                    "catch up with the other learner. Go back or reset, and choose it again."
                )
        self._begin(Bookmark.of(recipes))
        return self.playback.jump(commands.Jump(until=steps), request)

    def _set(self, choices: commands.Set, request: Request) -> Json:
        runs = self.playback.at(request.step)
        each = _usable(choices, runs)
        settings = each[0] | each[-1]
        if choices.world or choices.algorithm or any(SETTINGS[n].restarts for n in settings):
            if len(runs) > 1 and choices.learner is not None and not choices.world:
                steps = runs[1 - choices.learner].steps
                return self._catch_up(one_changed(runs, choices, self._own_code), steps, request)
            self._begin(afresh(runs, choices, self._own_code))
            return self.playback.show(request)
        self.playback.set(request.step, each)
        applies = "applies" if len(settings) == 1 else "apply"
        note = f"{describe_settings(settings)} {applies} from the next step." if settings else ""
        return self.playback.show(request) | {"note": note}

    def _relearn(self, command: commands.Relearn, request: Request) -> Json:
        runs, earlier = self.playback.at(request.step), self.playback.earlier
        bookmark = afresh(runs, command, self._own_code)
        if command.world:
            earlier = None
        elif command.compare and runs[0].finished_episodes and bookmark.recipe != runs[0].recipe:
            earlier = EarlierRun.of(runs[0])
        self._begin(bookmark, earlier)
        episodes = command.episodes or enough_episodes(bookmark.recipe.settings)
        return self.playback.jump(commands.Jump(episodes), request, patiently=True)

    def _go_on_with(self, work: Pieces, request: Request) -> Json:
        """The player repeats its request until the answer comes. Any other drops the work."""
        deadline = monotonic() + SECONDS_PER_ANSWER
        (_, pieces), self._long_work = self._long_work or (request, work), None
        while not (answer := next(pieces)):
            if monotonic() > deadline:
                self._long_work = request, pieces
                return {"working": True}
        return answer

    def _judging(self, needs: Sequence[Need], request: Request) -> Pieces:
        run = self.playback.at(request.step)[0]
        for found in judging(needs, run):
            yield None if found is None else {"found": as_plain(found), "run": written_whole(run)}

    def _diagnosing(self, command: commands.Diagnose, request: Request) -> Pieces:
        """Of two learners, it is about the first, unless only the second is in trouble."""
        permitted, runs = Permitted(reset=command.reset), self.playback.at(request.step)
        if command.settings is not None:
            permitted = permitted._replace(settings=command.settings)
        learner = next((n for n, run in enumerate(runs) if is_in_trouble(run)), 0)
        pieces = diagnosing(runs[learner], permitted)
        while not (verdict := next(pieces)):
            yield None
        remedy = commands.Follow(dict(verdict.settings), verdict.reset, verdict.episodes, learner)
        whose = f"{learner_names(self.runs)[learner]}: " if len(self.runs) > 1 else ""
        said = {"finding": whose + verdict.finding, "advice": verdict.advice}
        yield {"verdict": said | {"remedy": asdict(remedy) if verdict.episodes else None}}

    def _follow(self, advice: commands.Follow, request: Request) -> Json:
        runs = self.playback.at(request.step)
        choices = commands.Choices(advice.settings, learner=advice.learner)
        if advice.reset:
            self._begin(afresh(runs, choices), EarlierRun.of(runs[0]))
        else:
            self.playback.set(request.step, _usable(choices, runs))
        advised = self.runs[min(advice.learner, len(runs) - 1)]
        return self.playback.jump(
            commands.Jump(advised.finished_episodes + advice.episodes), request
        )


def _usable(choices: commands.Choices, runs: Sequence[Run]) -> list[dict[str, Any]]:
    """For each run, the settings that are meant for it and that it uses."""
    settings = check_settings(choices.settings).items()
    return [
        {name: value for name, value in settings if run.uses(name)}
        if is_for(choices, learner, runs)
        else {}
        for learner, run in enumerate(runs)
    ]


def _from_base64(text: str) -> bytes:
    try:
        return b64decode(text)
    except ValueError:
        raise InputError("The file was damaged on its way to the Lab.") from None
