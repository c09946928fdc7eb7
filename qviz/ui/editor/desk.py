"""One visitor's editor, and widgets that stay in step with its draft."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from qviz.errors import InputError
from qviz.saved.link import WORLD_FILE, unpack_world
from qviz.ui.visitor import kept
from qviz.worlds import DEFAULT_WORLD
from qviz.worlds.draft import Draft
from qviz.worlds.reader import built_in


@dataclass
class Desk:
    draft: Draft = field(default_factory=lambda: Draft(built_in(DEFAULT_WORLD)))
    id: str = field(default_factory=lambda: uuid4().hex)
    problem: str = ""
    last_edit: int = 0  # Its number.
    screen: tuple[int, int, bool] | None = None  # The board's width, height and darkness.
    _fields: dict[str, tuple[Any, str]] = field(default_factory=dict)

    def attempt(self, change: Callable[..., object], *arguments: Any) -> None:
        try:
            change(*arguments)
            self.problem = ""
        except InputError as error:
            self.problem = str(error)

    def restore(self, packed: str) -> None:
        """Go on with the world in an address."""
        self.draft = Draft(unpack_world(packed))

    def bound(self, name: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
        """A widget's options: it shows `value`, and calls `change` with what the user enters.

        When something else changes the value, the widget gets a new key. Otherwise a browser
        that is a moment behind could send the old value, and so undo the change.
        """
        if name not in self._fields or self._fields[name][0] != value:
            self._fields[name] = value, f"{name} {uuid4().hex}"
        key = self._fields[name][1]

        def changed() -> None:
            self.attempt(change, st.session_state[key])
            if not self.problem:  # What was refused stays in the widget, to be mended.
                self._fields[name] = st.session_state[key], key

        return {"value": value, "key": key, "on_change": changed}


def visitor_desk() -> Desk:
    def from_the_link() -> Desk:
        desk = Desk()
        if packed := st.query_params.get(WORLD_FILE):
            desk.attempt(desk.restore, packed)
        return desk

    return kept("desk", from_the_link)
