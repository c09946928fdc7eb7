"""The sentence, the equation, the boards, the table and the inspector tell of the same numbers."""

from copy import deepcopy

import numpy as np
import plotly.graph_objects as go
import pytest

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.figures.boards.geometry import joined
from qviz.figures.boards.map_geometry import MapGeometry
from qviz.figures.boards.still import SLIDE, still_figure
from qviz.figures.boards.views import views_for
from qviz.figures.numbers import brief, exactly, fixed, plain, read_back
from qviz.saved.link import pack_world
from qviz.worlds.generate import random_maze
from qviz.worlds.grid import DIRECTION_NAMES
from tests.kinds import CONTROLLERS
from tests.lab.viewer import Viewer

VIEWS = [(name, view) for name in CONTROLLERS for view in views_for(ALGORITHMS[name])]
# Views that every algorithm draws alike are tried with only a few.
ALIKE = "table", "visits", "exact", "soft", "chances"
VIEWS = [
    (name, view)
    for name, view in VIEWS
    if view not in ALIKE or name in ("sarsa", "monte-carlo", "dqn")
]
CHANGE_ALL_OVER = "traces", "chances", "steps-untried", "queue"
# Each with the steps to look at. The time limits bring Monte Carlo's updates within them.
RUNS = [
    ({"world": "cliff", "max_steps": 12}, range(1, 27)),
    ({"world": "four-by-three", "alpha": 0.02, "initial_q": 0.1, "max_steps": 9}, range(900, 930)),
]


def steps_seen(algorithm, view):
    """For each step: the viewer, the run, and the table's rows a step earlier."""
    for link, numbers in RUNS:
        run = qviz.Run(algorithm=algorithm, **link)
        cell = run.world.grid.starts[0]
        looking = {"views": [view], "cell": cell, "height": 420}
        viewer = Viewer(looking, algorithm=algorithm, step=numbers[0] - 1, **link)
        for number in numbers:
            before = deepcopy(viewer.channels["table/rows"])
            assert viewer.ask("frames", start=number - 1, count=1).step == number
            yield viewer, run.seek(number), before


def terms_of(viewer):
    """The equation's numbers by their labels."""
    return dict(
        zip(viewer.channels["story/form"]["step"]["labels"], viewer.told["terms"], strict=True)
    )


def agree(one, other):
    """Whether two texts can be the same number, each rounded to its own last digit."""
    if one.endswith("k"):
        return round(read_back(other) / 1000) == read_back(one[:-1])
    slack = sum(0.5 * 10.0 ** -len(text.partition(".")[2]) for text in (one, other))
    same_digits = len(one.partition(".")[2]) == len(other.partition(".")[2])
    return abs(read_back(one) - read_back(other)) <= (0 if same_digits else slack + 1e-12)


def wedges(viewer, run, entries):
    size = viewer.own["geometry"]["values"]
    geometry = MapGeometry(run.world, size["cellWidth"], size["cellHeight"])
    lines = (line for entry in entries for line in geometry.wedge_outline(*entry))
    return {axis: list(points) for axis, points in joined(lines).items()}


