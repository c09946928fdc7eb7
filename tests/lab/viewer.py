"""Stands in for the player in the browser."""

import json
import zlib
from collections import defaultdict

from qviz.lab.pace import ALONE
from qviz.lab.request import Request
from qviz.lab.session import Lab, Move
from qviz.saved.link import read_link

VIEW = {"width": 990, "height": 360, "chartWidth": 320, "chartHeight": 120, "values": "q"}


class Viewer:
    def __init__(self, view=(), **link):
        self.lab = Lab(read_link({name: str(value) for name, value in link.items()}))
        self.view, self.answer, self.step, self.asked = VIEW | dict(view), {}, 0, 0
        self.tape = ""
        self.ask("frames").finish_jump()

    def ask(self, command, crowd=ALONE, **fields):
        """Send a command from the step on screen, then show the last frame of the answer."""
        self.asked += 1
        where = {"run": self.answer.get("run"), "shown": self.step, "tape": self.tape}
        where["holds"] = [""] if self.tape else []
        sent = {"id": self.asked, "command": command, "view": self.view, **where, **fields}
        self.answer = json.loads(zlib.decompress(self.lab.answer(Request.read(sent), crowd)))
        self.tape = self.answer.get("tape", self.tape)
        if "scene" in self.answer:
            self.scene, self.channels = self.answer["scene"], defaultdict(dict)
        for frame in self.answer.get("frames", []):
            self.step = frame["step"]
            for name, marks in frame["patch"].items():
                merged = self.channels[name] | marks
                self.channels[name] = {owner: mark for owner, mark in merged.items() if mark}
        return self

    def go_to(self, step):
        return self.ask("frames", start=step, count=1)

    def reopened(self):
        """The screen at this step, drawn from nothing."""
        self.tape = ""
        return self.go_to(self.step).screen

    def slide(self, name, value):
        self.lab.controls([Move(name, value, was=self.lab.controls().values[name])])
        return self.ask("apply")

    def finish_jump(self):
        while goal := self.answer.get("goal"):
            self.ask("jump", **goal)
        return self

    def points(self, channel):
        """A trace's heights, as the browser joins them."""
        marks = self.channels[channel]
        return [y for owner in sorted(marks, key=int) for y in marks[owner]["y"]]

    @property
    def screen(self):
        return {name: marks for name, marks in self.channels.items() if marks}

    @property
    def told(self):
        return self.channels["story/told"]["step"]
