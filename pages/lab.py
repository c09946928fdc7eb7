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
if lab.link.problems:
    show_problem("Left out of this link:", " ".join(lab.link.problems[:3]))
player.show(lab, ask_again=sidebar.is_catching_up())
