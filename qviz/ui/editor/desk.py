"""One visitor's editor, and widgets that stay in step with its draft."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from qviz.errors import InputError
from qviz.saved.link import WORLD_FILE, unpack_world
from qviz.ui.fields import bound
from qviz.ui.visitor import kept
from qviz.worlds import DEFAULT_WORLD
from qviz.worlds.draft import Draft
from qviz.worlds.reader import built_in


@dataclass
class Desk:
    draft: Draft = field(default_factory=lambda: Draft(built_in(DEFAULT_WORLD)))
    id: str = field(default_factory=lambda: uuid4().hex)
    problem: str = ""
    unfinished: str = ""  # Text from before a restart that is not yet a world.
    last_edit: int = 0  # Its number.
    screen: tuple[int, int, bool] | None = None  # The board's width, height and darkness.

    def attempt(self, change: Callable[..., object], *arguments: Any) -> None:
        try:
            change(*arguments)
            self.problem = self.unfinished = ""
        except InputError as error:
            self.problem = str(error)

    def restore(self, packed: str, typed: str = "") -> None:
        """Go on with the world in an address, and with what was being typed."""
        if packed:
            self.attempt(self._unpack, packed)
        if typed:
            self.attempt(self.draft.type, typed)
            self.unfinished = typed if self.problem else ""

    def _unpack(self, packed: str) -> None:
        self.draft = Draft(unpack_world(packed))

    def bound(self, name: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
        """A widget's options: it shows `value`, and attempts `change` with what is entered."""

        def accept(entered: Any) -> bool:
            self.attempt(change, entered)
            return not self.problem

        return {"value": value, **bound(name, value, accept)}


def visitor_desk() -> Desk:
    def from_the_link() -> Desk:
        desk = Desk()
        desk.restore(st.query_params.get(WORLD_FILE, ""))
        return desk

    return kept("desk", from_the_link)
