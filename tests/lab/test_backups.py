"""A planner in the Lab: what it says is what it did, and the boards agree."""

import re
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qviz
from qviz.figures.numbers import brief, fixed, read_back
from qviz.saved.link import pack_world
from tests.kinds import PLANNERS
from tests.lab.viewer import Viewer
from tests.strategies import graphs, richer_worlds

AS_PYTHON = str.maketrans({"−": "-", "×": "*", "*": None, ",": None, " ": None})


def terms_of(viewer):
    form = viewer.channels["story/form"]["step"]
    return list(zip(viewer.told["terms"], form["labels"], form["roles"], strict=True))


def worked_out(viewer):
    """From the screen alone: each move's written value, and the sum of its lines."""
    for text, label, role in terms_of(viewer):
        if role.startswith("move") and " more" not in label:
            lines = label.replace("ends", "").translate(AS_PYTHON).split("\n")
            yield text.split()[-1], sum(map(eval, lines))


def combined(viewer, values):
    return (max if any("max of" in text for text in viewer.told["terms"]) else fmean)(values)


def steps_of(viewer, count):
    for _ in range(count):
        yield viewer.ask("frames", start=viewer.step, count=1)


@pytest.mark.parametrize("algorithm", PLANNERS)
@pytest.mark.parametrize("width", [360, 860, 1016])
def test_every_backup_adds_up_as_written(algorithm, width):
    viewer = Viewer(
        {"width": width}, world="four-by-three", algorithm=algorithm, gamma=0.9, step=90
    )
    for _ in steps_of(viewer, 70):
        moves, step = list(worked_out(viewer)), viewer.run.last
        for written, total in moves:
            assert read_back(written) == pytest.approx(total, abs=0.0011)
        assert viewer.told["terms"][0] == fixed(step.new)
        shown = [read_back(t.split()[-1]) for t, _, role in terms_of(viewer) if "move" in role]
        if len(shown) == len(moves):
            assert step.new == pytest.approx(combined(viewer, shown), abs=0.0006)
        assert width < 1000 or len(shown) == len(moves)
        old, new, sentence = round(step.old, 3), round(step.new, 3), viewer.told["sentence"]
        assert ("*rises*" in sentence, "*falls*" in sentence) == (new > old, new < old)


def outlined(viewer, trace):
    """The cells of the world board that a trace's shapes are in."""
    size = viewer.own["geometry"]["world"]
    points = (
        p
        for m in viewer.channels[f"world/{trace}"].values()
        for p in zip(m["x"], m["y"], strict=True)
    )
    return {
        int((y - size["margin"]) // size["cellHeight"]) * size["columns"]
        + int((x - size["margin"]) // size["cellWidth"])
        for x, y in points
        if x is not None
    }


def test_the_board_lights_the_state_and_its_outcomes_and_says_what_they_were():
    viewer = Viewer({"height": 400}, world="exits", algorithm="value-iteration", step=36)
    assert (outlined(viewer, "updated"), outlined(viewer, "source")) == ({2}, {1, 2, 3, 6})
    last = qviz.Run("exits", "value-iteration").train(3).values
    assert viewer.channels["world/was"]["agent"]["text"] == [
        f"was {brief(last[n])}" for n in (1, 2)
    ]
    assert "world/agent" not in viewer.screen


def test_the_arrows_that_an_improvement_flipped_are_marked_and_counted():
    viewer, counts = Viewer(world="exits", algorithm="policy-iteration"), []
    for sweep in range(1, 40):
        before, was_due = viewer.run.arrows, "*improves*" in viewer.told["sentence"]
        sentence = viewer.ask("jump", episode=sweep).told["sentence"]
        flipped = set(np.flatnonzero((viewer.run.arrows != before).any(axis=1)).tolist())
        assert sentence.startswith("*Improves*") == was_due
        if was_due:
            assert outlined(viewer, "flipped") == flipped
            assert f"flipped *{len(flipped) or 'no'} arrow" in sentence
            assert ("*flips*" in sentence) == (11 in flipped)
            counts.append(len(flipped))
    assert counts[:3] == [9, 1, 0]


@settings(max_examples=25)
@given(
    richer_worlds() | graphs(),
    st.sampled_from(["value-iteration", "policy-evaluation"]),
    st.sampled_from(["random", "optimal"]),
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from([0.3, 0.8, 0.95])), max_size=3),
)
def test_the_error_stays_under_its_bound_whatever_is_changed(world, algorithm, policy, drags):
    viewer = Viewer(algorithm=algorithm).ask("set", world=pack_world(world))
    viewer.slide("policy", policy).slide("gamma", 0.9)
    for steps, gamma in drags:
        viewer.go_to(viewer.step + steps).slide("gamma", gamma)
    viewer.ask("jump", episode=viewer.run.finished_episodes + 12).finish_jump()
    errors, bounds = viewer.points("chart/curve 0"), viewer.points("chart/bound")
    assert any(bound is not None for bound in bounds)
    for error, bound in zip(errors, bounds, strict=True):
        assert bound is None or error <= bound + 1e-9


