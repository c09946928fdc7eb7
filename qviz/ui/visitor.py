"""What the server keeps for each visitor, from page to page and until soon after they leave."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from qviz.worlds.menu import WorldMenu

SECONDS_BETWEEN_PRESENCE_CHECKS = 2
DISCONNECT_GRACE_SECONDS = 10  # A visitor who is disconnected for longer loses their queued work.

MOST_VISITORS = 250  # Each open tab is one.

Value = TypeVar("Value")


@dataclass
class Presence:
    last_seen: float = field(default_factory=monotonic)

    def is_here(self) -> bool:
        return monotonic() - self.last_seen < DISCONNECT_GRACE_SECONDS


@dataclass
class Visitor:
    presence: Presence = field(default_factory=Presence)
    state: dict[str, Any] = field(default_factory=dict)


_visitors: dict[str, Visitor] = {}


def visitor() -> Visitor:
    """The visitor whose page is being drawn."""
    context = get_script_run_ctx()
    assert context
    found = _visitors.setdefault(context.session_id, Visitor())
    found.presence.last_seen = monotonic()
    return found


def has_room(has_waited: bool) -> bool:
    """Whether this visitor has been let in before, or there is room for one more.

    A place that has just been left goes only to a newly loaded page, since that may be a refresh.
    """
    context, is_connected = get_script_run_ctx(), runtime.get_instance().is_active_session
    assert context
    if context.session_id in _visitors:
        return True
    present = (
        is_connected(session) or (has_waited and each.presence.is_here())
        for session, each in list(_visitors.items())
    )
    return sum(present) < MOST_VISITORS


def per_session(name: str, make: Callable[[], Value]) -> Value:
    """The value stored for this visitor under `name`, made by `make` on first use."""
    state = visitor().state
    if name not in state:
        state[name] = make()
    value: Value = state[name]
    return value


def has_visitors() -> bool:
    return bool(_visitors)


def drop_departed_visitors() -> bool:
    """Drop the visitors who have been disconnected too long. Returns whether there were any.

    Streamlit expires such sessions itself, but frees one only when another visitor disconnects.
    """
    now, forgotten = monotonic(), False
    longest = st.get_option("server.disconnectedSessionTTL") - 2 * SECONDS_BETWEEN_PRESENCE_CHECKS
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
