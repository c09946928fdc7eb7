"""Mounts the player in the page, and carries its requests to the Lab and the answers back."""

from collections.abc import Sequence

from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.ui.components import message_from, mount

MODULE = "main"


def listen(lab: Lab) -> None:
    if sent := message_from(MODULE):
        lab.hear(Request.read(sent))


def show(lab: Lab, ask_again: bool, buttons: Sequence[str] | None = None, view: str = "q") -> None:
    """`ask_again` has the player send one more request, though it needs nothing.

    A lesson names the only `buttons` to offer, and the `view` to begin with.
    """
    data = {
        "stage": {"name": lab.stage, "speed": lab.speed, "view": view},
        "buttons": buttons,
        "answer": lab.answer,
        "waiting": lab.waiting,
        "askAgain": ask_again or not lab.answer or "lost" in lab.answer,
    }
    mount(MODULE, data)
