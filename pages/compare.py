"""Compare: algorithms and settings against each other, over many seeds."""

import streamlit as st

from qviz.ui.address_bar import read_address_bar
from qviz.ui.compare import form, report, status
from qviz.ui.compare.bench import visitor_bench
from qviz.ui.compare.link import write_order
from qviz.ui.presses import answer_press, listen_to_buttons

listen_to_buttons("run", "cancel")
address_bar = read_address_bar("compare", form.follow_link)
bench = visitor_bench()
with st.sidebar:
    form.show(bench)
answer_press(run=lambda: form.run(bench), cancel=bench.cancel)
address_bar.hold(write_order(bench.latest.order) if bench.latest else "")
form.show_classics(bench)
status.show(bench)
if bench.shown and not bench.running:
    report.show(bench.shown)
