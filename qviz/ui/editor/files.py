"""Where the editor's world comes from and goes to: the gallery, its text, files, other pages."""

from base64 import b64encode
from functools import cache
from pathlib import PurePath

import streamlit as st

from qviz.figures.boards.thumbnail import thumbnail
from qviz.lab.exports import file_stem
from qviz.lab.session import Lab
from qviz.ui.compare import form
from qviz.ui.editor.desk import Desk
from qviz.ui.page import show_note
from qviz.ui.server.downloads import download_button
from qviz.ui.visitor import visitor_seat
from qviz.worlds import BUILT_IN
from qviz.worlds.reader import LONGEST_NAME, built_in, decode_world


@cache
def _card(name: str) -> str:
    world = built_in(name)
    picture = b64encode(thumbnail(world.grid).encode()).decode()
    return f"![](data:image/svg+xml;base64,{picture}) {world.name}"


def gallery(desk: Desk) -> None:
    with st.container(key="gallery", horizontal=True, gap=None):
        for name in BUILT_IN:
            world = built_in(name)
            st.button(
                _card(name),
                on_click=desk.attempt,
                args=(desk.draft.become, world),
                type="secondary" if world == desk.draft.world else "tertiary",
                key=f"gallery {name}",
                wrap=True,
            )


def toolbar(desk: Desk) -> None:
    draft = desk.draft
    with st.container(horizontal=True, gap="xsmall"):
        name = desk.bound("name", draft.world.name, draft.rename)
        st.text_input("Name", max_chars=LONGEST_NAME, label_visibility="collapsed", **name)
        # The board listens to these, so that they keep their order among its strokes.
        st.button("Undo", key="undo", disabled=not draft.can_undo)
        st.button("Redo", key="redo", disabled=not draft.can_redo)
        with st.popover("Upload"):
            _uploader(desk)
        download_button("Download", f"{file_stem(draft.world)}.toml", lambda: draft.text)
        if st.button("Open in Compare"):
            form.choose_world(visitor_seat().call(Lab.shelve, draft.world))
            st.switch_page("pages/compare.py")
        if st.button("Open in the Lab", type="primary"):
            visitor_seat().call(Lab.open_world, draft.world)
            st.switch_page("pages/lab.py")


def _uploader(desk: Desk) -> None:
    def load() -> None:
        if file := st.session_state["upload"]:
            desk.draft.become(decode_world(file.getvalue(), PurePath(file.name).stem))

    label = "A world file, or just a map"
    st.file_uploader(label, key="upload", on_change=desk.attempt, args=(load,))


def text(desk: Desk) -> None:
    draft = desk.draft
    with st.container(key="world-text"):
        st.text_area(
            "The same world as text. Type or paste here.",
            **desk.bound("text", desk.unfinished or draft.text, draft.type),
        )
    if draft.world.description:
        show_note(draft.world.name, draft.world.description)
