"""Keeps what is drawn, and says what has changed since it was last asked.

A *panel* is a Plotly figure whose traces start empty. An *owner* (a cell, say) puts
*marks* on some of those traces, and a trace shows the marks of all its owners, end to end,
and in order if they are numbers. So a frame carries only the owners that changed. Text beside the
figures travels the same way.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]
Marks = Mapping[str, Json]  # By trace name; each maps an attribute such as "x" to a list.
Patch = dict[str, dict[str, Json | None]]  # By "panel/trace", then by owner. None erases.


class Canvas:
    def __init__(self, prefix: str = "") -> None:
        """`prefix` tells a second learner's panels from the first's."""
        self._prefix = prefix
        self._drawn: dict[tuple[str, str], Marks] = {}
        self._patch: dict[tuple[str, str], dict[str, Json | None]] = defaultdict(dict)

    def draw(self, panel: str, owner: str | int, marks: Marks) -> None:
        """Replace all that this owner has on this panel."""
        owner, patch = str(owner), self._patch
        before = self._drawn.get((panel, owner), {})
        for trace, mark in marks.items():
            if mark is not (old := before.get(trace)) and mark != old:
                patch[panel, trace][owner] = mark
        for trace in before:
            if trace not in marks:
                patch[panel, trace][owner] = None
        if marks:
            self._drawn[panel, owner] = marks
        elif before:
            del self._drawn[panel, owner]

    def take_patch(self) -> Patch:
        patch, self._patch = self._patch, defaultdict(dict)
        return {f"{self._prefix}{panel}/{trace}": marks for (panel, trace), marks in patch.items()}

    def filled(self, panel: str, traces: list[Json]) -> list[Json]:
        """A panel's traces with every owner's marks joined up, less those that stay empty."""
        points: dict[str, Json] = defaultdict(lambda: defaultdict(list))
        for (drawn_on, _), marks in self._drawn.items():
            for name, mark in marks.items() if drawn_on == panel else ():
                for path, values in mark.items():
                    points[name][path] += values
        for trace in traces:
            for path, values in points[trace["name"]].items():
                parent, _, attribute = path.rpartition(".")
                (trace[parent] if parent else trace)[attribute] = values
        return [trace for trace in traces if trace["x"] != [None]]
