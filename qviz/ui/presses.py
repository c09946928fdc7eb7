"""Buttons whose last press outlasts a dropped connection.

Streamlit sends a press once, and it is lost if the connection has died unnoticed. A component's
message is sent again with every rerun, so these presses travel as one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from qviz.ui.components import PRESSES, message_from, mount_unseen
from qviz.ui.visitor import per_session


@dataclass
class Listener:
    # After a restart the browser sends its last press again, which is out of date by then.
    id: str = field(default_factory=lambda: uuid4().hex)
    last_handled: object = None


def listen_to_buttons(*keys: str) -> None:
    mount_unseen(PRESSES, {"keys": keys, "listener": per_session("presses", Listener).id})


def answer_press(**actions: Callable[[], object]) -> None:
    """If there is a new press, carry out the action that is named by its button's key."""
    listener, sent = per_session("presses", Listener), message_from(PRESSES)
    if not isinstance(sent, dict) or sent.get("listener") != listener.id:
        return
    if sent != listener.last_handled and (action := actions.get(str(sent.get("key")))):
        action()
        listener.last_handled = sent  # Only now, since a rerun can cut the action short.
