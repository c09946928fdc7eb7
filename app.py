"""The qviz site. Start it with `qviz` or `streamlit run app.py`."""

import streamlit as st

from qviz.ui import server
from qviz.ui.page import set_up_page
from qviz.ui.server.lifespan import lifespan


def main() -> None:
    set_up_page()
    pages = [
        st.Page("pages/lab.py", title="Lab", default=True),
        st.Page("pages/lessons.py", title="Lessons"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/worlds.py", title="Worlds"),
        st.Page("pages/table_or_network.py", title="Table or network"),
        st.Page("pages/guide.py", title="Guide"),
    ]
    st.navigation(pages, position="top").run()


app = st.App(main, lifespan=lifespan, routes=server.routes(), middleware=server.middleware())
