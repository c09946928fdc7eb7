"""One visitor's Lab, and what each of the player's commands does to it.

Python runs ahead of the screen. So a change from the sidebar waits here until the player,
holding still, says which step it shows, and the run forks at that step.

The page and the player call from different threads, so each holds the lock.
"""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

from qviz.algorithms import find_algorithm
from qviz.diagnosis import Verdict, diagnose
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.figures.moment import Moment
from qviz.figures.words.prediction import mark
from qviz.lab.exports import export
from qviz.lab.pace import ALONE, Batch, Crowd
from qviz.lab.request import Request, pack_answer
from qviz.lab.take import Goal, Take
from qviz.mdp import Floats
from qviz.run import Recipe, Run
from qviz.saved.file import read_run_file
from qviz.saved.link import Link, read_query
from qviz.settings import SETTINGS, Settings
from qviz.worlds import World
from qviz.worlds.shelf import Shelf


class Controls(NamedTuple):
    """What the page shows of a Lab."""

    values: dict[str, Any]  # The world, the algorithm and every setting.
    worlds: tuple[str, ...]
    about: tuple[str, str]  # The world's name and description.
    problems: list[str]  # With the link that it was opened from.
    changes_wanted: int  # So far. When it rises, the player stops and sends "apply".
    position: tuple[str, int] | None  # For a lesson, whose challenge is judged at that step.


class Move(NamedTuple):
    """The user moved a control."""

    name: str
    value: Any
    was: Any


