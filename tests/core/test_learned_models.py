"""Dyna-Q+ and prioritised sweeping."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import Run
from qviz.rl.last_outcomes import PLANS_MADE
from qviz.rl.prioritised_sweeping import NONE
from qviz.rl.priority_queue import empty_queue, pop, push
from tests.strategies import worlds

BOTH = ["dyna-q-plus", "prioritised-sweeping"]


@given(worlds(), st.integers(0, 99))
@pytest.mark.parametrize("name", BOTH)
def test_with_no_planning_each_is_q_learning(name, world, seed):
    ours, plain = Run(world, name, planning_steps=0, seed=seed), Run(world, seed=seed)
    assert ours.seek(200).q.tolist() == plain.seek(200).q.tolist()


def test_with_no_bonus_dyna_q_plus_is_dyna_q_once_every_move_has_been_tried():
    plus, plain = (
        Run("four-by-three", name, planning_steps=0, epsilon=1, epsilon_decay=1).seek(3000)
        for name in ("dyna-q-plus", "dyna-q")
    )
    assert plus.visits[plus.world.standable].all()
    plus.set(planning_steps=5, bonus=0).seek(4000)
    assert plus.q.tolist() == plain.set(planning_steps=5).seek(4000).q.tolist()


def test_an_untried_move_is_planned_as_staying_put_for_only_the_bonus():
    run = Run(
        qviz.parse_world("SG"), "dyna-q-plus", alpha=1, gamma=0.5, planning_steps=200, bonus=0.01
    )
    for _ in range(4):
        run.step("right")
    untried = 0.01 * np.sqrt(4) + 0.5 * 1
    assert run.q[0] == pytest.approx([untried, 1, untried, untried])
    assert run.table("Steps untried")[0].tolist() == [4, 0, 4, 4]


@pytest.mark.parametrize("name", BOTH)
def test_a_remembered_ending_draws_on_nothing_and_a_time_limit_is_remembered_as_none(name):
    settings = {"alpha": 1, "gamma": 0.5, "initial_q": 8, "planning_steps": 50, "bonus": 0}
    ending = Run(qviz.parse_world("SG"), name, **settings)
    ending.step("right")
    assert ending.q[0, 1] == 1
    cut_off = Run(qviz.parse_world("S.G"), name, max_steps=1, **settings)
    assert cut_off.step("right").timed_out
    assert cut_off.q[0, 1] == 4


@pytest.mark.parametrize(
    ("settings", "values"),
    [
        ({"planning_steps": 5}, [0.6561, 0.729, 0.81, 0.9, 1]),
        ({"planning_steps": 2}, [0, 0, 0.81, 0.9, 1]),
        ({"threshold": 0.85}, [0, 0, 0, 0.9, 1]),
    ],
)
def test_prioritised_sweeping_works_back_from_the_reward(settings, values):
    run = Run(qviz.parse_world("S....G"), "prioritised-sweeping", alpha=1, gamma=0.9, **settings)
    for _ in range(5):
        run.step("right")
    assert run.q[:5, 1] == pytest.approx(values)


def test_each_replay_is_of_the_highest_priority():
    run, checked = Run("maze", "prioritised-sweeping", planning_steps=0, alpha=0.5).train(3), 0
    while checked < 30:
        waiting = run.branch().set(planning_steps=0)
        waiting.step()
        queue = waiting.table("Queue")
        run.set(planning_steps=1).step()
        if run.memory.model.counts[PLANS_MADE]:
            assert queue[tuple(run.memory.model.planned[0])] == queue.max()
            checked += 1


@given(worlds())
def test_each_tried_move_is_listed_as_a_way_into_just_the_state_that_it_last_led_to(world):
    memory, listed = Run(world, "prioritised-sweeping", slip=0.5).seek(300).memory, []
    for state, number in enumerate(memory.first_way_in.tolist()):
        while number != NONE:
            listed.append((number, state))
            number = memory.next_way_in[number]
    tried = np.flatnonzero(memory.visits)
    assert sorted(listed) == list(zip(tried, memory.model.next_state.flat[tried], strict=True))


@given(st.lists(st.none() | st.tuples(st.integers(0, 11), st.floats(0.01, 9)), max_size=80))
def test_the_queue_gives_out_its_highest_priority_first(script):
    queue, expected = empty_queue(12), {}
    for pushed in script:
        if pushed:
            push(queue, *pushed)
            expected[pushed[0]] = max(pushed[1], expected.get(pushed[0], 0))
        elif expected:
            assert max(expected.values()) == expected.pop(pop(queue))
        assert queue.size[0] == len(expected)
