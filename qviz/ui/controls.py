"""Widgets that both the user and the run can move, and how to tell which of them did.

With each rerun the browser sends the value of every widget. Just after the run has moved a
slider, that may still be the value from before, which must not be taken for the user's doing.
"""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass
class Control:
    key: str
    # What the browser may be showing: the last value that it sent, then those sent to it since.
    possible: list[Any] = field(default_factory=list)

    def moved_by_user(self) -> tuple[Any, Any] | None:
        """The new value and the one before it, if the user has changed this widget."""
        if self.key not in st.session_state or not self.possible:
            return None
        value, was = st.session_state[self.key], self.possible[-1]
        if value in self.possible:
            del self.possible[: self.possible.index(value)]
            return None
        self.possible = [value]
        return value, was

    def move_to(self, value: Any) -> None:
        """Call this before making the widget."""
        if self.key not in st.session_state:
            self.possible = []
        elif st.session_state[self.key] == value and self.possible == [value]:
            return
        st.session_state[self.key] = value
        if self.possible[-1:] != [value]:
            self.possible.append(value)

    def put_away(self) -> None:
        """Call this instead, when the widget is not being made."""
        self.possible = []
        st.session_state.pop(self.key, None)

    @property
    def is_catching_up(self) -> bool:
        return len(self.possible) > 1
