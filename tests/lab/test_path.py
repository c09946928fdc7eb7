"""What the Lab says of the greedy path, of a test walk, and of a run in trouble is true."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import Run, parse_world
from qviz.exact import try_to_solve
from qviz.exact.path import greedy_path, walk
from qviz.figures.words.path import path_summary
from qviz.lab.trouble import is_in_trouble
from qviz.saved.options import PageOptions
from qviz.worlds.grid import ARROWS
from tests.lab.viewer import Viewer
from tests.strategies import worlds

SEEDS = range(20)


def summary(world, q, gamma=None):
    solution = try_to_solve(world, world.suggested.get("gamma", 0.9) if gamma is None else gamma)[0]
    return path_summary(world, greedy_path(world, q), solution).replace("*", "")


def table(world, arrows):
    """A table from each state's arrows, with a space between states and a dot for none."""
    q = np.zeros((len(world.standable), 4))
    for state, written in enumerate(arrows.split()):
        q[state, [ARROWS.index(arrow) for arrow in written.strip(".")]] = 1
    return q


CLIFF = 'map = ["...", "SCG"]\n[tiles]\nC = { reward = -9, then = "restart" }'
PRIZES = 'map = "GS.B"\n[tiles]\nB = { reward = 5, then = "end" }'
EXITS = (
    'map = "XSE"\n[tiles]\nX = { reward = -1, then = "exit" }\nE = { reward = 1, then = "exit" }'
)


@pytest.mark.parametrize(
    ("text", "arrows", "words"),
    [
        ("S.G", ". .", "No path yet"),
        ("S.G", "→ .", "No path yet: moves tie in row 1, column 2"),
        ("S.G", "↑← →", "No path yet"),  # A tie is not "up".
        ("S.G", "→↓ →", "2 steps to the goal, the best possible"),
        ("SG", "→", "1 step to the goal, the best possible"),
        ("S.G", "→ ←", "Its arrows loop in row 1, column 1"),
        ("S.G", "→ ↑", "Its arrows get stuck in row 1, column 2"),
        ("SG\n..", "↓ . → ↑", "3 steps to the goal; the best takes 1"),
        ("HSG", ". ←", "Falls into the hole in row 1, column 1"),
        (CLIFF, "→ ↓ . ↑", "Falls off the cliff in row 2, column 2"),
        (PRIZES, ". ←", "1 step to the goal worth +1, but it could earn more"),
        (PRIZES, ". → →", "2 steps to the goal worth +5, the best possible"),
        (EXITS, ". ←", "Takes the exit worth −1 in row 1, column 1"),
        (EXITS, ". →", "2 steps to the goal, the best possible"),
        (
            f'map = ["SG{"." * 98}"' + f', "{"." * 100}"' * 10 + "]\nslip = 0.1",
            "→",
            "Likeliest walk: 1 step to the goal",
        ),
        ("SSSSG", "← ← ← →", "Its arrows reach the goal from 25% of starts"),
        (
            'map = ["H.", "SG"]\nslip = 0.5',
            ". . →",
            "1 step to the goal with luck; 67% of walks arrive",
        ),
        ('map = "HS.G"\nslip = 0.5', ". ← →", "Its walks never reach the goal"),
    ],
)
def test_the_summary_of_arrows_drawn_by_hand(text, arrows, words):
    world = parse_world(text)
    assert summary(world, table(world, arrows)) == words


@pytest.mark.parametrize("gamma", [0, 1])
def test_a_detour_is_not_called_the_best_though_it_is_worth_as_much(gamma):
    world = parse_world("S.G\n...")
    assert (
        summary(world, table(world, "↓ . . → → ↑"), gamma)
        == "4 steps to the goal; the best takes 2"
    )


@pytest.mark.parametrize(("world", "steps"), [("starter", 7), ("cliff", 13), ("windy", 15)])
def test_a_trained_path_has_its_known_length(world, steps):
    viewer = Viewer(world=world, episodes=600)
    words = viewer.channels["story/path"]["path"]["words"]
    assert words == f"*{steps} steps* to the goal, the best possible"
    assert len(viewer.channels["world/path"]["path"]["x"]) == steps + 2  # It ends with a gap.


