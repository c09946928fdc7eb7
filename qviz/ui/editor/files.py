"""Where the editor's world comes from and goes to: the gallery, its text, files, other pages."""

from base64 import b64encode
from functools import cache, partial
from pathlib import PurePath

import streamlit as st

from qviz.figures.boards.thumbnail import thumbnail
from qviz.lab.exports import file_stem
from qviz.ui.compare import form
from qviz.ui.editor.state import EditorState
from qviz.ui.fields import bind_widget
from qviz.ui.lab_view import page_view
from qviz.ui.page import show_note, show_problem
from qviz.ui.server.downloads import download_button
from qviz.ui.visitor import visitor_worlds
from qviz.worlds.catalogue import GROUPS, built_in
from qviz.worlds.fields import LONGEST_NAME
from qviz.worlds.reader import decode_world


@cache
def _card(name: str) -> str:
    world = built_in(name)
    picture = b64encode(thumbnail(world).encode()).decode()
    return f"![](data:image/svg+xml;base64,{picture}) {world.name}"


def gallery(editor: EditorState) -> None:
    """Gymnasium's worlds look just like others here, so they are left to the menus."""
    groups = [group for group in GROUPS if group != "Gymnasium"]
    for tab, group in zip(st.tabs(groups, key="gallery"), groups, strict=True):
        with tab, st.container(horizontal=True, gap=None):
            for name in GROUPS[group]:
                world = built_in(name)
                st.button(
                    _card(name),
                    on_click=editor.attempt,
                    args=(editor.draft.become, world),
                    type="secondary" if world == editor.draft.world else "tertiary",
                    key=f"card {name}",
                    wrap=True,
                )


def toolbar(editor: EditorState) -> None:
    draft = editor.draft
    with st.container(key="toolbar", horizontal=True, gap="xsmall"):
        name = editor.bind_widget("name", draft.world.name, draft.rename)
        st.text_input("Name", max_chars=LONGEST_NAME, label_visibility="collapsed", **name)
        # editor.js handles clicks on Undo, Redo and Download, to keep them in order with painting.
        st.button("Undo", key="undo", disabled=not draft.can_undo)
        st.button("Redo", key="redo", disabled=not draft.can_redo)
        with st.popover("Upload", key="upload panel", on_change="rerun"):
            _uploader(editor)
        name_of_file = f"{file_stem(draft.world)}.toml"
        download_button("Download", name_of_file, lambda: draft.text, key="download")
        if st.button("Open in Compare") and _may_open(editor):
            form.choose_world(visitor_worlds().put(draft.world))
            st.switch_page("pages/compare.py")
        if st.button("Open in the Lab", type="primary") and _may_open(editor):
            page_view("lab").enter("world", draft.world)
            st.switch_page("pages/lab.py")


def _may_open(editor: EditorState) -> bool:
    editor.attempt(editor.draft.check_text, otherwise="Not opened:")
    return not editor.refusal


def _uploader(editor: EditorState) -> None:
    key = f"upload {editor.uploads}"

    def load() -> None:
        if file := st.session_state[key]:
            editor.uploads += 1
            editor.attempt(
                lambda: editor.draft.become(
                    decode_world(file.getvalue(), PurePath(file.name).stem)
                ),
                otherwise=f"{file.name} was not opened:",
            )
            st.session_state["upload panel"] = False  # It would cover the world, or the message.

    st.file_uploader("A world file, or just a map", key=key, on_change=load)


def text(editor: EditorState) -> None:
    draft = editor.draft
    with st.container(key="world-text"):
        st.text_area(
            "The same world as text. Type or paste here.",
            draft.text,
            **bind_widget("text", draft.text, partial(editor.attempt, draft.type)),
        )
    if draft.world.description and not draft.mistake:
        show_note(draft.world.name, draft.world.description)


def problems(editor: EditorState) -> None:
    if editor.refusal:
        show_problem(*editor.refusal)
    elif editor.draft.mistake:
        show_problem("Not a world yet:", editor.draft.mistake)
    if editor.draft.mistake:
        st.button("Discard the text", on_click=editor.attempt, args=(editor.draft.discard_text,))
