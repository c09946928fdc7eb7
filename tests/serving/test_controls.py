"""A model of a slow browser, in which any event can come between any two others."""

from collections import deque

from hypothesis import example, given, settings
from hypothesis import strategies as st

from qviz.ui.controls import Control


class Page:
    """One widget, at both ends of a connection. The run wants it at `wanted`."""

    def __init__(self):
        self.restart(0)
        self.key, self.shown, self.seen, self.awaited = "", None, {}, {}
        self.unheard = []  # What the user has chosen.
        self.rerun({}, {})
        self.draw()

    def restart(self, wanted):
        self.control, self.state, self.wanted = Control(), {}, wanted
        self.to_server, self.to_browser = deque(), deque()

    def rerun(self, values, seen):
        control = self.control
        self.state = {key: values.get(key, value) for key, value in self.state.items()}
        if control.key in self.state and (
            move := control.hear(self.state[control.key], seen.get(control.key, 0))
        ):
            self.wanted = move[0]
            assert self.wanted in self.unheard, "The run was changed by nobody."
            del self.unheard[: self.unheard.index(self.wanted) + 1]
        written = Written(self.state)
        control.move_to(written, self.wanted)
        self.state = dict(written)
        self.to_browser.append((control.key, self.wanted, written.was_set, control.awaited))

    def serve(self):
        if self.to_server:
            self.rerun(*self.to_server.popleft())

    def draw(self, misses=False):
        if self.to_browser:
            key, value, was_set, awaited = self.to_browser.popleft()
            if key != self.key or (was_set and not misses):
                self.key, self.shown = key, value
            self.awaited = {key: awaited} if awaited else {}

    def miss(self):
        self.draw(misses=True)

    def ask(self):
        self.seen = self.awaited
        self.to_server.append(({self.key: self.shown}, self.seen))

    def drag(self, value):
        self.shown = value
        self.unheard.append(value)
        self.to_server.append(({self.key: value}, self.seen))

    def follow(self, value):
        self.wanted = value

    def settle(self):
        for _ in range(4):
            self.ask()
            while self.to_server or self.to_browser:
                self.serve()
                self.draw()


class Written(dict):
    was_set = False

    def __setitem__(self, key, value):
        self.was_set = True
        super().__setitem__(key, value)


def script(text):
    return [(name, *map(int, rest)) for name, *rest in map(str.split, text.split(","))]


EVENTS = st.one_of(
    st.tuples(st.sampled_from(["ask", "serve", "draw", "ask", "serve", "draw", "miss"])),
    st.tuples(st.sampled_from(["drag", "follow", "follow", "restart"]), st.integers(0, 2)),
)


@settings(max_examples=300)
@given(st.lists(EVENTS, min_size=10, max_size=60))
@example(script("restart 1, ask, ask, serve, serve"))
@example(script("restart 0, ask, ask, ask, serve, draw, follow 1"))
@example(script("follow 1, ask, serve, drag 2, draw, serve, ask, serve"))
@example(script("follow 1, ask, serve, follow 0, ask, serve, draw, draw"))
def test_only_the_user_changes_the_run_and_the_widget_ends_up_showing_it(events):
    page = Page()
    for name, *value in events:
        getattr(page, name)(*value)
    page.settle()
    assert (page.shown, page.awaited) == (page.wanted, {})

    page.drag(value := (page.shown + 1) % 3)
    page.settle()
    assert page.wanted == page.shown == value


def test_a_drag_counts_from_what_the_user_saw_and_not_from_what_was_on_its_way():
    control, state = Control(), {}
    control.move_to(state, 0.3)
    control.move_to(state, 0.15)
    assert control.hear(0.2, seen=0) == (0.2, 0.3)