@pytest.mark.parametrize(("algorithm", "view"), VIEWS)
def test_the_equation_the_outlines_and_the_table_on_show_agree(algorithm, view):
    compared = 0
    for viewer, run, before in steps_seen(algorithm, view):
        rows, focus = viewer.channels["table/rows"], viewer.channels["table/focus"]["step"]
        if view != "table":
            drawn = viewer.screen.get("values/updated", {"step": {"x": [], "y": []}})["step"]
            assert drawn == wedges(viewer, run, focus["updated"])
            assert_wedges_match_rows(viewer)
        if view in ("exact", "soft"):
            assert focus["updated"] == focus["source"] == []
            assert not any("values/also" in name for name in viewer.screen)
            continue

        changed = {
            (int(state), action)
            for state, row in rows.items()
            for action, (old, new) in enumerate(
                zip(before[state]["texts"], row["texts"], strict=True)
            )
            if old not in (new, "•") or (view == "visits" and old != new)
        }
        if algorithm != "dqn" and view not in CHANGE_ALL_OVER:
            also = run.detail.also if view != "visits" else None
            shared = [] if also is None else np.argwhere(also).tolist()
            assert changed <= set(map(tuple, focus["updated"] + shared))
        if view == "visits":
            assert changed == set(map(tuple, focus["updated"]))
        if view.startswith("table-"):
            is_updated = f"table {view[-1].upper()}" in viewer.told["sentence"]
            assert bool(focus["updated"]) == is_updated
            assert bool(focus["source"]) == (not is_updated and not run.last.done)
        if view in ("q", "table", "table-a", "table-b") and focus["updated"]:
            assert_equation_matches_rows(viewer, run, before)
            compared += 1
    assert compared or view not in ("q", "table", "table-a", "table-b")


def assert_wedges_match_rows(viewer):
    for name, marks in viewer.screen.items():
        for state, mark in marks.items() if name.startswith("values/numbers") else ():
            row = viewer.channels["table/rows"][state]["texts"]
            for wedge, text in zip(mark["text"], row, strict=True):
                assert wedge.strip() in ("", text) or agree(wedge, text)


def assert_equation_matches_rows(viewer, run, before):
    ((state, action),) = viewer.channels["table/focus"]["step"]["updated"]
    terms, table = terms_of(viewer), run.detail.table
    was, now = (r[str(state)]["texts"][action] for r in (before, viewer.channels["table/rows"]))
    old, new = terms[f"old {table}(s,a)"], terms[f"new {table}(s,a)"]
    if was == "•":
        was = fixed(run.settings.initial_q)
        assert viewer.own["captions"]["values"] in (
            f"• not tried yet, so {plain(run.settings.initial_q)}",
            "mean of A and B",
        )

    if viewer.own["captions"]["values"] == "mean of A and B":
        assert agree(terms["mean of A, B"], now)
    else:
        assert agree(terms.get("after planning", terms.get("after the rest", new)), now)
        assert agree(old, was) or any("in this step" in label for label in terms)
    sentence = viewer.told["sentence"].replace("*", "")
    place = run.world.place(state)
    assert DIRECTION_NAMES[action] in sentence.partition(place)[0][-30:] or (
        f"{DIRECTION_NAMES[action]} in {place}" in sentence
    )


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_the_sentence_and_the_inspector_agree_with_the_digits_shown(algorithm):
    for viewer, run, before in steps_seen(algorithm, "q"):
        terms, sentence, table = terms_of(viewer), viewer.told["sentence"], run.detail.table
        if "{moves}" in (run.detail.effect or "{moves}"):
            old, new = (read_back(terms[f"{age} {table}(s,a)"]) for age in ("old", "new"))
            assert ("rises" in sentence, "falls" in sentence) == (new > old, new < old)

        cell = str(viewer.own["inspected"])
        if "its best move" in sentence and "a step ahead" not in sentence:
            assert before[str(run.last.state)]["best"] == [run.last.action]
        for action, column in viewer.channels["inspector/columns"].items():
            was, now = (
                r[cell]["texts"][int(action)] for r in (before, viewer.screen["table/rows"])
            )
            assert now in ("•", column["value"])
            if was not in (now, "•"):
                latest = column["updates"][0]
                assert latest["step"] == run.steps
                assert all(map(agree, latest["change"].split(" → "), (was, now)))


def test_dyna_q_shows_the_value_after_planning_too():
    terms = terms_of(Viewer(world="cliff", algorithm="dyna-q", step=1))
    assert (terms["new Q(s,a)"], terms["after planning"]) == ("−0.500", "−0.984")


