"""Each visitor's own Lab, which lasts as they move between pages."""

import streamlit as st

from qviz.lab.link import read_link
from qviz.lab.session import Lab


def visitor_lab() -> Lab:
    if "lab" not in st.session_state:
        st.session_state["lab"] = Lab(read_link(st.query_params.to_dict()))
    lab: Lab = st.session_state["lab"]
    return lab
