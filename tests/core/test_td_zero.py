import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qviz
from qviz import Run
from tests.strategies import graphs, worlds


@given(worlds() | graphs(), st.integers(1, 12))
def test_it_makes_the_books_updates_at_endings_and_time_limits(world, limit):
    run = Run(world, "td-0", alpha=0.3, gamma=0.9, initial_q=2, max_steps=limit)
    V = np.full(len(world.standable), 2.0)
    for step in (run.step() for _ in range(80)):
        target = step.reward + (0 if step.done else 0.9 * V[step.next_state])
        V[step.state] += 0.3 * (target - V[step.state])
    assert run.values[world.standable] == pytest.approx(V[world.standable])


def test_its_step_size_fades_with_the_visits_to_a_state():
    run = Run("random-walk", "td-0", alpha=1, alpha_power=1).seek(200)
    step = run.step()
    assert step.alpha == 1 / run.visits[step.state].sum()


@pytest.mark.parametrize("policy", ["random", "optimal"])
def test_it_settles_on_the_value_of_its_policy(policy):
    run = Run("exits", "td-0", policy=policy, alpha=1, alpha_power=0.7).train(20_000)
    assert run.values[8] == pytest.approx(qviz.solve("exits", policy=policy).start_value, abs=0.02)
    assert run.arrows[8].tolist() == {"random": [0.25] * 4, "optimal": [1, 0, 0, 0]}[policy]


def test_its_table_has_a_value_for_each_state():
    run = Run("random-walk", "td-0").train(10)
    assert run.q_table().columns.tolist() == ["state", "name", "value"]
    assert run.q_table()["value"].tolist() == run.values[1:6].tolist()
