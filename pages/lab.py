"""The Lab: watch Q-learning run, one explained update at a time."""

import streamlit as st

from qviz.ui import sidebar
from qviz.ui.lab_view import lab_page_view

view = lab_page_view()
view.read_report()
with st.sidebar:
    sidebar.show(view)
view.mount_player()
