"""What the server keeps for each visitor, from page to page and until soon after they leave."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from qviz.worlds.menu import WorldMenu

SECONDS_BETWEEN_ROLL_CALLS = 2
LONGEST_BLIP = 10  # Seconds without a connection, after which their heavy work is dropped.

Thing = TypeVar("Thing")


@dataclass
class Presence:
    last_seen: float = field(default_factory=monotonic)

    def is_here(self) -> bool:
        return monotonic() - self.last_seen < LONGEST_BLIP


@dataclass
class Visitor:
    presence: Presence = field(default_factory=Presence)
    things: dict[str, Any] = field(default_factory=dict)


_visitors: dict[str, Visitor] = {}


def visitor() -> Visitor:
    """The one whose page is being drawn."""
    context = get_script_run_ctx()
    assert context
    found = _visitors.setdefault(context.session_id, Visitor())
    found.presence.last_seen = monotonic()
    return found


def per_session(name: str, make: Callable[[], Thing]) -> Thing:
    """This visitor's own thing of this name, which is made the first time."""
    things = visitor().things
    if name not in things:
        things[name] = make()
    thing: Thing = things[name]
    return thing


def has_visitors() -> bool:
    return bool(_visitors)


def call_the_roll() -> bool:
    """Forget those who have left, and say if there were any.

    Streamlit stops waiting for a visitor by itself, but frees them only when another leaves.
    """
    now, forgotten = monotonic(), False
    longest = st.get_option("server.disconnectedSessionTTL") - 2 * SECONDS_BETWEEN_ROLL_CALLS
    for session, each in list(_visitors.items()):
        if runtime.get_instance().is_active_session(session):
            each.presence.last_seen = now
        elif now - each.presence.last_seen > longest:
            del _visitors[session]
            runtime.get_instance().close_session(session)
            forgotten = True
    return forgotten


def visitor_worlds() -> WorldMenu:
    return per_session("worlds", WorldMenu)
