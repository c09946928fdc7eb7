import json

import pytest

from qviz import Run, solve
from qviz.agent.algorithm import as_algorithm
from qviz.agent.code import load_code
from qviz.algorithms import AGENT, ALGORITHMS, add_algorithm
from qviz.cli import main
from qviz.lessons.library import read_library
from qviz.serving.processes import preparations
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
    preparations.clear()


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
        ({"update": "q"}, 1, "leaves the Q that it was given as it was"),
        ({"update": "q / zero"}, 1, "mine.py, line 6: NameError"),
        ({"update": "q +"}, 1, "mine.py, line 6: SyntaxError"),
        ({"explore": "random.randint(0, n_actions)"}, 1, "from 0 to 3, not 4"),
        ({"explore": "random.randrange(4)"}, 1, "among all n_actions"),
    ],
)
def test_check_passes_tutorial_code_and_names_mistakes(write, capsys, parts, status, words):
    assert main(["check", str(write(**parts))]) == status
    assert words in capsys.readouterr().out


def test_a_failure_shows_the_case_and_both_values(write, capsys):
    assert main(["check", str(write(update="q"))]) == 1
    out = " ".join(capsys.readouterr().out.split())
    assert "expected Q[0][1] = 3 + 0.5 × (1.0 + 0.9 × 8 − 3) = 5.6 actual Q[0][1] = 3" in out


def test_train_runs_a_students_code_to_q_star_and_keeps_its_prints_out_of_the_json(write, capsys):
    line = f"train starter --agent {write()} --epsilon 1 --epsilon-decay 1 --initial-q 3 --json"
    assert main(line.split()) == 0
    (run,) = json.loads(capsys.readouterr().out)["runs"]
    assert solve().error(run["q"]) < 0.01


def test_the_global_generators_are_seeded_so_that_going_back_holds(write):
    run = Run(agent=write(explore="np.random.randint(n_actions)"))
    first = run.seek(400).q
    assert (run.seek(100).seek(400).q == first).all()


def test_a_time_limit_is_not_sent_to_the_spare_row(write):
    assert Run("cliff", agent=write(), initial_q=5, alpha=1, max_steps=1).step("up").new == 4


def test_the_lab_starts_with_the_code_and_plays_up_to_its_exception(write):
    add_algorithm(as_algorithm(load_code(write(update="q - 1 if q > -1 else 1 / 0"))))
    viewer = Viewer().ask("frames", count=200)
    assert 0 < viewer.step < 200
    assert "your code gives −1, but *Q-learning gives" in viewer.told["sentence"]
    assert viewer.answer["limit"] == viewer.step
    assert "mine.py, line 6: ZeroDivisionError" in viewer.answer["atLimit"]


def test_a_link_to_a_step_past_an_exception_opens_at_the_start(write):
    add_algorithm(as_algorithm(load_code(write(update="1 / 0"))))
    viewer = Viewer(step=50)
    assert "ZeroDivisionError" in viewer.answer["problem"]
    assert viewer.answer["show"] == 0


@pytest.mark.parametrize(
    ("parts", "counted", "checked"),
    [
        ({}, False, False),
        ({"update": RIGHT.replace("gamma * ", "")}, True, True),
        ({"update": f"{RIGHT} + (state == 8)"}, True, False),
        ({"update": RIGHT.replace("(reward", "(max(reward, -1)")}, False, True),
        ({"exploit": "np.argmin(Q[state])"}, False, True),
    ],
)
def test_train_says_on_stderr_when_the_code_disagrees(write, capsys, parts, counted, checked):
    assert main(f"train starter --agent {write(**parts)} --episodes 3 --json".split()) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["runs"]
    assert ("disagrees with Q-learning in" in err) == counted
    assert ("Checked against Q-learning" in err) == checked


def test_what_the_code_writes_to_the_real_stdout_goes_to_stderr(write, capfd):
    noisy = f"(__import__('os').write(1, b'written'), {RIGHT})[1]"
    path = write(update=noisy)
    path.write_text(f"import os\nos.system('echo echoed')\n{path.read_text()}")
    assert main(f"train starter --agent {path} --episodes 1 --json".split()) == 0
    out, err = capfd.readouterr()
    assert json.loads(out)["runs"]
    assert "echoed" in err
    assert "written" in err


def test_the_last_lessons_board_runs_the_students_code_if_there_is_any(write):
    assert read_library().lessons["build"].algorithms == ("q-learning",)
    add_algorithm(as_algorithm(load_code(write(update="q + 7"))))
    lessons = read_library().lessons
    build = lessons.pop("build")
    assert build.algorithms == (AGENT, "q-learning")
    assert Run.from_recipe(build.recipe).step().new == 7
    assert not any(AGENT in lesson.algorithms for lesson in lessons.values())


def test_the_lab_does_not_approve_code_that_also_changes_another_value(write):
    run = Run(agent=write(update=f"{RIGHT}; Q[0][action - 1] += 1"))
    assert "changes another value too" in run.seek(1).detail.effect
