"""Table or network: where a table stops scaling, and where it still wins."""

import streamlit as st

from qviz.figures.sizes import size_table
from qviz.saved import address_of
from qviz.saved.link import write_query
from qviz.ui.address_bar import read_address_bar
from qviz.ui.lab_view import page_view
from qviz.ui.network import form
from qviz.ui.network.spec import write_network_spec
from qviz.ui.page import show_note

FINDINGS = {
    False: "A table learns nothing about a cell until value reaches it. A network shares its "
    "weights among all cells, so one lesson, *head for the goal*, serves everywhere.",
    True: "In a maze, cells close together can need opposite moves. A network that sees "
    "coordinates blurs them, and a table keeps them apart. In a large one, neither has time.",
}
ARITHMETIC = (
    "A table grows with the states; a network only with its inputs and outputs. These weights are "
    "for the same two layers of 64 units. A screen or chess needs more layers, but nowhere near a "
    "table's size. Chess has far fewer positions than the universe has atoms (about 10⁸⁰), and "
    "still far too many to list."
)
LOOK = "show=world,values,chart&chart=arrows&speed=200"
BUTTONS = ["play", "back", "step", "reset", "more", "save", "present"]

address_bar = read_address_bar("network", form.follow_link)
with st.sidebar:
    spec = form.choose_spec()
    bookmark = spec.bookmark()
    st.markdown(FINDINGS[spec.maze])
    st.link_button("Open in the Lab", f"./{address_of(bookmark)}", icon=":material/open_in_new:")
address_bar.hold(write_network_spec(spec))

view = page_view("network", str(spec))
view.read_report()
view.mount_player({"link": f"{LOOK}&{write_query(bookmark)}", "buttons": BUTTONS})
left, right = st.columns([3, 2], gap="medium")
left.html(size_table(bookmark.recipe))
with right:
    show_note("Sizes", ARITHMETIC)
