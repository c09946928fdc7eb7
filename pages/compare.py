"""Compare: algorithms and settings against each other, over many seeds."""

import streamlit as st

from qviz.ui.address_bar import read_address_bar
from qviz.ui.compare import form, report, status
from qviz.ui.compare.link import write_spec
from qviz.ui.compare.state import compare_state
from qviz.ui.drags import dragged, listen_to_sliders
from qviz.ui.presses import answer_press, listen_to_buttons

listen_to_buttons("run", "cancel", "forget")
address_bar = read_address_bar("compare", form.follow_link)
state = compare_state()
answer_press(forget=form.forget_chosen_settings)
with st.sidebar:
    sliders = form.show(state)
form.follow(state, dragged(sliders))
answer_press(run=lambda: form.run(state), cancel=state.cancel)
# In the place where `read_address_bar` put its component, or for a moment there would be two.
address_bar.hold(write_spec(state.latest.spec) if state.latest else "")
with st.container():  # So that the report keeps its place in the page, whatever is said here.
    form.show_classics(state)
    status.show(state)
with st.container(key="report"):
    report.show(state)
listen_to_sliders(sliders)