def test_the_bound_is_gamma_to_the_k_times_the_first_error():
    viewer = Viewer(world="exits", algorithm="value-iteration", episodes=5)
    assert viewer.scene["charts"] == {"offered": ["error", "arrows"], "chosen": "error"}
    assert viewer.points("chart/bound") == pytest.approx(0.9 ** np.arange(6))
    assert "chart/bound" not in Viewer(algorithm="policy-iteration", episodes=5).screen


@pytest.mark.parametrize("algorithm", PLANNERS)
def test_a_prediction_from_the_screen_is_right_and_the_screen_does_not_give_it_away(algorithm):
    link = {"world": "exits", "algorithm": algorithm, "step": 100}
    viewer = Viewer({"predict": True, "width": 1016}, **link)
    for _ in steps_of(viewer, 45):
        step, moves = viewer.run.last, list(worked_out(viewer))
        assert {viewer.told["terms"][0], *(written for written, _ in moves)} == {"?"}
        before = qviz.Run("exits", algorithm).seek(step.number - 1).q[step.state]
        row = viewer.channels["table/rows"][str(step.state)]["texts"]
        assert [text for text in row if text] == [fixed(v) for v in before if np.isfinite(v)]
        answer = combined(viewer, [round(total, 3) for _, total in moves])
        assert viewer.ask("guess", text=f"{answer:.3f}").answer["mark"]["right"]
        assert not viewer.ask("guess", text=f"{answer + 0.01:.3f}").answer["mark"]["right"]


@pytest.mark.parametrize(
    ("guess", "advice"),
    [
        ("0.785", "old value"),
        ("0.615", "the mean of the moves"),  # Of 0.702, 0.829, 0.445 and 0.482.
        ("0.921", "γ is missing"),
        ("0.9", "every outcome by its chance"),
        ("0.5", "For each move, add up"),
    ],
)
def test_a_wrong_prediction_is_told_its_mistake(guess, advice):
    viewer = Viewer({"predict": True}, world="exits", algorithm="value-iteration", step=36)
    assert advice in viewer.ask("guess", text=guess).answer["mark"]["words"]


def test_beside_q_learning_it_gives_the_average_of_the_move_that_was_sampled():
    viewer, samples = Viewer(world="exits", versus="value-iteration", step=3000), set()
    for _ in steps_of(viewer, 20):
        step, record = viewer.run.last, viewer.channels["second story/about"]["learner"]["record"]
        sample, average = re.findall(r"\*(.*?)\*", record)
        assert (sample, average) == (
            fixed(step.target),
            fixed(qviz.solve("exits").q[step.state, step.action]),
        )
        samples.add(sample != average)
        total, _, working = viewer.channels["second story/told"]["step"]["terms"][:3]
        assert read_back(total) == pytest.approx(eval(working.translate(AS_PYTHON)), abs=0.0011)
    assert True in samples


def test_only_an_agent_is_steered():
    alone, pair = (
        Viewer(algorithm="value-iteration"),
        Viewer(algorithm="value-iteration", versus="sarsa"),
    )
    assert alone.channels["run/steering"]["step"]["moves"] == []
    assert "no agent to steer" in alone.ask("steer", action=0).answer["problem"]
    planner, agent = pair.ask("steer", action=1).lab.runs
    assert (planner.steps, agent.last.action) == (1, 1)
