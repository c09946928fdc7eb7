"""Keeps what a page shows in its address, so that a refresh, a restart or a link brings it back.

JavaScript reads and writes the address, instead of st.query_params. Streamlit would add each
address to the history and, after a restart, would report the one that the page was first loaded
with.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from qviz.errors import InputError
from qviz.saved.link import address_for
from qviz.ui.components import ADDRESS_BAR, message_from, mount_unseen
from qviz.ui.page import show_problem
from qviz.ui.visitor import per_session


@dataclass
class AddressBar:
    id: str = field(default_factory=lambda: uuid4().hex)
    has_been_read: bool = False
    problem: str = ""
    first_query: str | None = None

    def hold(self, query: str) -> None:
        """Show `query` in the address bar.

        A refused link is left there, so that it can be corrected, until the page's query changes.
        """
        if self.first_query is None:
            self.first_query = query
        if query != self.first_query:
            self.problem = ""
        address = address_for(query) if query and not self.problem else ""
        mount_unseen(ADDRESS_BAR, {"address": address})
        if self.problem:
            show_problem("This link could not be used:", self.problem)


def read_address_bar(page: str, follow: Callable[[str], None]) -> AddressBar:
    """On a first visit, stop the script until the browser sends its query, then call `follow`."""
    bar, sent = per_session(f"address of {page}", AddressBar), message_from(ADDRESS_BAR)
    if bar.has_been_read:
        return bar
    if not isinstance(sent, dict) or sent.get("asker") != bar.id:
        st.sidebar.space()  # Or the sidebar would close for a moment.
        mount_unseen(ADDRESS_BAR, {"asker": bar.id})
        st.stop()
    try:
        if query := str(sent.get("query", "")):
            follow(query)
    except InputError as error:
        bar.problem = str(error)
    bar.has_been_read = True
    return bar
