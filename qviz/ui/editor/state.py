"""One visitor's editor, and widgets that stay in step with its draft."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from qviz.errors import InputError, quoted
from qviz.saved.link import unpack_world
from qviz.ui.fields import bind_widget
from qviz.ui.visitor import per_session
from qviz.worlds import DEFAULT_WORLD
from qviz.worlds.catalogue import built_in
from qviz.worlds.draft import Draft


@dataclass
class EditorState:
    draft: Draft = field(default_factory=lambda: Draft(built_in(DEFAULT_WORLD)))
    id: str = field(default_factory=lambda: uuid4().hex)
    refusal: tuple[str, str] | None = None  # What was not done, and why.
    # Counts uploads. Each gets a new widget, so that a corrected file can be chosen again.
    uploads: int = 0
    last_edit: int = 0  # The number of the last edit applied.
    screen: tuple[int, int, bool] | None = None  # Board width, height, and dark theme.

    def attempt(
        self, change: Callable[..., object], *arguments: Any, otherwise: str = "Not changed:"
    ) -> None:
        try:
            change(*arguments)
            self.refusal = None
        except InputError as error:
            self.refusal = otherwise, str(error)

    def restore(self, packed: str) -> None:
        """Replace the draft with the world that is packed in a link, if there is one."""
        if packed:
            self.attempt(self._unpack, packed, otherwise="This link could not be used:")

    def _unpack(self, packed: str) -> None:
        self.draft = Draft(unpack_world(packed))

    def bind_widget(self, name: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
        """A widget's options: it shows `value`, and attempts `change` with what is entered."""

        def enter(entered: Any) -> None:
            # The widget goes back to its value, so the message keeps what was typed.
            self.attempt(change, entered, otherwise=f"Not changed to {quoted(entered, 300)}:")

        return {
            "value": value,
            "disabled": bool(self.draft.mistake),
            **bind_widget(name, value, enter),
        }


def editor_state() -> EditorState:
    return per_session("editor", EditorState)
