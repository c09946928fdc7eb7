"""The widget. Its messages are sent by view.js and loader.js."""

from collections.abc import Set
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

from anywidget import AnyWidget

from qviz.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from qviz.errors import InputError
from qviz.lab import lab
from qviz.lab.controls import declare_controls
from qviz.lab.local import answer_locally, as_json
from qviz.notebook.files import packed_files, version
from qviz.notebook.live_run import LiveRun
from qviz.run import Run
from qviz.run.engine import compile_in_background
from qviz.saved import Bookmark
from qviz.saved.bookmark import check_can_be_stored
from qviz.worlds import DEFAULT_WORLD, WorldLike
from qviz.worlds.named import named_worlds


class Lab(AnyWidget):
    """The live Lab, for a notebook. It takes what Run takes, and `run` is the run on screen."""

    _esm = Path(__file__).with_name("loader.js").read_text("utf-8").replace("$version", version())

    def __init__(
        self,
        world: WorldLike = DEFAULT_WORLD,
        algorithm: str = DEFAULT_ALGORITHM,
        *,
        agent: Any = None,
        **settings: float,
    ) -> None:
        run = LiveRun(world, algorithm, agent=agent, **settings)
        check_can_be_stored(run.world)
        self._run, self._agent = run, run.recipe.agent
        run.lock, run.on_change = RLock(), self._note_pythons_change
        self._shown: Bookmark | InputError = Bookmark(run.recipe)
        # A widget can be displayed more than once, and each view has a Lab of its own.
        self._labs: dict[str, lab.Lab] = {}
        self._up_to_date: set[str] = set()  # The views that have opened what is to be shown.
        super().__init__()
        self.on_msg(self._handle)

    @property
    def run(self) -> Run:
        """It follows the page, and the page follows it. Of two learners, it is the first."""
        with self._run.lock:
            return self._run

    def __repr__(self) -> str:
        return f"<Lab: {self._run.algorithm.title} in {self._run.world.name!r}>"

    def _handle(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        match message:
            case {"files": asker}:
                self.send({"to": asker}, [packed_files()])
            case {"view": view, "hello": _}:
                algorithms = [*ALGORITHMS.values(), *filter(None, [self._agent])]
                self._reply(view, as_json(declare_controls(named_worlds(), algorithms)))
            case {"view": view, "request": request}:
                views_lab = self._labs.setdefault(
                    view, lab.Lab(partial(self._open_in, view), self._agent)
                )
                self._reply(view, answer_locally(views_lab, request))
                for run in views_lab.runs:
                    compile_in_background(run.algorithm)
            case {"view": view, "shows": step}:
                self._follow(view, step)
            case {"view": view, "goodbye": _}:
                self._labs.pop(view, None)

    def _reply(self, view: str, answer: str) -> None:
        self.send({"to": view, "answer": answer})

    def _open_in(self, view: str) -> Bookmark:
        self._up_to_date.add(view)  # First, so that a change from now on is announced to it.
        if isinstance(shown := self._shown, InputError):
            raise shown
        return shown

    def _note_pythons_change(self) -> None:
        run, shown = self._run, self._shown
        versus = shown.versus if isinstance(shown, Bookmark) else None
        try:
            self._shown = Bookmark(run.recipe, run.steps, versus)
        except InputError:
            self._shown = InputError(
                f"lab.run is at step {run.steps:,}, which is further than the Lab can show. "
                "Take it back with lab.run.seek()."
            )
        self._announce_change()

    def _follow(self, view: str, step: int) -> None:
        """A view that has yet to catch up with Python cannot take the run back."""
        with self._run.lock:
            views_lab = self._labs.get(view)
            if view not in self._up_to_date or not views_lab or not views_lab.runs:
                return
            shown = views_lab.playback.runs.bookmark(step)
            if shown != self._shown and isinstance(self._shown, Bookmark):
                self._run.follow(shown.recipe, shown.clock.steps_at(step)[0])
                self._shown = shown
                self._announce_change(but={view})

    def _announce_change(self, but: Set[str] = frozenset()) -> None:
        """Each view is told only once until it has caught up, however many changes there are."""
        for view in self._up_to_date - but:
            self._up_to_date.discard(view)
            self.send({"to": view, "changed": True})
