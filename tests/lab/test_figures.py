import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.figures.boards.views import views_for
from qviz.figures.colours import DARK, LIGHT, SHADES, contrast, fill, ink, value_scale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, fixed
from qviz.figures.progress import MeasuredRun
from qviz.figures.words.equation import equation
from qviz.figures.words.story import sentence
from qviz.lab.commands import View
from qviz.lab.frame_encoder import FrameEncoder
from qviz.worlds import BUILT_IN
from qviz.worlds.grid import ACTIONS
from tests.lab.viewer import Viewer

finite = st.floats(allow_nan=False, allow_infinity=False)


def first_frame(run, **view):
    encoder = FrameEncoder(run, View(**view))
    encoder.restart(MeasuredRun(run), None)
    return encoder.frame(run.steps)["patch"]


def drawn(patch, prefix, owner):
    """An owner's marks on the traces whose names start so."""
    return [m[str(owner)] for n, m in patch.items() if n.startswith(prefix) and str(owner) in m]


def told(world, actions, **settings):
    return sentence(Moment(steered(qviz.Run(world, **settings), *actions), [])).replace("*", "")


def steered(run, *actions):
    for action in actions:
        run.step(action)
    return run


@pytest.mark.parametrize(("world", "action"), [("cliff", "right"), ("windy", "up")])
def test_the_trail_leaves_a_gap_for_a_number_in_its_way(world, action):
    viewer = Viewer(world=world)
    for move in ("up", action):
        viewer.ask("steer", action=ACTIONS.index(move))
    patch = viewer.reopened()
    marks = [
        mark for name, each in patch.items() if "world/numbers" in name for mark in each.values()
    ]
    numbers = np.array(
        [point for mark in marks for point in zip(mark["x"], mark["y"], strict=True)]
    )
    strokes = [np.array([mark["x"], mark["y"]], float).T for mark in patch["world/trail"].values()]
    pieces = np.concatenate(strokes).reshape(-1, 3, 2)
    inked = np.linspace(pieces[:, 0], pieces[:, 1]).reshape(-1, 1, 2)
    assert len(pieces) > len(strokes)
    assert np.abs(inked - numbers).max(axis=2).min() >= 6.9  # Half the type's height.


def test_the_equation_holds_this_steps_numbers():
    moment = Moment(steered(qviz.Run(alpha=0.25, initial_q=1), "up"), [])
    assert " ".join(term.text for term in equation(moment)) == (
        "0.965 ← 1.000 + 0.25 × [ −0.040 + 0.90 × 1.000 − 1.000 ] 0.860 −0.140"
    )


@pytest.mark.parametrize(
    ("world", "actions", "settings", "words"),
    [
        ("starter", [None], {"epsilon": 1}, "Explored: chose"),
        ("starter", [None], {"epsilon": 0}, "Exploited: broke a tie"),
        ("starter", ["left"], {}, "went left in row 4, column 1, and hit a wall; worse"),
        ("starter", ["up"], {"max_steps": 1}, "ran out of time"),
        ("starter", ["up"], {"alpha": 0}, "nothing is learned"),
        ("starter", [None], {"algorithm": "sarsa", "epsilon": 1}, " is next."),
        ("starter", ["up", "up"], {"algorithm": "double-q"}, "the coin picks table"),
        ("starter", ["up", "up"], {"algorithm": "q-lambda"}, "along with 1 traced move."),
        ("starter", ["up"], {"algorithm": "dyna-q"}, "replays 5 moves from memory"),
        ("starter", ["up", "up"], {"algorithm": "monte-carlo"}, "2 moves waiting for the end"),
        ("cliff", ["right"], {}, "sent back to the start by the cliff"),
        ("windy", ["right"] * 4, {}, "upward wind of 1"),
        (qviz.parse_world("SG"), ["right"], {}, "reached the goal, which ends the episode; better"),
        (qviz.parse_world("SH"), ["right"], {}, "fell into the hole, which ends"),
    ],
)
def test_the_sentence_says_what_happened(world, actions, settings, words):
    assert words in told(world, actions, **settings)


def test_the_sentence_says_when_a_hand_move_replaces_a_choice_made_ahead():
    planned = qviz.Run(algorithm="sarsa").step().next_action
    words = told("starter", [None, (planned + 1) % 4], algorithm="sarsa")
    assert f"dropping its own choice of {ACTIONS[planned]}" in words


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithms_equation_adds_up_as_written(algorithm):
    run = qviz.Run("four-by-three", algorithm)
    for _ in range(30):
        run.train(1)
        if algorithm != "monte-carlo":  # An ending draws on nothing, so take a step that does.
            run.step()
        terms = [term.text for term in equation(Moment(run, [])) if "aside" not in term.role]
        new, working = " ".join(terms).translate(str.maketrans("−×[]←", "-*()=")).split("=")
        assert float(new) == pytest.approx(eval(working), abs=0.002)


@pytest.mark.parametrize(
    ("algorithm", "outlined"),
    [("q-learning", set()), ("q-lambda", {(15, 0), (10, 0)}), ("monte-carlo", {(15, 0), (10, 0)})],
)
def test_the_other_moves_that_share_in_a_step_are_outlined(algorithm, outlined):
    patch = first_frame(steered(qviz.Run(algorithm=algorithm), "up", "up"))
    owners = {owner for name, marks in patch.items() if "/also" in name for owner in marks}
    assert owners == set(map(str, outlined))