@given(worlds(), st.integers(0, 30))
def test_a_path_is_called_the_best_only_if_it_earns_the_best(world, episodes):
    run = Run(world, gamma=0.9, max_steps=50).train(episodes)
    path, words = greedy_path(world, run.q), summary(world, run.q, 0.9)
    assert [move.state for move in path.moves] == [
        path.start,
        *(world.travel(m).landing for m in path.moves),
    ][:-1]
    if path.chance is None and path.end == "goal":
        means = (world.mdp.probability * world.mdp.reward).sum(axis=2)
        earned = sum(0.9**n * means[move[:2]] for n, move in enumerate(path.moves))
        is_best = earned == pytest.approx(qviz.solve(world, 0.9).start_value, rel=1e-9)
        assert "the best takes" in words or is_best == ("the best possible" in words)


@pytest.mark.parametrize(
    ("world", "episodes"),
    [
        ("frozen-lake", 2000),
        ("four-by-three", 40),
        (parse_world("slip = 0.5\n" + CLIFF), 1),
        (parse_world("slip = 0.5\n" + CLIFF.replace("-9", "0")), 1),
    ],
)
def test_the_share_of_walks_that_arrive_is_what_test_walks_show(world, episodes):
    run, rng = Run(world).train(episodes), np.random.default_rng(0)
    q = run.q if isinstance(world, str) else table(world, "→ → ↓ ↑")
    said = int(re.search(r"(\d+)% of walks", summary(run.world, q))[1]) / 100
    ends = [walk(run.world, q, 1000, rng).end for _ in range(1000)]
    assert ends.count("goal") / len(ends) == pytest.approx(said, abs=0.04)


def test_a_test_walks_the_path_and_leaves_the_run_alone():
    viewer = Viewer(episodes=100)
    screen, link = viewer.screen, viewer.link
    (steps,) = viewer.ask("test").answer["walks"]
    assert len(steps) == 8
    assert steps[-1]["story/path"]["path"]["words"] == "Test: *7 steps* to the goal, return 0.76"
    assert (viewer.screen, viewer.link) == (screen, link)
    assert (viewer.ask("jump", episode=110).finish_jump().run.q == Run().train(110).q).all()


def test_each_test_on_ice_has_its_own_slips():
    viewer = Viewer(world="frozen-lake", episodes=2000)
    assert len({len(viewer.ask("test", attempt=n).answer["walks"][0]) for n in range(5)}) > 2


def test_play_from_the_bare_address_soon_reaches_the_goal_and_has_a_path():
    run, speed = Run(), PageOptions().speed
    assert any(step.done and step.reward > 0 for step in run.seek(int(5.5 * speed)).recent(999))
    assert greedy_path(run.world, run.seek(20 * speed).q).end == "goal"


@pytest.mark.parametrize("settings", [{}, {"gamma": 0}, {"alpha": 0}, {"max_steps": 4}])
def test_trouble_is_raised_only_where_the_diagnosis_agrees(settings):
    runs = [Run(seed=seed, **settings) for seed in SEEDS]
    assert not any(is_in_trouble(run.train(5)) for run in runs)
    assert [is_in_trouble(run.train(200)) for run in runs] == [bool(settings)] * len(runs)
    assert runs[0].diagnose().healthy == (not settings)
    assert Viewer(episodes=205, **settings).answer["trouble"] == bool(settings)


@pytest.mark.parametrize("world", ["starter", "cliff", "frozen-lake", "four-by-three", "bridge"])
def test_falls_are_the_steps_that_went_into_a_hazard(world):
    run = Run(world, epsilon=1).seek(3000)
    if world == "cliff":
        fell = [step.reward == -100 for step in run.recent(3000)]
    else:
        fell = [step.done and step.reward <= 0 for step in run.recent(3000)]
    assert run.falls == sum(fell) > 0
    assert run.seek(1000).falls == sum(fell[:1000])
