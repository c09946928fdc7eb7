"""The values of sliders that are still held. Streamlit reports one only when it is let go."""

from collections.abc import Mapping
from typing import Any

from qviz.settings import check_settings
from qviz.ui.components import DRAGS, message_from, mount_unseen
from qviz.ui.presses import Listener
from qviz.ui.visitor import per_session


def new_drag() -> dict[str, Any]:
    """The settings that have been dragged since this was last asked."""
    listener = per_session("drags", Listener)
    match message_from(DRAGS):
        case {"listener": listener.id, "at": at, "settings": dict(settings)}:
            is_new, listener.last_handled = at != listener.last_handled, at
            return check_settings(settings) if is_new else {}
    return {}


def listen_to_sliders(keys: Mapping[str, str]) -> None:
    """Call it last on the page, since it asks for the next value. `keys` are by setting."""
    listener = per_session("drags", Listener)
    sliders = {name: {"key": key, "stops": []} for name, key in keys.items()}
    data = {"sliders": sliders, "listener": listener.id, "answered": listener.last_handled}
    mount_unseen(DRAGS, data)