def test_only_on_policy_methods_offer_the_best_soft_values():
    offering = {name for name, algorithm in ALGORITHMS.items() if "soft" in views_for(algorithm)}
    assert offering == {"sarsa", "expected-sarsa", "monte-carlo"}
    patch = first_frame(qviz.Run("cliff", "sarsa"), values="soft")
    assert patch["table/rows"]["36"]["texts"][0] == fixed(qviz.solve("cliff").soft_q(0.1)[36, 0])


def test_a_slip_shows_both_the_intended_and_the_actual_move():
    world = qviz.parse_world('map = ["...", ".S.", "..."]\nslip = 1')
    run = steered(qviz.Run(world), "up")
    side = {3: "left", 5: "right"}[run.state]
    assert f"went up in row 2, column 2, and slipped to the {side}" in told(world, ["up"])
    (intended,) = drawn(first_frame(run), "world/intended", "agent")
    assert intended["x"][0] == intended["x"][1]
    assert intended["y"][1] < intended["y"][0]


def test_the_neighbours_of_a_goal_point_at_it():
    run = qviz.Run(qviz.parse_world("S..\n.G.\n..."), epsilon=1, epsilon_decay=1).train(200)
    patch = first_frame(run)
    for state, heading in {1: (0, 1), 3: (1, 0), 5: (-1, 0), 7: (0, -1)}.items():  # y runs down.
        (arrow,) = drawn(patch, "world/arrows", state)
        points = np.array([arrow["x"][:-1], arrow["y"][:-1]]).T
        tail, tip = (points[0] + points[-1]) / 2, points[len(points) // 2]
        assert tuple(np.sign((tip - tail).round())) == heading


def test_every_tied_arrow_is_drawn_and_none_where_all_tie():
    run = qviz.Run()
    assert drawn(first_frame(run), "world/arrows", 15) == []
    (arrows,) = drawn(first_frame(steered(run, "left")), "world/arrows", 15)
    assert arrows["x"].count(None) == 3


def test_untried_is_not_zero():
    (numbers,) = drawn(first_frame(steered(qviz.Run("exits"), "left")), "values/numbers", 8)
    assert numbers["text"] == ["•", "•", "•", "0"]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ("table", ["•", "−50.000", "•", "•"]),
        ("visits", ["•", "1", "•", "•"]),
        ("exact", ["−13.000", "−113.000", "−14.000", "−14.000"]),
        ("error", ["13.000", "63.000", "14.000", "14.000"]),
    ],
)
def test_each_view_shows_its_own_numbers(values, texts):
    patch = first_frame(steered(qviz.Run("cliff"), "right"), values=values)
    assert patch["table/rows"]["36"]["texts"] == texts


def test_wrong_arrows_are_marked_beside_the_truth():
    patch = first_frame(steered(qviz.Run("cliff"), "right"), values="error")
    assert list(patch["world/wrong"]) == ["36"]
    assert patch["world/wrong"]["36"]["x"].count(None) == 2  # Down and left; up is right.


def test_with_unbounded_values_the_lab_says_why_and_keeps_drawing():
    run = qviz.Run(qviz.parse_world('map = "S#G"\nstep_reward = -1'), gamma=1).seek(20)
    patch = first_frame(run, values="error", cell=0)
    assert "no ending can be reached" in patch["progress/caption"]["step"]["notice"]
    assert patch["inspector/columns"]["0"]["exact"] == "Q* none"


def test_the_charts_plot_the_runs_own_numbers():
    viewer, run, solution = Viewer().ask("jump", episode=5).finish_jump(), qviz.Run(), qviz.solve()
    errors = [solution.error(run.train(1 if n else 0).q) for n in range(6)]
    assert viewer.points("returns/return") == list(run.episodes["return"])
    top = float(viewer.channels["progress/right ticks"]["episodes"]["text"][-1])
    read_off_the_right_scale = np.multiply(viewer.points("progress/error"), top)
    assert read_off_the_right_scale == pytest.approx(errors)
    td_errors = [step.td_error for step in run.recent(60)]
    bars = np.add(viewer.points("td/rises"), viewer.points("td/falls")).tolist()
    assert bars == [0, *[0] * (60 - len(td_errors)), *td_errors, 0]


def test_one_minus_hundred_does_not_wash_out_the_cliff():
    solution = qviz.solve("cliff")
    scale = value_scale(solution.world.grid, solution)
    assert len({scale.shade(value) for value in range(-14, 0)}) >= 5
    assert (scale.shade(0), scale.shade(-100)) == (0, -SHADES)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_numbers_stand_out_on_every_shade(palette):
    for shade in range(-SHADES, SHADES + 1):
        assert contrast(ink(palette, shade), fill(palette, shade)) >= 4.1


@given(finite)
def test_a_number_in_a_cell_always_fits_and_only_zero_is_zero(value):
    assert len(brief(value)) <= 4
    assert (brief(value) == "0") == (value == 0)


@given(finite)
def test_a_number_in_the_equation_is_right_to_its_last_digit(value):
    text = fixed(value).replace("−", "-")
    if abs(value) < 1e308:  # Beyond that, the rounded number is too large to read back.
        assert float(text) == pytest.approx(value, abs=0.00050001, rel=0.05 if "e" in text else 0)


@pytest.mark.parametrize("world", BUILT_IN)
def test_a_run_gives_a_plotly_figure_with_its_values(world):
    run = qviz.Run(world).train(3)
    figure = run.figure()
    assert isinstance(figure, go.Figure)
    assert fixed(run.q[run.state, 0]) in "".join(figure.data[-2].hovertext)
