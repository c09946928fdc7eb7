"""Compare: algorithms and settings against each other, over many seeds."""

import streamlit as st

from qviz.ui.compare import form, report, status
from qviz.ui.compare.bench import visitor_bench

bench = visitor_bench()
with st.sidebar:
    form.show(bench)
form.show_classics(bench)
status.show(bench)
if bench.shown and not bench.running:
    report.show(bench.shown)
