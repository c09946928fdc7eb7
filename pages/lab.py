"""The Lab: watch Q-learning run, one explained update at a time."""

import streamlit as st

from qviz.ui import player_component as player
from qviz.ui import sidebar
from qviz.ui.page import show_problem
from qviz.ui.visitor import visitor_seat

seat = visitor_seat(st.query_params)
controls = sidebar.listen(seat)
with st.sidebar:
    sidebar.show(seat, controls)
slot = st.empty()  # It holds the place, so that the player is never mounted afresh.
if controls.problems:
    with slot.container(key="link-problem"):
        show_problem("Check this link:", " ".join(controls.problems[:3]))
player.show(seat, controls)
