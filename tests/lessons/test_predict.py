"""Predict the update: what it shows, and how it marks answers worked from that."""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest

from qviz import Run, parse_world
from qviz.figures.moment import Moment
from qviz.figures.words.equation import equation
from qviz.figures.words.prediction import mark
from tests.lab.viewer import Viewer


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
        ("2", "That is the old value"),
        ("1.98", "γ is missing"),
        ("2.88", "old value was not subtracted"),
        ("1.826", "wrong next value"),
        ("1.76", "That is the target"),
        ("7", "Work it in order"),
        ("1e-999999", "Not yet"),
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


@pytest.mark.parametrize("typed", ["", "nan", "sNaN", "inf", "1e999", "1/2", "half"])
def test_what_is_not_a_number_is_asked_for_again(typed):
    assert "Type a number" in quizzed(0).ask("guess", text=typed).answer["problem"]


def test_a_small_value_is_not_rounded_away():
    viewer = quizzed(0, alpha=0.1)  # 0 + 0.1 × −0.04
    typed = ["-0.004", "−.0040", "-4e-3", "0", "0.00", "-0.00", "-0.01", "-0.005", "0.004"]
    right = [text for text in typed if viewer.ask("guess", text=text).answer["mark"]["right"]]
    assert right == typed[:3]


def test_a_value_too_small_for_any_decimals_is_still_marked():
    run = Run(parse_world('map = "S.G"\nstep_reward = -3e-9'))
    run.step("right")
    moment = Moment(run, hide=True)
    assert [mark(moment, text)["right"] for text in ("-1.5e-9", "0", "-3e-9")] == [1, 0, 0]


def test_the_answers_in_the_teachers_guide_are_right():
    run = Run().seek(294)
    for typed in ("0.029", "0.361", "0.741"):
        assert mark(Moment(run.seek(run.steps + 1), hide=True), typed)["right"]


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
@pytest.mark.parametrize(
    ("world", "settings"),
    [
        ("starter", {}),
        ("starter", {"alpha": 0.03}),
        ("cliff", {"alpha_power": 0.7, "gamma": 0.98765}),
        ("frozen-lake", {"alpha": 0.1}),
        ("four-by-three", {"initial_q": 1234.5}),
    ],
)
def test_honest_answers_are_right_and_copied_or_wrong_ones_are_not(world, settings, algorithm):
    run, copies = Run(world, algorithm, **settings), 0
    for number in (*range(1, 150), *range(3000, 3150)):
        moment, step = Moment(run.seek(number), hide=True), run.last
        texts = [term.text.replace("−", "-") for term in equation(moment)[1:]]
        old, alpha, gamma, reward, *row = map(Decimal, texts)
        following = 0 if step.done else row[step.next_action] if algorithm == "sarsa" else max(row)
        target = reward + gamma * following
        worked = old + alpha * (target - old)
        unit = Decimal(1).scaleb(min(term.as_tuple().exponent for term in (old, reward)))

        honest = [worked, step.new]
        if "e" not in texts[0] and abs(worked) >= 10 * unit:
            for how in (ROUND_HALF_UP, ROUND_HALF_EVEN):
                change = alpha * (target.quantize(unit, how) - old)
                honest += [worked.quantize(unit, how), old + change.quantize(unit, how)]
        rounded = round(worked, 2)
        if rounded and abs(rounded - old) > 0.006:
            honest.append(rounded)
        low, high = sorted((worked, Decimal(step.new)))
        wrong = [f"{low - Decimal('0.003'):.6f}", f"{high + Decimal('0.003'):.6f}"]
        if abs(step.new - step.old) > 3e-6:
            copies += 1
            wrong += [old, *([f"{old:.2f}"] if abs(round(old, 2) - worked) > 2 * unit else [])]

        for answers, right in ((honest, True), (wrong, False)):
            for answer in answers:
                assert mark(moment, str(answer))["right"] == right, (number, texts, answer)
    assert copies > 10
