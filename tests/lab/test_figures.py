from collections import defaultdict

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.exact import try_to_solve
from qviz.exact.path import greedy_path
from qviz.figures.boards.arrangement import fit
from qviz.figures.boards.solved import solved_figure
from qviz.figures.boards.views import views_for
from qviz.figures.colours import DARK, LIGHT, SHADES, contrast, fill, ink, value_scale
from qviz.figures.moment import Moment
from qviz.figures.numbers import brief, fixed
from qviz.figures.words.equation import equation
from qviz.figures.words.story import sentence
from qviz.lab.commands import View
from qviz.lab.frame_encoder import FrameEncoder
from qviz.lab.runs import Runs
from qviz.saved import Bookmark
from qviz.worlds import BUILT_IN
from qviz.worlds.grid import DIRECTION_NAMES
from tests.kinds import AGENTS
from tests.lab.viewer import Viewer
from tests.strategies import worlds

finite = st.floats(allow_nan=False, allow_infinity=False)


def first_frame(run, values="q", **view):
    runs = Runs(Bookmark(run.recipe))
    runs.seek(run.steps)
    encoder = FrameEncoder(runs, View(views=[values], **view))
    encoder.restart(runs, None)
    return encoder.frame(run.steps)["patch"]


def drawn(patch, prefix, owner):
    """An owner's marks on the traces whose names start so."""
    return [m[str(owner)] for n, m in patch.items() if n.startswith(prefix) and m.get(str(owner))]


def told(world, actions, **settings):
    return sentence(Moment(steered(qviz.Run(world, **settings), *actions))).replace("*", "")


def steered(run, *actions):
    for action in actions:
        run.step(action)
    return run


def test_the_equation_holds_this_steps_numbers():
    moment = Moment(steered(qviz.Run(alpha=0.25, initial_q=1), "up"))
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
    assert f"dropping its own choice of {DIRECTION_NAMES[planned]}" in words


@pytest.mark.parametrize("algorithm", AGENTS)
def test_every_algorithms_equation_adds_up_as_written(algorithm):
    run = qviz.Run("four-by-three", algorithm)
    for _ in range(30):
        run.train(1)
        if algorithm != "monte-carlo":  # An ending draws on nothing, so take a step that does.
            run.seek(run.steps + 4)
        terms = [term.text for term in equation(Moment(run)) if "aside" not in term.role]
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
    assert offering == {"sarsa", "expected-sarsa", "n-step-sarsa", "sarsa-lambda", "monte-carlo"}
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
    on_path = run.greedy_path()[1]  # The path's line stands for its arrow.
    for state, heading in {1: (0, 1), 3: (1, 0), 5: (-1, 0), 7: (0, -1)}.items():  # y runs down.
        arrows = drawn(patch, "world/arrows", state)
        assert len(arrows) == (state != on_path)
        if not arrows:
            continue
        (arrow,) = arrows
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
    assert "no ending can be reached" in patch["chart/caption"]["step"]["notice"]
    assert patch["inspector/columns"]["0"]["exact"] == "Q* none"


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
def test_the_charts_plot_the_runs_own_numbers(algorithm):
    viewer = Viewer(algorithm=algorithm, epsilon_decay=1, episodes=5)
    run, solution = qviz.Run(algorithm=algorithm, epsilon_decay=1), qviz.solve()
    aim = solution.soft_q(0.3) if algorithm == "sarsa" else solution.q
    standable, optimal = run.world.standable, np.isclose(aim, aim.max(axis=1, keepdims=True))
    tables = [run.train(1 if n else 0).q for n in range(6)]
    greedy = [q == q.max(axis=1, keepdims=True) for q in tables]
    plotted = {
        "return": list(run.episodes["return"]),
        "steps": list(run.episodes["steps"]),
        "arrows": [((g & optimal).sum(axis=1) / g.sum(axis=1))[standable].mean() for g in greedy],
        "error": [np.abs(q - aim)[standable].max() for q in tables],
    }
    for viewer.view["chart"], heights in plotted.items():
        assert viewer.go_to(run.steps).points("chart/curve 0") == pytest.approx(heights)
    against = "the best Q at ε 0.3" if algorithm == "sarsa" else "Q*"
    (caption,) = viewer.channels["chart/caption"]["step"]["parts"]
    assert caption[0] == f"now {plotted['error'][-1]:.2f} from {against}"

    td_errors = [step.td_error for step in run.recent(60)]
    bars = np.add(viewer.points("td/rises"), viewer.points("td/falls")).tolist()
    assert bars == [0, *[0] * (60 - len(td_errors)), *td_errors, 0]


