import json
from importlib.resources import files

import pytest

from qviz import Run, solve
from qviz.agent.algorithm import as_algorithm
from qviz.agent.code import load_code
from qviz.algorithms import AGENT, ALGORITHMS, add_algorithm
from qviz.cli import main
from tests.lab.viewer import Viewer

RIGHT = "q + alpha * (reward + gamma * max(Q[next_state]) - q)"
FILE = """import random
import numpy as np

def update_q(Q, state, action, reward, next_state, alpha, gamma):
    q = Q[state][action]
    Q[state][action] = {update}
    print("debugging")
    return Q

def choose_action(Q, state, n_actions, epsilon):
    if random.random() < epsilon:
        return {explore}
    return {exploit}
"""
USUAL = {
    "update": RIGHT,
    "explore": "random.randint(0, n_actions - 1)",
    "exploit": "np.argmax(Q[state])",
}


@pytest.fixture
def write(tmp_path):
    def written(**parts):
        (tmp_path / "mine.py").write_text(FILE.format(**USUAL | parts))
        return tmp_path / "mine.py"

    yield written
    ALGORITHMS.pop(AGENT, None)


@pytest.mark.parametrize(
    ("parts", "status", "words"),
    [
        ({}, 0, "Note: it always takes the same one of tied actions"),
        ({"exploit": "Q[state].index(max(Q[state]))"}, 0, "ε-greedy"),
        (
            {"update": "(1 - alpha) * q + alpha * (reward + gamma * np.max(Q[next_state, :]))"},
            0,
            "right",
        ),
        ({"update": RIGHT.replace("gamma * ", "")}, 1, "γ is missing"),
        ({"update": RIGHT.replace(" - q", "")}, 1, "old value was not subtracted"),
        (
            {"update": RIGHT.replace("max(Q[next_state])", "Q[next_state][action]")},
            1,
            "wrong next value",
        ),
        ({"update": RIGHT.replace("max(", "np.argmax(")}, 1, "argmax"),
        ({"update": RIGHT.replace("Q[next_state]", "Q[state]")}, 1, "this state's values"),
        (
            {"update": RIGHT.replace("max(Q[next_state])", "max(0, *Q[next_state])")},
            1,
            "all negative",
        ),
        ({"update": "q"}, 1, "never assigns"),
        ({"update": "q / zero"}, 1, "mine.py, line 6: NameError"),
        ({"update": "q +"}, 1, "mine.py, line 6: SyntaxError"),
        ({"explore": "random.randint(0, n_actions)"}, 1, "from 0 to 3, not 4"),
        ({"explore": "random.randrange(4)"}, 1, "among all n_actions"),
    ],
)
def test_check_passes_tutorial_code_and_names_mistakes(write, capsys, parts, status, words):
    assert main(["check", str(write(**parts))]) == status
    assert words in capsys.readouterr().out


def test_a_failure_shows_the_case_and_both_values(capsys):
    assert main(["check", str(files("qviz.agent") / "starter.py.txt")]) == 1
    out = " ".join(capsys.readouterr().out.split())
    assert "expected Q[0][1] = 3 + 0.5 × (1.0 + 0.9 × 8 − 3) = 5.6 actual Q[0][1] = 3" in out


def test_train_runs_a_students_code_to_q_star_and_keeps_its_prints_out_of_the_json(write, capsys):
    line = f"train starter --agent {write()} --epsilon 1 --epsilon-decay 1 --initial-q 3 --json"
    assert main(line.split()) == 0
    (run,) = json.loads(capsys.readouterr().out)["runs"]
    assert solve().error(run["q"]) < 0.01


def test_the_global_generators_are_seeded_so_that_going_back_holds(write):
    add_algorithm(as_algorithm(load_code(write(explore="np.random.randint(n_actions)"))))
    run = Run(algorithm=AGENT)
    first = run.seek(400).q
    assert (run.seek(100).seek(400).q == first).all()


def test_a_time_limit_is_not_sent_to_the_spare_row(write):
    add_algorithm(as_algorithm(load_code(write())))
    assert Run("cliff", AGENT, initial_q=5, alpha=1, max_steps=1).step("up").new == 4


def test_the_lab_starts_with_the_code_and_plays_up_to_its_exception(write):
    add_algorithm(as_algorithm(load_code(write(update="q - 1 if q > -1 else 1 / 0"))))
    viewer = Viewer().ask("frames", count=200)
    assert 0 < viewer.step < 200
    assert "your code gives −1, but *Q-learning gives" in viewer.told["sentence"]
    viewer.ask("frames", start=viewer.step, count=2)
    assert "mine.py, line 6: ZeroDivisionError" in viewer.answer["problem"]


def test_a_link_to_a_step_past_an_exception_opens_at_the_start(write):
    add_algorithm(as_algorithm(load_code(write(update="1 / 0"))))
    viewer = Viewer(step=50)
    assert "ZeroDivisionError" in viewer.answer["problem"]
    assert viewer.ask("frames", run="").answer["show"] == 0
