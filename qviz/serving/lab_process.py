"""A helper process that holds some visitors' Labs, and answers their players' requests."""

import gc
import zlib
from functools import partial
from threading import Lock, Timer
from time import monotonic
from traceback import print_exc
from typing import NamedTuple

import orjson

from qviz.algorithms import find_algorithm, usual_algorithm
from qviz.errors import InputError
from qviz.figures.canvas import Json
from qviz.lab import commands
from qviz.lab.commands import read_request
from qviz.lab.frame_budget import SECONDS_PER_BATCH, ServerLoad
from qviz.lab.lab import Lab
from qviz.run.engine import compile_in_background
from qviz.serving.processes import Pipe
from qviz.serving.scheduler import Priority, Scheduler

# Collect garbage rarely: frames make many small objects, but no reference cycles.
GC_THRESHOLDS = 20_000, 10, 10
SECONDS_IN_HAND = 1  # A player with this much still buffered can wait for more urgent requests.
SECONDS_BEFORE_COMPILING = 3  # The first visitor's page is loading, and needs the cores.
FAULT = "Something went wrong in qviz. The server's terminal has the details."


class Call(NamedTuple):
    lab: int
    request: str | None  # As JSON. None drops the Lab, and has no reply.


class Reply(NamedTuple):
    lab: int
    answer: bytes


def pack_answer(answer: Json) -> bytes:
    """An answer as compressed JSON. Frames are repetitive, so it is about a fifth the size."""
    options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    return zlib.compress(orjson.dumps(answer, list, options), level=1)  # Lists for named tuples.


class LabHost:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._sending = pipe, Lock()
        self._labs: dict[int, Lab] = {}
        self._last_played: dict[int, float] = {}
        self._unfinished: set[int] = set()  # The Labs that are in the middle of long work.
        self._scheduler = Scheduler()

    def handle(self, call: Call) -> None:
        if call.request is None:
            self._labs.pop(call.lab, None)
            self._unfinished.discard(call.lab)
            return
        try:
            request = read_request(orjson.loads(call.request))
        except (InputError, orjson.JSONDecodeError) as error:
            self._reply(call.lab, {"problem": f"That is not a request. {error}"})
            return
        lab = self._labs.setdefault(call.lab, Lab())
        work = partial(self._answer, call.lab, lab, request, self._load_with(call.lab, request))
        self._scheduler.add(_priority(request, call.lab in self._unfinished), work)

    def _load_with(self, number: int, request: commands.Request) -> ServerLoad:
        now = monotonic()
        if request.speed:
            self._last_played[number] = now
        lately = now - 5 * SECONDS_PER_BATCH
        self._last_played = {lab: at for lab, at in self._last_played.items() if at > lately}
        return ServerLoad(max(len(self._last_played), 1), self._scheduler.delay)

    def _answer(self, number: int, lab: Lab, request: commands.Request, load: ServerLoad) -> None:
        try:
            answer = lab.answer(request, load)
            for run in lab.runs:
                compile_in_background(run.algorithm)
        except Exception:
            print_exc()
            self._labs.pop(number, None)  # It may be corrupt. The player will open a new Lab.
            answer = {"problem": FAULT}
        is_unfinished = answer.get("goal") or answer.get("working")
        (self._unfinished.add if is_unfinished else self._unfinished.discard)(number)
        self._reply(number, answer)

    def _reply(self, number: int, answer: Json) -> None:
        packed = pack_answer(answer)
        with self._sending:
            self._pipe.send(Reply(number, packed))


def _priority(request: commands.Request, is_unfinished: bool) -> Priority:
    match request.command:
        case commands.Play(start) if start - request.step > request.speed * SECONDS_IN_HAND:
            return Priority.PREFETCH
        case commands.Jump() | commands.Diagnose() if is_unfinished:
            return Priority.LONG_CONTINUED
        case commands.Jump() | commands.Diagnose() | commands.Follow() | commands.Export():
            return Priority.LONG
        case commands.Open():  # Most are quick, and a newcomer has nothing on screen yet.
            return Priority.PREFETCH
        case commands.Relearn():
            return Priority.LONG
    return Priority.URGENT


def serve(pipe: Pipe) -> None:
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    usual = find_algorithm(usual_algorithm())
    Timer(SECONDS_BEFORE_COMPILING, compile_in_background, [usual]).start()
    host = LabHost(pipe)
    while True:
        host.handle(pipe.receive())