def lab_colour(colour):
    """CIELAB, in which a distance of about 2.3 can just be seen."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8728]]
    x, y, z = np.cbrt(to_xyz @ linear)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("world", ["starter", "cliff", "frozen-lake", "four-by-three"])
def test_neighbours_along_the_best_path_differ_visibly(world, palette):
    solution = qviz.solve(world)
    scale = value_scale(solution.world, solution)
    path = greedy_path(solution.world, solution.policy.astype(float))
    shades = [scale.shade(solution.values[move.state]) for move in path.moves]
    colours = np.array([lab_colour(fill(palette, shade)) for shade in shades])
    assert len(shades) >= 5
    assert np.linalg.norm(np.diff(colours, axis=0), axis=1).min() > 4.6
    assert (scale.shade(0), scale.shade(-100)) == (0, -SHADES)


@given(worlds(), finite, finite)
def test_a_larger_value_never_has_a_lower_shade(world, one, other):
    scale = value_scale(world, try_to_solve(world, 0.9)[0])
    assert scale.shade(min(one, other)) <= scale.shade(max(one, other))
    assert scale.shade(one) * np.sign(one) >= 0


def test_the_heatmap_writes_each_best_value_and_all_four_in_the_cells_of_the_update():
    run = qviz.Run(epsilon=1, epsilon_decay=1).train(200).seek(5000)
    assert not run.last.done
    for all_numbers in (False, True):
        patch = first_frame(run, all_numbers=all_numbers)
        for state in np.flatnonzero(run.world.standable).tolist():
            (numbers,) = drawn(patch, "values/numbers", state)
            written = [bool(text.strip()) for text in numbers["text"]]
            has_all = all_numbers or state in (run.last.state, run.last.next_state)
            assert written == (has_all | (run.q[state] == run.q[state].max())).tolist()


def test_a_cell_with_no_room_for_four_numbers_has_its_best_or_its_outlined_one():
    run = qviz.Run("windy").train(100)
    (numbers,) = drawn(first_frame(run), "values/numbers", 30)
    assert numbers["text"] == [brief(run.q[30].max())]
    (numbers,) = drawn(first_frame(steered(run, "left")), "values/numbers", 30)
    assert numbers["text"] == [brief(run.q[30, 3])] != [brief(run.q[30].max())]


def ink_points(mark):
    points = np.array([mark["x"], mark["y"]], float).T
    inked = np.linspace(points[:-1], points[1:], 60).reshape(-1, 2) if len(points) > 1 else points
    return inked[~np.isnan(inked).any(axis=1)]


@pytest.mark.parametrize("size", [(992, 405), (728, 330), (358, 640), (1632, 680)])
@pytest.mark.parametrize("world", ["starter", "cliff", "windy", "frozen-lake", "exits"])
def test_no_line_and_no_agent_covers_a_number(world, size):
    viewer = Viewer({"width": size[0], "height": size[1]}, world=world, algorithm="q-lambda")
    for step in (9, 40, 300, 2500):
        screen = viewer.go_to(step).screen
        for board, figure in viewer.own["figures"].items():
            traces = {trace["name"]: trace for trace in figure["data"]}
            font, marks = traces["numbers 0"]["textfont"]["size"], defaultdict(list)
            marks["numbers"] += filter(None, [traces.get("tiles")])
            for name in traces:
                marks[name.split()[0]] += screen.get(f"{board}/{name}", {}).values()
            labels = [
                (x, y, len(text) * font * 0.24, font * 0.34)
                for mark in marks["numbers"]
                for x, y, text in zip(mark["x"], mark["y"], mark["text"], strict=True)
                if any(map(str.isdigit, text)) and "<br>" not in text
            ]
            labels = np.array(labels).reshape(-1, 1, 4)
            for kind in ("trail", "path", "agent", "updated", "source", "also"):
                for mark in marks[kind]:
                    points, radius = ink_points(mark), 0.5
                    if kind == "agent":
                        points = np.array([mark["x"], mark["y"]]).T
                        radius = traces["agent"]["marker"]["size"] / 2
                    gaps = np.maximum(np.abs(points - labels[..., :2]) - labels[..., 2:], 0)
                    assert np.linalg.norm(gaps, axis=2).min(initial=99) >= radius, (step, kind)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_numbers_stand_out_on_every_shade(palette):
    for shade in range(-SHADES, SHADES + 1):
        assert contrast(ink(palette, shade), fill(palette, shade)) >= 4.3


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
    assert fixed(run.q[run.last.state, run.last.action]) in "".join(figure.data[-2].hovertext)


@pytest.mark.parametrize(
    ("world", "text"), [("starter", ".34"), ("cliff", "−13"), ("windy", "−15")]
)
def test_the_editor_writes_every_exact_value(world, text):
    world = qviz.load_world(world)
    geometry = fit(world, 640, 420)
    traces = solved_figure(world, world.suggested["gamma"], geometry, LIGHT)["data"]
    words = [w for trace in traces if trace["name"].startswith("numbers") for w in trace["text"]]
    assert text in words
    assert len(words) == world.standable.sum() + 1  # And the start's label.
