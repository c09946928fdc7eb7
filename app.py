"""The qviz site. Start it with `qviz` or `streamlit run app.py`."""

import streamlit as st

from qviz.ui import server
from qviz.ui.admission import let_in
from qviz.ui.page import set_up_page
from qviz.ui.server.lifespan import lifespan


def main() -> None:
    set_up_page()
    lab = st.Page("pages/lab.py", title="Lab", default=True)
    lessons = st.Page("pages/lessons.py", title="Lessons")
    pages = [
        lab,
        lessons,
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/worlds.py", title="Worlds"),
        st.Page("pages/table_or_network.py", title="Table or network"),
        st.Page("pages/guide.py", title="Guide"),
    ]
    page = st.navigation(pages, position="top")
    let_in()
    if page.title == lab.title and (lesson := st.query_params.get("lesson")):
        st.switch_page(lessons, query_params={"lesson": lesson})  # As a published site writes it.
    page.run()


app = st.App(main, lifespan=lifespan, routes=server.routes(), middleware=server.middleware())
