"""Table or network: where a table stops scaling, and where it still wins."""

import streamlit as st

from qviz.ui.address_bar import read_address_bar
from qviz.ui.race import form, report
from qviz.ui.race.link import write_race_spec

address_bar = read_address_bar("race", form.follow_link)
with st.sidebar:
    spec = form.choose_race_spec()
address_bar.hold(write_race_spec(spec))
report.show(spec)
