"""Widgets that both the user and the run can move, and how to tell which of them did.

With each rerun the browser sends the value of every widget, and does not say who set it. So a
value is the user's only if it is neither the one before nor one that the run has sent since.
Those are numbered, and forgotten once the player says that it has seen them and the widget agrees.
"""

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

State = MutableMapping[Any, Any]  # Streamlit's session state.


@dataclass
class Control:
    key: str = ""
    _in_browser: Any = None  # The last value that it is known to have shown.
    _on_the_way: dict[int, Any] = field(default_factory=dict)
    _sent: int = 0
    _was_missed: bool = False

    @property
    def awaited(self) -> int:
        """The number of the last value sent, until the browser is known to show it. Then 0."""
        return max(self._on_the_way, default=0)

    def hear(self, value: Any, seen: int) -> tuple[Any, Any] | None:
        """The new value and the one before it, if the user has changed this widget."""
        matches = [number for number, sent in self._on_the_way.items() if sent == value]
        move = None if matches or value == self._in_browser else (value, self._in_browser)
        arrived = max((number for number in matches if number <= seen), default=0)
        if move or arrived:
            self._in_browser = value
        self._on_the_way = {n: sent for n, sent in self._on_the_way.items() if n > arrived}
        self._was_missed = 0 < self.awaited <= seen  # A slow browser can skip a value.
        return move

    def move_to(self, state: State, value: Any) -> None:
        """Call this before making the widget."""
        if not self.key or self.key not in state:
            # A new key, or after a restart the browser would send what the old widget held.
            self.key, self._in_browser, self._on_the_way = uuid4().hex, value, {}
        elif self._was_missed or value != self._on_the_way.get(self.awaited, self._in_browser):
            self._sent += 1
            self._on_the_way[self._sent] = value
        else:
            return
        self._was_missed = False
        state[self.key] = value

    def put_away(self) -> None:
        """Call this instead, when the widget is not being made."""
        self.key, self._on_the_way = "", {}
