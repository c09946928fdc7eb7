"""One player's Lab: a run, and what each command does to it.

Only its player commands it, one request at a time. So it needs no lock, starts no thread, and
does long work in short pieces that the player asks for one after another.
"""

from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from math import log
from time import monotonic
from typing import Any, assert_never

from qviz.diagnosis import Permitted, Verdict, diagnosing
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import describe_settings, round_up
from qviz.figures.words.prediction import mark
from qviz.lab import commands
from qviz.lab.commands import Request
from qviz.lab.exports import export
from qviz.lab.frame_budget import IDLE, ServerLoad
from qviz.lab.playback import SECONDS_PER_ANSWER, EarlierRun, Playback
from qviz.lessons.challenge import read_need
from qviz.rl.settings import Settings
from qviz.run import Recipe, Run
from qviz.saved.file import read_run_file
from qviz.saved.link import Link, read_query, unpack_world
from qviz.settings import SETTINGS, check_settings, choose_settings

FEWEST_RELEARNED, MOST_RELEARNED = 100, 1000  # Episodes, for a run that has not begun.
MOST_PROBLEMS_TOLD = 3


class Lab:
    def __init__(self) -> None:
        self._playback: Playback | None = None
        self._diagnosis: tuple[Request, Iterator[Verdict | None]] | None = None

    @property
    def playback(self) -> Playback:
        assert self._playback, "The first command is Open."
        return self._playback

    @property
    def run(self) -> Run | None:
        return self._playback.run if self._playback else None

    def answer(self, request: Request, load: ServerLoad = IDLE) -> Json:
        """The fields of an answer are listed in qviz/player/types.js."""
        before = self._playback
        if not before and not isinstance(request.command, commands.Open):
            return {"lost": True}
        if self._diagnosis and self._diagnosis[0] != request:
            self._diagnosis = None
        try:
            answer = self._carry_out(request)
            if request.speed and "frames" in answer and not answer.get("goal"):
                answer = self.playback.add_batch(answer, request.speed, load)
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
            case commands.Reset():
                self._begin(_recipe_with(commands.Choices(), playback.at(request.step)))
                return self.playback.show(request)
            case commands.Set():
                return self._set(command, request)
            case commands.Relearn():
                return self._relearn(command, request)
            case commands.Guess(text):
                return {"mark": mark(Moment(playback.at(request.step), [], hide=True), text)}
            case commands.Diagnose():
                return self._diagnose(command, request)
            case commands.Follow():
                return self._follow(command, request)
            case commands.Judge(needs):
                run = playback.at(request.step)
                return {"met": [read_need(need).is_met(run) for need in needs]}
            case commands.Export():
                return {"export": export(playback, command, request)}
        assert_never(command)

    def _begin(self, recipe: Recipe, earlier: EarlierRun | None = None) -> None:
        encoder = self._playback.encoder if self._playback else None
        self._playback = Playback(recipe, earlier, encoder)

    def _open(self, command: commands.Open, request: Request) -> Json:
        """If the link or file is refused, the run on screen is kept."""
        if command.file:
            link, opened = Link(read_run_file(_from_base64(command.file))), {}
        else:
            link = read_query(command.link)
            opened = {"speed": link.speed, "relearn": link.relearn}
        if command.whole and link.errors:
            raise InputError(link.errors[0])
        bookmark, episodes = link.bookmark, link.episodes
        if link.relearn and link.is_typed and not bookmark.step:
            episodes = episodes or _enough_episodes(bookmark.recipe.settings)
        self._begin(bookmark.recipe, EarlierRun.saved(link.earlier) if link.earlier else None)
        furthest = min(max(link.furthest, bookmark.furthest), self.playback.limit)
        return self.playback.jump(commands.Jump(episodes, bookmark.step), request) | {
            "opened": {**opened, "problems": link.problems[:MOST_PROBLEMS_TOLD]},
            "furthest": furthest,
        }

    def _set(self, choices: commands.Set, request: Request) -> Json:
        run = self.playback.at(request.step)
        settings = _usable(choices.settings, run)
        if choices.world or choices.algorithm or any(SETTINGS[n].restarts for n in settings):
            self._begin(_recipe_with(choices, run))
            return self.playback.show(request)
        self.playback.set(request.step, settings)
        applies = "applies" if len(settings) == 1 else "apply"
        note = f"{describe_settings(settings)} {applies} from the next step." if settings else ""
        return self.playback.show(request) | {"note": note}

    def _relearn(self, command: commands.Relearn, request: Request) -> Json:
        run, earlier = self.playback.at(request.step), self.playback.earlier
        recipe = _recipe_with(command, run)
        if command.world:
            earlier = None
        elif command.compare and run.finished_episodes and recipe != run.recipe:
            earlier = EarlierRun.of(run)
        self._begin(recipe, earlier)
        episodes = command.episodes or _enough_episodes(recipe.settings)
        return self.playback.jump(commands.Jump(episodes), request, patiently=True)

    def _diagnose(self, command: commands.Diagnose, request: Request) -> Json:
        if not self._diagnosis:
            permitted = Permitted(reset=command.reset)
            if command.settings is not None:
                permitted = permitted._replace(settings=command.settings)
            self._diagnosis = request, diagnosing(self.playback.at(request.step), permitted)
        deadline = monotonic() + SECONDS_PER_ANSWER
        pieces, self._diagnosis = self._diagnosis[1], None
        while not (verdict := next(pieces)):
            if monotonic() > deadline:
                self._diagnosis = request, pieces
                return {"working": True}
        remedy = {
            "settings": verdict.settings,
            "reset": verdict.reset,
            "episodes": verdict.episodes,
        }
        said = {"finding": verdict.finding, "advice": verdict.advice}
        return {"verdict": said | {"remedy": remedy if verdict.episodes else None}}

    def _follow(self, advice: commands.Follow, request: Request) -> Json:
        run = self.playback.at(request.step)
        if advice.reset:
            self._begin(_recipe_with(commands.Choices(advice.settings), run), EarlierRun.of(run))
        else:
            self.playback.set(request.step, _usable(advice.settings, run))
        episode = self.playback.run.finished_episodes + advice.episodes
        return self.playback.jump(commands.Jump(episode), request)


def _usable(settings: dict[str, Any], run: Run) -> dict[str, Any]:
    """Leave out what the algorithm does not use: the last one's slider may still be on the page."""
    return {n: value for n, value in check_settings(settings).items() if run.algorithm.uses(n)}


def _recipe_with(choices: commands.Choices, run: Run) -> Recipe:
    """A new run's recipe: this run's present settings, or a new world's, then the choices."""
    recipe, settings = replace(run.recipe, changes=()), run.settings._asdict()
    if choices.world:
        recipe = replace(recipe, world=unpack_world(choices.world))
        settings = {**recipe.world.suggested, "seed": run.settings.seed}
    if choices.algorithm:
        recipe = replace(recipe, algorithm=choices.algorithm, agent=None)
    return replace(recipe, settings=choose_settings(settings, choices.settings))


def _enough_episodes(settings: Settings) -> int:
    """About as many episodes as ε takes to halve. Harder worlds have a slower decay."""
    decay = settings.epsilon_decay
    halving = round_up(log(0.5) / log(decay)) if 0 < decay < 1 else 0
    return int(min(max(halving, FEWEST_RELEARNED), MOST_RELEARNED))


def _from_base64(text: str) -> bytes:
    try:
        return b64decode(text)
    except ValueError:
        raise InputError("The file was damaged on its way to the server.") from None
