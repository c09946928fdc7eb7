"""Graphs, Taxi, richer grids and maps that change, as the Lab shows them."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.figures.boards.arrangement import arrange, fit
from qviz.figures.boards.graph_geometry import is_drawn
from qviz.figures.boards.graph_places import places_of
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, fixed
from qviz.figures.words.equation import equation
from qviz.figures.words.story import sentence
from qviz.figures.words.stress import unstressed
from qviz.run import Change
from qviz.saved.link import pack_world
from qviz.worlds.catalogue import NAMES
from qviz.worlds.grid import WALL
from qviz.worlds.taxi import Ride
from tests.lab.viewer import Viewer
from tests.strategies import graphs, richer_worlds


def viewing(world, view=(), **link):
    return Viewer(view, **link).ask("set", world=pack_world(world))


def numbers_on(viewer, board, cell):
    traces = (marks for name, marks in viewer.screen.items() if f"{board}/numbers" in name)
    return [text for marks in traces for text in marks.get(str(cell), {"text": []})["text"]]


@settings(max_examples=30)
@given(
    richer_worlds() | graphs(),
    st.sampled_from(sorted(ALGORITHMS)),
    st.sampled_from(["q", "table", "visits", "exact", "error"]),
    st.sampled_from([{}, {"versus": "double-q"}]),
    st.sampled_from([370, 990]),
)
def test_any_world_plays_tests_and_exports(world, algorithm, view, versus, width):
    looking = {"views": [view], "cell": 0, "width": width}
    viewer = viewing(world, looking, algorithm=algorithm, **versus).ask("frames", count=25)
    assert viewer.screen == viewer.reopened()
    assert not re.search(r"\b(nan|inf)\b", json.dumps(viewer.screen, ensure_ascii=False))
    assert viewer.ask("test").answer["walks"]
    for kind in ("png", "q-table", "updates", "run"):
        assert viewer.ask("export", kind=kind).answer["export"]


@pytest.mark.parametrize("name", NAMES)
def test_every_move_of_a_built_in_world_can_be_steered_and_has_its_key(name):
    viewer = Viewer(world=name)
    world, moves = viewer.run.world, viewer.channels["run/steering"]["step"]["moves"]
    assert sorted(move["action"] for move in moves) == world.choices[viewer.run.state]
    keys = [key for move in moves for key in move["keys"]]
    assert len(set(keys)) == len(keys) >= len(moves)
    for move in moves:
        viewer.step = 0
        assert f"*{move['name']}*" in viewer.ask("steer", action=move["action"]).told["sentence"]


@pytest.mark.parametrize("name", ["windy-king", "gym:FrozenLake-v1", "taxi"])
def test_an_actions_wedge_is_on_the_side_that_it_goes_to(name):
    world = qviz.load_world(name)
    for geometry in (fit(world, 490, 370), fit(world, 1400, 900)):
        for action, direction in enumerate(world.directions[:8]):
            if direction is not None:
                middle = np.mean(geometry.wedge(0, action)[:-1], axis=0) - geometry.centre(0)
                heading = np.array(geometry.heading(direction))
                assert middle @ heading > 0.85 * np.linalg.norm(middle) * np.linalg.norm(heading)


def test_an_enlarged_board_writes_all_eight_values():
    viewer = Viewer(
        {"all_numbers": True, "show": ["values"], "height": 540}, world="windy-king", step=3000
    )
    assert numbers_on(viewer, "values", 30) == [brief(value, 2) for value in viewer.run.q[30]]


def test_an_exit_shows_one_value():
    viewer = Viewer(world="exits", episodes=30)
    value, row = viewer.run.q[3, 0], viewer.channels["table/rows"]["3"]
    assert numbers_on(viewer, "values", 3) == [brief(value, 3)]
    assert (row["only"], row["texts"]) == ("exit", [fixed(value), "", "", ""])


def test_taxi_shows_the_values_of_its_passenger_and_destination():
    viewer, seen = Viewer(world="taxi", episodes=1500), set()
    for step in range(viewer.step + 1, viewer.step + 60):
        run = viewer.ask("frames", start=step - 1).run
        ride = Ride.of(run.last.state if run.last.done else run.state)
        assert ride.errand in viewer.channels["world/errand"]["agent"]["text"][0] or run.last.done
        for cell in (ride.cell, 12):
            best = run.q[ride._replace(cell=cell).state].max()
            assert brief(best, 2) in numbers_on(viewer, "world", cell) or best == 0
        seen.add(ride.errand)
    assert len(seen) > 4


def test_taxis_sentences_say_what_happened():
    run, told = qviz.Run("taxi", epsilon=1, epsilon_decay=1), {}
    for _ in range(3000):
        if (last := run.step()).action >= 4:
            told[sentence(Moment(run)).partition("), ")[2].partition(";")[0]] = last.reward
    fined = {words for words, reward in told.items() if reward == -10}
    assert {
        "and found *nobody* waiting",
        "and had *nobody* aboard",
        "and was at *no stand*",
    } <= fined
    assert told["and took them *aboard*"] == -1


def test_a_frame_brings_the_new_map_and_going_back_brings_the_old():
    def walls():
        (wall,) = (t for t in viewer.own["figures"]["world"]["data"] if t["name"] == "wall")
        return wall["x"].count(None)

    viewer = Viewer(world="shortcut-maze", step=2995)
    assert (walls(), viewer.answer["changes"]) == (8, [3000])
    viewer.ask("frames", start=2995, count=5)
    assert (viewer.step, walls(), "world changes" in viewer.told["sentence"]) == (3000, 7, True)
    assert viewer.screen == viewer.reopened()
    assert (viewer.go_to(2999).step, walls()) == (2999, 8)


def test_painting_acts_on_both_learners_at_the_step_on_screen_and_outlasts_a_reset():
    viewer = Viewer(versus="sarsa").ask("frames", count=80)
    viewer.step = 30
    viewer.ask("paint", cell=12)
    assert [run.recipe.changes for run in viewer.lab.runs] == [(Change(30, tiles={12: WALL}),)] * 2
    world = viewer.ask("reset").run.recipe.world
    assert (world.name, world.grid.name(12), viewer.run.recipe.changes) == (
        "Starter, edited",
        "wall",
        (),
    )


@pytest.mark.parametrize("view", ["q", "table", "error"])
def test_a_wall_can_be_painted_on_the_move_just_made(view):
    viewer = Viewer({"views": [view], "cell": 10}).ask("steer", action=0).ask("steer", action=1)
    viewer.ask("paint", cell=10).ask("paint", cell=11)
    assert "goes back to a start" in viewer.told["sentence"]
    assert (viewer.own["inspected"], viewer.screen) == (None, viewer.reopened())


def test_dragging_slip_relearns_in_the_same_scene_and_moves_the_exact_values():
    viewer = Viewer({"views": ["exact"]}, world="bridge-crossing")
    viewer.ask("relearn", settings={"slip": 0}, episodes=50).finish_jump()
    assert "scene" not in viewer.answer
    assert viewer.channels["table/rows"]["8"]["texts"][1] == "5.905"


def test_a_reset_forgets_a_slip_that_the_file_scheduled_and_another_world_has_its_own():
    world = qviz.parse_world('map = "S.G"\n[[changes]]\nstep = 3\nslip = 0.5')
    viewer = viewing(world).go_to(9)
    assert viewer.channels["run/settings"]["step"]["slip"] == 0.5
    assert viewer.ask("reset").run.settings.slip == 0
    assert viewer.slide("slip", 0.3).choose_world("exits").run.settings.slip == 0.2
    assert viewer.choose_world("rooms").slide("slip", 0.3).run.settings.slip == 0


def test_a_link_that_gives_a_graph_a_slip_opens_and_says_so():
    viewer = Viewer(world="rooms", slip=0.2)
    assert viewer.run.world.name == "Six rooms"
    assert "has no slip" in viewer.answer["opened"]["problems"][0]


@given(graphs(), st.sampled_from([(370, 660), (990, 405)]))
def test_nothing_on_a_graph_covers_anything_else(world, room):
    if is_drawn(world):
        geometry = arrange(world, *room).values
        worded = [chip for move, chip in geometry.chips.items() if geometry.has_words(*move)]
        boxes = [*geometry.plan.nodes, *worded]
        assert not any(one.overlaps(other, 0) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize("name", ["rooms", "max-bias", "random-walk"])
@pytest.mark.parametrize("room", [(350, 630), (990, 405), (1620, 690)])
def test_a_built_in_graph_has_room_for_every_value(name, room):
    geometry = arrange(qviz.load_world(name), *room).values
    assert all(geometry.has_words(*move) for move in geometry.chips)


def test_a_chain_is_laid_out_as_a_straight_line_in_order():
    x, y = places_of(qviz.load_world("random-walk")).T
    assert (np.diff(x) == pytest.approx(1, abs=0.01), y.any()) == (True, False)


def test_a_large_graph_is_shown_as_its_table_alone():
    ring = qviz.world_from_arrays([np.roll(np.eye(30), 1, axis=1)], np.arange(30))
    viewer = viewing(ring, {"views": ["visits"]}).go_to(45)
    assert (viewer.own["figures"], viewer.channels["table/rows"]["3"]["texts"]) == ({}, ["2"])
    assert "every 30 steps" in viewer.channels["story/path"]["path"]["words"]
    assert len(viewer.run.figure().data) > 1


def test_names_stay_text_in_sentences_and_on_boards():
    name = "<b>*{x}*$</b>"
    row = f"{{ from = '{name}', action = '{name}', to = '{name}', reward = 1 }}"
    viewer = viewing(qviz.parse_world(f"start = '{name}'\ntransitions = [{row}]")).go_to(1)
    assert f"had only {name} in {name}" in unstressed(viewer.told["sentence"])
    assert numbers_on(viewer, "world", 0)[0] == "&lt;b&gt;*{x}*&#36;&lt;/b&gt;"
    assert "<b>*" not in json.dumps(viewer.own["figures"]) + viewer.run.figure().to_json()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("teleports", "Loops for 10 every 5 steps, the best possible"),
        ("rooms", "Stays in state 5 for 100 a step, the best possible"),
        ("random-walk", "3 steps to right end, the best possible"),
    ],
)
def test_a_world_with_no_goal_is_judged_by_what_it_earns(name, words):
    viewer = Viewer(world=name, episodes=150)
    assert unstressed(viewer.channels["story/path"]["path"]["words"]) == words
    assert (viewer.answer["trouble"], viewer.run.diagnose().healthy) == (False, True)


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
def test_predict_gives_few_enough_next_values_to_fit_and_the_one_that_is_needed(algorithm):
    run = qviz.Run("windy-king", algorithm, epsilon=0.5).seek(2000)
    for _ in range(50):
        step = run.step()
        given = [term.text for term in equation(Moment(run, hide=True)) if term.role == "source"]
        assert step.done or (len(given) == 4 and fixed(step.next_value) in given)


def test_names_that_begin_alike_still_differ_where_they_are_shortened():
    names = [f"A state with a long name, number {n}" for n in range(8)]
    doors = (np.roll(np.eye(8), 1, axis=1) - 1).tolist()
    world = qviz.parse_world(f"states = {names}\nr_matrix = {doors}")
    assert len(set(fit(world, 490, 370).plan.names)) == 8
