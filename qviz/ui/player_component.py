"""Mounts the player in the page, and tells it which Lab to talk to."""

import os
from collections.abc import Sequence

from qviz.lab.session import Controls
from qviz.saved.link import CLASS_SITE
from qviz.serving.seats import Seat
from qviz.ui import sidebar
from qviz.ui.components import PLAYER, message_from, mount
from qviz.ui.server.paths import player_socket_path


def show(
    seat: Seat,
    controls: Controls,
    buttons: Sequence[str] | None = None,
    view: str = "q",
    settings: Sequence[str] = (),
) -> None:
    """A lesson names the only `buttons` and `settings` to offer, and the `view` to begin with."""
    data = {
        "socket": player_socket_path(),
        "lab": seat.key,
        "classSite": os.environ.get(CLASS_SITE, ""),
        "stage": {"name": seat.stage, "speed": seat.speed, "view": view},
        "buttons": buttons,
        "permitted": buttons and {"settings": " ".join(settings), "reset": "reset" in buttons},
        "changesWanted": controls.changes_wanted,
        # The player's only message asks for a rerun. Sending it back says that one has happened.
        "reran": message_from(PLAYER),
        "awaited": sidebar.awaited(seat),
    }
    mount(PLAYER, data)
