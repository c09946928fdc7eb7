"""What the Lab shows of TD(0), of n-step SARSA, of softmax and of ε's future."""

import numpy as np
import pytest

import qviz
from qviz.figures.numbers import fixed, percent, read_back
from tests.lab.viewer import Viewer


def status_of(viewer):
    return viewer.channels["run/status"]["step"]


def test_td_0_shows_one_value_a_state_and_measures_it_against_its_policy():
    viewer = Viewer(world="exits", algorithm="td-0", episodes=40)
    values, truth = viewer.run.values, qviz.solve("exits", policy="random").values
    assert (viewer.own["views"]["chosen"], viewer.own["table"]["actions"]) == ("v", ["V"])
    written = {
        int(cell): mark["text"]
        for name, marks in viewer.screen.items()
        for cell, mark in (marks.items() if name.startswith("values/numbers") else ())
    }
    assert written == {cell: [fixed(value)] for cell, value in enumerate(values) if cell != 5}
    assert viewer.points("chart/curve 0")[-1] == pytest.approx(np.nanmax(np.abs(values - truth)))
    assert not any("arrows" in name for name in viewer.screen)
    assert "looks for no way" in viewer.ask("diagnose").answer["verdict"]["finding"]


def test_td_0_can_be_predicted():
    viewer = Viewer({"predict": True}, world="random-walk", algorithm="td-0", step=200)
    for _ in range(30):
        terms = viewer.ask("frames", start=viewer.step).told["terms"]
        old, alpha, gamma, reward, *following = map(read_back, terms[1:])
        state = str(viewer.run.last.state)
        assert viewer.channels["table/rows"][state]["texts"] == [terms[1]]
        answer = old + alpha * (reward + gamma * sum(following) - old)
        assert viewer.ask("guess", text=f"{answer:.5f}").answer["mark"]["right"]


def test_n_step_sarsa_writes_its_rewards_and_its_discount():
    viewer = Viewer(world="cliff", algorithm="n-step-sarsa", n_steps=3, gamma=0.5, step=3)
    terms = dict(
        zip(viewer.channels["story/form"]["step"]["labels"], viewer.told["terms"], strict=True)
    )
    rewards = [step.reward for step in viewer.run.recent(3)]
    assert (terms["3 rewards × γᵏ"], terms["γ³"]) == (
        fixed(np.dot(rewards, [1, 0.5, 0.25])),
        "0.125",
    )
    assert "*2 moves back*" in viewer.told["sentence"]


def test_a_move_that_dyna_q_plus_has_only_planned_shows_its_value():
    viewer = Viewer(algorithm="dyna-q-plus", planning_steps=50, step=1)
    assert viewer.channels["table/rows"]["15"]["texts"] == [fixed(v) for v in viewer.run.q[15]]


@pytest.mark.parametrize("algorithm", ["q-learning", "dyna-q", "dqn"])
def test_softmax_shows_each_chance_before_a_move_and_that_of_the_move_after(algorithm):
    viewer = Viewer({"views": ["chances"]}, algorithm=algorithm, explore="softmax", step=60)
    for _ in range(20):
        state = viewer.run.state
        weights = np.exp(viewer.run.q[state] / 0.1)
        expected, shown = weights / weights.sum(), status_of(viewer)["value"].split()[1::2]
        assert shown == list(map(percent, expected))
        assert viewer.channels["table/rows"][str(state)]["texts"] == list(map(fixed, expected))
        sentence = viewer.ask("frames", start=viewer.step).told["sentence"]
        assert f"*{shown[viewer.run.last.action]}*" in sentence or "under 1%" in sentence


@pytest.mark.parametrize("schedule", ["multiply", "approach", "linear", "inverse"])
def test_the_picture_of_epsilon_is_what_then_happens(schedule):
    viewer = Viewer(epsilon_schedule=schedule, epsilon_min=0.02, episodes=7)
    status, run = status_of(viewer), viewer.run.branch()
    now, (end, ahead) = run.epsilon, status["end"].replace(",", "").split(" in ")
    later = run.train(int(ahead) + 1).episodes["epsilon_now"][7:].to_numpy()
    assert float(end) == pytest.approx(later[-1], rel=0.05)
    drawn = np.linspace(0, int(ahead), 21).round().astype(int)
    assert status["curve"] == pytest.approx(later[drawn] / now, abs=0.006)


def test_a_constant_epsilon_has_no_picture():
    assert status_of(Viewer(world="cliff")) == {"label": "ε now", "value": "0.100"}
