"""Buttons whose last press outlasts a dropped connection.

Streamlit sends a press once, so it is lost if the connection has dropped unnoticed. A component's
message is resent with every rerun, so these presses are sent as component messages.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from qviz.ui.components import PRESSES, message_from, mount_unseen
from qviz.ui.visitor import per_session


@dataclass
class Listener:
    # Identifies this session, so that a stale press resent after a server restart is ignored.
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
