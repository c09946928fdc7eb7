"""The Guide: how to read the Lab, and the code that it runs."""

import inspect
from importlib.resources import files

import streamlit as st

from qviz.rl import q_learning

before, after = (files("qviz.ui") / "guide.md").read_text("utf-8").split("<!-- source -->")
with st.container(horizontal_alignment="center"), st.container(width=900):
    st.markdown(before)
    st.code(inspect.getsource(q_learning.update), language="python")
    st.markdown(after)
