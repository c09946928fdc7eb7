"""Each visitor's own Lab, which lasts as they move between pages."""

import streamlit as st

from qviz.lab.session import Lab
from qviz.saved.link import WORLD_FILE, read_link


def visitor_lab() -> Lab:
    if "lab" not in st.session_state:
        given = {name: text for name, text in st.query_params.items() if name != WORLD_FILE}
        st.session_state["lab"] = Lab(read_link(given))
    lab: Lab = st.session_state["lab"]
    return lab
