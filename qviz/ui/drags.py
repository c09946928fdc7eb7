"""The values of sliders that are still held. Streamlit reports one only when it is let go."""

from collections.abc import Mapping
from typing import Any

from qviz.settings import check_settings
from qviz.ui.components import DRAGS, message_from, mount_unseen


def dragged(keys: Mapping[str, str]) -> dict[str, Any]:
    """The setting that was last dragged, unless its slider has since been replaced.

    `keys` has the key of each setting's slider.
    """
    match message_from(DRAGS):
        case {"name": str(name), "key": str(key), "value": value} if keys.get(name) == key:
            return check_settings({name: value})
    return {}


def listen_to_sliders(keys: Mapping[str, str]) -> None:
    """Call it last on the page, since it asks for the next value."""
    sent, sliders = message_from(DRAGS), {n: {"key": key, "stops": []} for n, key in keys.items()}
    answered = sent.get("at") if isinstance(sent, dict) else None
    mount_unseen(DRAGS, {"sliders": sliders, "answered": answered})