class Lab:
    def __init__(self, link: Link, stage: str = "", may_have_been_lost: bool = True) -> None:
        """`stage` names the lesson that this Lab is for, if it is not the Lab page's own.

        If it `may_have_been_lost`, a run that the player already holds takes the link's place.
        """
        self._stage, self._may_have_been_lost = stage, may_have_been_lost
        self._shelf = Shelf()
        self._changes_wanted = 0
        self.is_jumping = False
        self._lock = Lock()
        self._answered = -1, b""
        self._wanted: dict[str, Any] = {}
        self._only_lower_epsilon = False
        self._verdict: Verdict | None = None
        self._load(link)
        self._on_page = self._controls()

    @property
    def run(self) -> Run:
        return self._take.run

    def _load(self, link: Link) -> None:
        self._begin(link.bookmark.recipe)
        self._take.goal = Goal(link.episodes, link.bookmark.step)
        self._take.furthest = link.bookmark.furthest
        self._problems = link.problems

    def _begin(self, recipe: Recipe, returns_before: Floats | None = None) -> None:
        self._take = Take(recipe, returns_before)
        self._world = self._shelf.put(recipe.world)
        self._problems = []

    def _again(self, settings: Settings, algorithm: str = "") -> Recipe:
        return Recipe(self.run.world, algorithm or self.run.algorithm.name, settings)

    # The page

    def open_world(self, world: World) -> None:
        """Start a new run in a world that another page has chosen."""
        with self._lock:
            self._wanted, self._may_have_been_lost = {}, False
            self._begin(Run(world, self.run.algorithm.name).recipe)

    def shelve(self, world: World) -> str:
        with self._lock:
            return self._shelf.put(world)

    def shelved(self, key: str) -> World:
        return self._shelf.take(key)

    def worlds(self) -> tuple[str, ...]:
        return self._shelf.keys

    def judge(self, tests: Sequence[Callable[[Run], bool]]) -> list[bool]:
        """Put each to the run, at the step that the player last said it was showing."""
        with self._lock:
            return [test(self._take.on_screen()) for test in tests]

    def controls(self, moves: Sequence[Move] = ()) -> Controls:
        """What the page is to show after these. The player is told when that goes out of date."""
        with self._lock:
            for name, value, was in moves:
                self._wanted[name] = SETTINGS[name].check(value) if name in SETTINGS else value
                self._changes_wanted += 1
                if name == "epsilon":
                    self._only_lower_epsilon = value < was
            self._on_page = self._controls()
            return self._on_page

    def _controls(self) -> Controls:
        take, world = self._take, self.run.world
        chosen = {"world": self._world, "algorithm": self.run.algorithm.name}
        return Controls(
            values=chosen | take.settings_shown._asdict() | self._wanted,
            worlds=self._shelf.keys,
            about=(world.name, world.description),
            problems=self._problems,
            changes_wanted=self._changes_wanted,
            position=(take.address, take.shown) if self._stage else None,
        )

    def _page_is_stale(self, playing: bool, crowd: Crowd) -> bool:
        """Drawing the page costs as much as many frames, so during play some things can wait."""
        now, page = self._controls(), self._on_page
        if playing:
            now = now._replace(position=page.position)
        if playing and crowd.is_a_class:
            now.values["epsilon"] = page.values["epsilon"]
        return now != page

    # The player

    def answer(self, request: Request, crowd: Crowd = ALONE) -> bytes:
        """A request is carried out once, even if a copy that was held up comes after later ones."""
        with self._lock:
            if request.id > self._answered[0]:
                self._answered = request.id, pack_answer(request.id, self._hear(request, crowd))
            return self._answered[1]

    def _hear(self, request: Request, crowd: Crowd) -> Json:
        if self._may_have_been_lost and self._stage in request.holds and request.command != "open":
            return {"lost": True, "stage": self._stage}  # The player will send the run's link.
        self._may_have_been_lost = False
        try:
            answer = self._carry_out(request)
            if request.speed and "frames" in answer and "goal" not in answer and self._take.tape:
                answer = self._take.play_on(answer, request.speed, crowd)
        except InputError as error:
            answer = {"problem": str(error)}
            # Or a link whose step cannot be reached would be tried for ever.
            self._take.goal, self._take.tape = Goal(), None
        except Exception:
            self._take.tape = None  # It may hold frames that the player will never get.
            raise
        take, self.is_jumping = self._take, "goal" in answer
        return answer | {
            "run": take.id,
            "stage": self._stage,
            "limit": take.limit,
            "address": take.address,
            "nearby": take.pace.nearby(crowd),
            "changes": [change.step for change in self.run.recipe.changes if change.settings],
            "stale": self._page_is_stale(bool(request.speed) or self.is_jumping, crowd),
        }

    def _carry_out(self, request: Request) -> Json:
        if request.command == "open":
            return self._open(request)
        if request.run != self._take.id:  # The player is new, or another page began this run.
            return self._take.jump(request, self._take.goal)
        self._take.note_position(request)
        answer: Json = getattr(self, f"_{request.command}")(request)
        return answer

    def _open(self, request: Request) -> Json:
        """A file or a link. If it is refused, the run on screen stays."""
        link = Link(read_run_file(request.file)) if request.file else read_query(request.link)
        if link.errors:
            raise InputError(link.errors[0])
        self._load(link)
        return self._take.jump(request, self._take.goal)

    def _report(self, request: Request) -> Json:
        return {}

    def _play(self, request: Request) -> Json:
        return self._take.frames(request)

    def _frames(self, request: Request) -> Json:
        return self._take.extend(self._take.frames(request), Batch(request.count, stride=1))

    def _jump(self, request: Request) -> Json:
        return self._take.jump(request, Goal(request.episode, request.until))

    def _steer(self, request: Request) -> Json:
        self._take.steer(request.action)
        return self._show(request)

    def _reset(self, request: Request) -> Json:
        self._begin(self._again(self._take.on_screen().settings))
        return self._show(request)

    def _replay(self, request: Request) -> Json:
        self._make_changes()
        run = self._take.on_screen()
        self._begin(self._again(run.settings), run.episode_column("return").copy())
        return self._take.jump(request, Goal(run.last.episode if run.last else 0))

    def _apply(self, request: Request) -> Json:
        if not self._wanted:
            return {}
        self._make_changes()
        return self._show(request)

    def _export(self, request: Request) -> Json:
        return {"export": export(self._take, request)}

    def _guess(self, request: Request) -> Json:
        return {"mark": mark(Moment(self._take.on_screen(), [], hide=True), request.text)}

    def _diagnose(self, request: Request) -> Json:
        verdict = self._verdict = diagnose(self._take.on_screen(), request.permitted)
        said = {"finding": verdict.finding, "advice": verdict.advice}
        return {"verdict": said | {"canFollow": verdict.episodes > 0}}

    def _follow(self, request: Request) -> Json:
        """Do what the latest verdict advised."""
        verdict, run = self._verdict, self._take.on_screen()
        if not verdict:
            raise InputError("There is no advice to follow. Ask again.")
        if verdict.reset:
            settings = run.settings._replace(**verdict.settings)  # type: ignore[arg-type]
            self._begin(self._again(settings), run.episode_column("return").copy())
        else:
            self._take.set(**verdict.settings)
        return self._take.jump(request, Goal(self.run.finished_episodes + verdict.episodes))

    def _show(self, request: Request) -> Json:
        self._take.on_screen()
        return self._take.show(request)

    def _make_changes(self) -> None:
        wanted, self._wanted, run = self._wanted, {}, self._take.on_screen()
        world = wanted.pop("world", self._world)
        algorithm = wanted.pop("algorithm", run.algorithm.name)
        if find_algorithm(algorithm).tabular:
            wanted.pop("learning_rate", None)
        if "epsilon" in wanted and self._only_lower_epsilon:
            # ε may have decayed past the slider, and dragging down must not raise it.
            wanted["epsilon"] = min(wanted["epsilon"], run.epsilon)

        if world != self._world:
            given = {"seed": run.settings.seed} | wanted
            self._begin(Run(self._shelf.take(world), algorithm, **given).recipe)
        elif algorithm != run.algorithm.name or any(SETTINGS[name].restarts for name in wanted):
            self._begin(self._again(run.settings._replace(**wanted), algorithm))
        else:
            self._take.set(**wanted)
