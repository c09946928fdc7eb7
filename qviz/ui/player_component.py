"""Mounts the player in the page, and carries its requests to the Lab and the answers back."""

from qviz.lab.request import Request
from qviz.lab.session import Lab
from qviz.ui.components import message_from, mount

MODULE = "main"


def listen(lab: Lab) -> None:
    if sent := message_from(MODULE):
        lab.hear(Request.read(sent))


def show(lab: Lab, ask_again: bool) -> None:
    """`ask_again` has the player send one more request, though it needs nothing."""
    ask_again = ask_again or not lab.answer or "lost" in lab.answer
    data = {"speed": lab.speed, "answer": lab.answer, "waiting": lab.waiting, "askAgain": ask_again}
    mount(MODULE, data)
