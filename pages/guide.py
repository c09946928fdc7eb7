"""The Guide: how to read the Lab, and the code that it runs."""

import streamlit as st

from qviz.lessons.guide import guide_parts

before, source, after = guide_parts()
with st.container(horizontal_alignment="center"), st.container(width=900):
    st.markdown(before)
    st.code(source, language="python")
    st.markdown(after)
