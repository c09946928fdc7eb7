"""A page's view of a Lab. The page has no handle on the Lab itself, which only its player commands.

The player reports what the controls should show. The page passes it whatever the user enters in
a menu, a switch or a field. Sliders go to the player directly, through js/sliders.js.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from time import time_ns
from typing import Any, NamedTuple

from qviz.algorithms import find_algorithm
from qviz.saved.link import CLASS_SITE, pack_world, unpack_world
from qviz.settings import check_settings
from qviz.ui.components import LAB, message_from, mount
from qviz.ui.server.paths import player_socket_path
from qviz.ui.visitor import per_session
from qviz.worlds import World

REPORTED = ("world", "algorithm", "versus", "learner", "relearn", "hasControls")


class Entry(NamedTuple):
    """Something that the user has entered."""

    number: int  # The time, so that numbers go on rising after the server restarts.
    name: str  # "world", "algorithm", "versus", "learner", "relearn" or a setting.
    value: Any


@dataclass
class LabView:
    page: str
    name: str  # The browser keeps its player for as long as this name stays the same.
    sliders: dict[str, Any] = field(default_factory=dict)  # Those on the page, for the player.
    fields: dict[str, str] = field(default_factory=dict)  # Each number field's setting, by label.
    _has_report: bool = False  # Whether this rerun could read the player's report.
    _report: Mapping[Any, Any] | None = None
    _entries: list[Entry] = field(default_factory=list)  # Kept until the player confirms them.

    def read_report(self) -> None:
        self.sliders, self.fields, self._has_report = {}, {}, False
        match message_from(LAB):
            case {"name": self.name, "lastEntry": int(last), **report}:
                self._report, self._has_report = report, True
                self._entries = [entry for entry in self._entries if entry.number > last]

    def enter(self, name: str, value: Any) -> None:
        sent = pack_world(value) if isinstance(value, World) else value
        self._entries.append(Entry(time_ns() // 1000, name, sent))

    @property
    def values(self) -> dict[str, Any] | None:
        """What each control should show, or None until the player has opened its run."""
        if not (report := self._report):
            return None
        values = check_settings(report["settings"])
        values |= {name: report[name] for name in REPORTED}
        values |= {name: value for _, name, value in self._entries}
        world, algorithm = unpack_world(values["world"]), find_algorithm(values["algorithm"])
        versus = values["versus"] and find_algorithm(values["versus"])
        return values | {"world": world, "algorithm": algorithm, "versus": versus}

    def offered(self, kind: str, known: Collection[str]) -> list[str]:
        """The "Algorithms" or the "Settings" that the player's preset lets the user change."""
        named = self._report.get(f"offered{kind}") or [] if self._report else []
        return [name for name in named if name in known]

    def mount_player(self, preset: Mapping[str, Any] | None = None) -> None:
        """A page that sets up the run itself gives a Preset, as in qviz/player/types.js."""
        mount(LAB, self.for_player | {"preset": preset})

    @property
    def for_player(self) -> dict[str, Any]:
        """The Data of js/hosted_player.js."""
        return {
            "page": self.page,
            "name": self.name,
            "socket": player_socket_path(),
            "classSite": os.environ.get(CLASS_SITE, ""),
            "hasReport": self._has_report,
            "sliders": self.sliders,
            "fields": self.fields,
            "entries": [entry._asdict() for entry in self._entries],
        }


def page_view(page: str, name: str = "") -> LabView:
    """This visitor's view on a page. Another name makes a new one, with a new player."""
    views: dict[str, LabView] = per_session("lab views", dict)
    if page not in views or views[page].name != f"{page} {name}":
        views[page] = LabView(page, f"{page} {name}")
    return views[page]
