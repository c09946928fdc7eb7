"""Stands in for the player in the browser, and keeps what it would have on screen."""

from collections import defaultdict
from urllib.parse import urlencode

from benchmarks.protocol import LocalPlayer
from qviz import load_world
from qviz.saved.link import pack_world


class Viewer(LocalPlayer):
    def __init__(self, view=(), **link):
        super().__init__(urlencode(link), {"width": 990, "height": 360, **dict(view)})

    def receive(self, packed):
        """It shows the last frame of every answer."""
        answer = super().receive(packed)
        if "scene" in answer:
            self.scene, self.channels = answer["scene"], defaultdict(dict)
        for frame in answer.get("frames", []):
            if "scene" in frame:
                self.scene, self.channels = frame["scene"], defaultdict(dict)
            self.step = frame["step"]
            for name, marks in frame["patch"].items():
                merged = self.channels[name] | marks
                self.channels[name] = {owner: mark for owner, mark in merged.items() if mark}
        return answer

    def go_to(self, step):
        return self.ask("frames", start=step, count=1)

    def reopened(self):
        """The screen at this step, drawn from nothing."""
        self.encoder = ""
        return self.go_to(self.step).screen

    def slide(self, name, value):
        return self.ask("set", settings={name: value})

    def choose_world(self, world):
        return self.ask("set", world=pack_world(load_world(world)))

    def points(self, channel):
        """A trace's heights, as the browser joins them."""
        marks = self.channels[channel]
        return [y for owner in sorted(marks, key=int) for y in marks[owner]["y"]]

    @property
    def run(self):
        """The first learner's, wherever the Lab last left it."""
        return self.lab.runs[0]

    @property
    def own(self):
        """The first learner's part of the scene."""
        return self.scene["learners"][0]

    @property
    def link(self):
        return self.answer["address"][1:].replace("step=0", f"step={self.step}", 1)

    @property
    def screen(self):
        return {name: marks for name, marks in self.channels.items() if marks}

    @property
    def told(self):
        return self.channels["story/told"]["step"]
