"""The player's side of a Lab's protocol, for benchmarks and tests. It draws nothing."""

import zlib
from collections.abc import Mapping
from typing import Any, Self

import orjson

from qviz.lab.commands import read_request
from qviz.lab.frame_budget import IDLE, ServerLoad
from qviz.lab.lab import Lab
from qviz.serving.lab_process import pack_answer

Json = dict[str, Any]
VIEW = {"width": 992, "height": 405, "chart_width": 489, "chart_height": 111}


class PlayerState:
    """Builds requests and reads answers. Subclasses do the sending and receiving."""

    def __init__(self, view: Mapping[str, Any] = {}) -> None:
        self.view = VIEW | dict(view)
        self.answer: Json = {}
        self.step = 0  # The step on screen.
        self.last = 0  # The step of the last frame received.
        self.encoder = ""

    def request(self, name: str, speed: float = 0, **fields: Any) -> str:
        context = {"step": self.step, "encoder": self.encoder, "view": self.view, "speed": speed}
        return orjson.dumps(context | {"command": {"name": name, **fields}}).decode()

    def receive(self, packed: bytes) -> Json:
        self.answer = dict(orjson.loads(zlib.decompress(packed)))
        if frames := self.answer.get("frames"):
            self.encoder, self.last = self.answer["encoder"], frames[-1]["step"]
        self.step = self.answer.get("show", self.step)
        return self.answer


class LocalPlayer(PlayerState):
    """A player that calls its own Lab directly, in this process."""

    def __init__(self, link: str = "", view: Mapping[str, Any] = {}) -> None:
        super().__init__(view)
        self.lab = Lab()
        self.ask("open", link=link).finish_jump()

    def ask(self, name: str, load: ServerLoad = IDLE, **fields: Any) -> Self:
        request = read_request(orjson.loads(self.request(name, **fields)))
        while self.receive(pack_answer(self.lab.answer(request, load))).get("working"):
            pass
        return self

    def finish_jump(self) -> Self:
        while goal := self.answer.get("goal"):
            self.ask("jump", **goal)
        return self
