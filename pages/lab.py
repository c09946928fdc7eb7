"""The Lab: watch Q-learning run, one explained update at a time."""

import streamlit as st

from qviz.ui import sidebar
from qviz.ui.lab_view import page_view

view = page_view("lab")
view.read_report()
with st.sidebar:
    sidebar.show(view)
view.mount_player()
