import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import numpy as np
import pytest

import qviz
from qviz import InputError, Run
from qviz.agent import code, functions
from qviz.algorithms import AGENT, ALGORITHMS


def update_q(Q, state, action, reward, next_state, alpha, gamma):
    target = reward + gamma * Q[next_state].max()
    Q[state, action] = (1 - alpha) * Q[state, action] + alpha * target


def count_visits(Q, state, action, reward, next_state, alpha, gamma):
    Q[state, action] -= 1


def test_runs_of_different_functions_keep_their_own_through_rewinds_and_copies():
    right, counting = Run(agent=update_q), Run(agent=count_visits)
    assert right.train(100).greedy_value() == pytest.approx(qviz.solve().start_value)
    assert counting.seek(50).seek(0).set(alpha=0.1).seek(30).q.sum() == -30
    assert deepcopy(counting).seek(40).q.sum() == -40
    assert Run.from_recipe(right.recipe).train(100).q.tolist() == right.q.tolist()
    assert right.figure().data
    assert AGENT not in ALGORITHMS


@pytest.mark.parametrize("world", ["cliff", "four-by-three"])
def test_right_code_that_rounds_differently_is_never_said_to_disagree(world):
    run = Run(world, agent=update_q, alpha=0.3, initial_q=1e9)
    assert all("agrees" in run.seek(step).detail.effect for step in range(1, 1500))


def test_a_run_of_a_function_is_not_saved_without_its_code(tmp_path):
    run = Run(agent=update_q)
    for keep in (qviz.link_to, lambda run: qviz.save_run(run, tmp_path / "run"), pickle.dumps):
        with pytest.raises(InputError, match="own code"):
            keep(run)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"agent": 3}, "a function or a file's path"),
        ({"agent": "absent.py"}, "There is no file"),
        ({"agent": update_q, "algorithm": "sarsa"}, "Leave out 'sarsa'"),
    ],
)
def test_a_bad_agent_is_refused_with_its_cause(given, words):
    with pytest.raises(InputError, match=words):
        Run(**given)


def test_the_callers_global_generators_are_left_as_they_were():
    def draws(between):
        random.seed(1)
        np.random.seed(1)  # noqa: NPY002
        between()
        return random.random(), np.random.rand()  # noqa: NPY002

    assert draws(Run(agent=update_q).step) == draws(lambda: None)


@pytest.mark.parametrize(
    "loop", ["while True: pass", "while True:\n        try: 1 / 0\n        except Exception: pass"]
)
def test_an_endless_loop_is_stopped_on_any_thread(write, monkeypatch, capsys, loop):
    path = write(f"def update_q(Q, s, a, r, s2, lr, g):\n    {loop}")
    run = Run(agent=path)
    monkeypatch.setattr(functions, "SECONDS_PER_CALL", 0.1)
    with ThreadPoolExecutor() as pool, pytest.raises(InputError, match="loop that never ends"):
        pool.submit(run.step).result()
    assert run.steps == 0
    assert not qviz.check(path)
    assert "update_q was stopped" in capsys.readouterr().out


def test_a_file_that_never_finishes_loading_is_stopped(write, monkeypatch):
    monkeypatch.setattr(code, "SECONDS_TO_LOAD", 0.1)
    with pytest.raises(InputError, match=r"mine\.py.*the file was stopped"):
        Run(agent=write("while True: steps = 1"))
