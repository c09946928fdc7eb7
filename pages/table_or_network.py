"""Table or network: where a table stops scaling, and where it still wins."""

import streamlit as st

from qviz.ui import race

with st.sidebar:
    course = race.choose_course()
race.show(course)