def test_monte_carlo_says_why_its_old_value_is_not_the_one_that_was_on_screen():
    viewer = Viewer(world="cliff", algorithm="monte-carlo", max_steps=3)
    for action in ("left", "left", "up"):
        viewer.ask("steer", action=DIRECTION_NAMES.index(action))
    assert "working back to *left* in row 4, column 1" in viewer.told["sentence"]
    assert terms_of(viewer)["after 1 update in this step"] == "−1.000"


def test_the_inspector_says_that_it_shows_the_mean_and_gives_both_tables():
    link = {"world": "cliff", "algorithm": "double-q"}
    viewer = Viewer({"views": ["table-b"], "cell": 36}, step=901, **link)
    run = qviz.Run(**link).seek(901)
    assert viewer.own["captions"]["inspector"] == "mean of A and B"
    assert viewer.channels["inspector/columns"]["0"]["tables"] == [
        f"Table A {fixed(run.table('Table A')[36, 0])}",
        f"Table B {viewer.channels['table/rows']['36']['texts'][0]}",
    ]


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_picture_of_the_q_table_view_shows_the_table(kind):
    viewer = Viewer({"views": ["table"]}, step=300)
    figure = go.Figure(viewer.ask("export", kind=kind).answer["export"]["figure"])
    (table,) = figure.select_traces({"name": "table"})
    words = " ".join(table.text).replace("<b>", "").replace("</b>", "")
    for state, place in viewer.own["table"]["places"].items():
        assert " ".join([place, *viewer.channels["table/rows"][state]["texts"]]) in words
    assert not list(figure.select_traces({"name": "diagonals"}))


def test_a_picture_of_a_long_table_holds_every_row():
    run = qviz.Run(random_maze(25, 25, np.random.default_rng(0)))
    figure = still_figure([run], ["table"], SLIDE)
    (table,) = (trace for trace in figure["data"] if trace["name"] == "table")
    assert table["text"].count("•") == 4 * run.world.standable.sum()
    assert len(set(zip(table["x"], table["y"], strict=True))) == len(table["text"])
    assert max(table["x"]) < figure["layout"]["width"]
    assert max(table["y"]) < figure["layout"]["height"]


@pytest.mark.parametrize("write", [fixed, brief, plain, exactly])
def test_a_value_with_no_bound_is_written_as_none(write):
    assert write(float("nan")) == "none"


@pytest.mark.parametrize("view", ["exact", "error", "soft"])
@pytest.mark.parametrize("height", [1, 80])  # The taller world has the simpler drawing.
def test_a_sealed_cell_is_shown_as_having_no_value(view, height):
    rows = ["SG#.", *["..##"] * (height - 1)]
    world = qviz.parse_world(f"map = {rows}\nstep_reward = -1\n[suggested]\ngamma = 1")
    viewer = Viewer({"views": [view], "cell": 3}, algorithm="sarsa")
    viewer.ask("set", world=pack_world(world))
    viewer.ask("frames").go_to(20)
    row = viewer.channels["table/rows"]["3"]
    assert (row["texts"], row["best"]) == (["none"] * 4, [])
    assert "none" not in viewer.channels["table/rows"]["0"]["texts"]
    assert viewer.channels["inspector/columns"]["0"]["exact"] == "Q* none"
    assert "nan" not in str([viewer.screen, viewer.ask("export", kind="svg").answer]).lower()


def test_a_picture_of_the_errors_has_the_screens_colours_and_its_wrong_arrows():
    viewer = Viewer({"views": ["error"]}, world="cliff", step=1)
    traces = viewer.ask("export", kind="svg").answer["export"]["figure"]["data"]
    on_screen = {name.partition("/")[2] for name in viewer.screen if "/shade" in name}
    assert {trace["name"] for trace in traces if trace["name"].startswith("shade")} == on_screen
    assert "from −30 (orange) to +30 (blue)" in traces[-1]["text"][0]
    assert "world/wrong" in viewer.screen
    assert any(trace["name"] == "wrong" and trace["mode"] == "markers" for trace in traces)
