import pytest

from qviz import Run, parse_world
from qviz.figures.words.diagnosis import diagnose
from qviz.worlds import BUILT_IN
from tests.lab.viewer import Viewer


def kinds(run):
    return [finding.kind for finding in diagnose(run)]


@pytest.mark.parametrize(
    ("kind", "sick", "cured"),
    [
        ("no path", lambda: Run(parse_world("S#G")), lambda: Run(parse_world("S.G"))),
        ("time limit", lambda: Run(max_steps=6), lambda: Run(max_steps=7)),
        ("gamma", lambda: Run(gamma=0), lambda: Run(gamma=0.5)),
        ("gamma", lambda: Run("two-prizes", gamma=0.7), lambda: Run("two-prizes")),
        ("frozen", lambda: Run(alpha=0), lambda: Run(alpha=0.01)),
        ("no reward", lambda: Run("maze").seek(100), lambda: Run("maze").train(1)),
        (
            "no reward",
            lambda: Run("frozen-lake-8x8", seed=1).train(9),
            lambda: Run("frozen-lake").train(500),
        ),
        (
            "epsilon",
            lambda: Run("hidden-prize", epsilon=1, epsilon_decay=0.5).train(100),
            lambda: Run("hidden-prize", epsilon=1, epsilon_decay=0.998).train(2000),
        ),
        (
            "alpha",
            lambda: Run("four-by-three", alpha=0.8).train(500),
            lambda: Run("four-by-three", alpha=0.8, alpha_power=0.6).train(500),
        ),
    ],
)
def test_a_diagnosis_is_made_when_it_is_true_and_not_when_it_is_not(kind, sick, cured):
    assert kinds(sick()) == [kind]
    assert kinds(cured()) == ["healthy"]


@pytest.mark.parametrize("world", sorted(set(BUILT_IN) - {"hidden-prize"}))
def test_a_healthy_run_gets_no_alarm(world):
    for seed in range(3):
        run = Run(world, seed=seed)
        assert kinds(run) == kinds(run.train(3000)) == ["healthy"]


def quizzed(*actions, **link):
    viewer = Viewer({"predict": True}, **link)
    for action in actions:
        viewer.ask("steer", action=action)
    return viewer


def test_a_step_to_predict_shows_its_move_but_none_of_its_result():
    viewer = quizzed(0, initial_q=2)
    assert viewer.told["terms"] == ["?", "2.000", "0.50", "0.90", "−0.040", *["2.000"] * 4]
    assert viewer.channels["table/rows"]["15"]["texts"][0] == "2.000"
    assert not viewer.screen.get("values/source")
    assert "falls" not in viewer.told["sentence"]
    viewer.view["revealed"] = 1
    assert viewer.go_to(1).channels["table/rows"]["15"]["texts"][0] == "1.880"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("1.88", "Right"),
        (" 1,880 ", "Right"),
        ("1.98", "γ is missing"),
        ("2.88", "old value was not subtracted"),
        ("1.826", "wrong next value"),
        ("1.76", "That is the target"),
        ("7", "Work it in order"),
    ],
)
def test_an_answer_is_marked_with_the_likely_slip(typed, words):
    # Up and back down, to a cell whose values are 1.88, 2, 2 and 2.
    viewer = quizzed(0, 2, initial_q=2)
    assert words in viewer.ask("guess", text=typed).answer["mark"]["words"]


def test_drawing_on_a_value_after_an_ending_is_named():
    viewer = quizzed(0, 1, 1, 1, 1, 0, initial_q=2)  # Into the pit: 2 + 0.5 × (−1 − 2).
    assert viewer.ask("guess", text="0.5").answer["mark"]["right"]
    assert "nothing follows" in viewer.ask("guess", text="1.4").answer["mark"]["words"]
    assert "Type a number" in viewer.ask("guess", text="nan").answer["problem"]
