"""The Lab: watch Q-learning run, one explained update at a time."""

import streamlit as st

from qviz.ui import player_component as player
from qviz.ui import sidebar
from qviz.ui.page import show_problem
from qviz.ui.visitor import visitor_lab

lab = visitor_lab()
sidebar.listen(lab)
player.listen(lab)

with st.sidebar:
    sidebar.show(lab)
slot = st.empty()  # It holds the place, so that the player is never mounted afresh.
if lab.problems:
    with slot.container(key="link-problem"):
        show_problem("This link could not all be used:", " ".join(lab.problems[:3]))
player.show(lab, ask_again=sidebar.is_catching_up(lab))
