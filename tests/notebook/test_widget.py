"""qviz.Lab, with a stand-in for its page. tests/hosts has the real JupyterLab."""

import json
import pickle
from dataclasses import replace

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient

import qviz
from benchmarks.harness import CHECKOUT
from qviz import InputError, Run, open_runs
from qviz.algorithms import ALGORITHMS
from qviz.saved.link import pack_world


class View:
    """Does what view.js and its player do, but only when it is told to."""

    def __init__(self, lab, name="only"):
        self.lab, self.name, self.step, self.changes = lab, name, 0, 0
        send = lab.send
        lab.send = lambda message: self.receive(message) if message["to"] == name else send(message)
        self.ask("open")

    def receive(self, message):
        if "changed" in message:
            self.changes += 1
        else:
            self.answer = json.loads(message["answer"])

    def tell(self, **message):
        self.lab._handle(self.lab, {"view": self.name, **message}, [])

    def ask(self, name, **fields):
        self.tell(request={"command": {"name": name, **fields}, "step": self.step})
        self.step = self.answer.get("show", self.step)
        if goal := self.answer.get("goal"):
            return self.ask("jump", **goal)
        return self.go_to(self.step)

    def go_to(self, step):
        self.step = step
        self.tell(shows=step)
        return self

    def catch_up(self):
        if self.changes:
            self.changes = 0
            self.ask("open")
        return self

    @property
    def runs(self):
        return open_runs(self.answer["address"].replace("step=0", f"step={self.step}"))


def same(one, other):
    return (one.steps, one.settings, one.q.tolist()) == (
        other.steps,
        other.settings,
        other.q.tolist(),
    )


ACTS = st.tuples(
    st.booleans(), st.sampled_from(["seek", "train", "set", "steer"]), st.integers(0, 30)
)


@settings(max_examples=25)
@given(st.lists(ACTS, max_size=8))
def test_the_run_and_the_screen_agree_whoever_moves_them(acts):
    lab, alone = qviz.Lab("four-by-three", seed=3), Run("four-by-three", seed=3)
    view, run = View(lab), lab.run
    for in_python, act, n in acts:
        done = {
            "seek": (lambda run, n=n: run.seek(n), lambda n=n: view.go_to(n)),
            "train": (
                lambda run: run.train(2),
                lambda: view.ask("jump", episode=alone.finished_episodes + 2),
            ),
            "set": (
                lambda run, n=n: run.set(alpha=n / 30),
                lambda n=n: view.ask("set", settings={"alpha": n / 30}),
            ),
            "steer": (
                lambda run, n=n: run.step(n % 4),
                lambda n=n: view.ask("steer", action=n % 4),
            ),
        }[act]
        done[0](run) if in_python else done[1]()
        done[0](alone)
        assert same(view.catch_up().runs[0], alone)
        assert same(run, alone)
    assert lab.run is run


def test_a_page_that_is_behind_is_told_once_and_cannot_undo_pythons_work():
    view = View(lab := qviz.Lab())
    for _ in range(50):
        lab.run.step()
    view.go_to(3)
    assert (view.changes, lab.run.steps, view.catch_up().step) == (1, 50, 50)


def test_two_views_of_one_lab_agree_and_another_lab_is_left_alone():
    lab, other = qviz.Lab(), qviz.Lab()
    first, second, apart = View(lab, "first"), View(lab, "second"), View(other)
    first.ask("set", world=pack_world(qviz.load_world("cliff"))).go_to(9)
    assert (second.catch_up().step, second.runs[0].world.name) == (9, "Cliff walk")
    assert (first.changes, apart.changes, other.run.steps) == (0, 0, 0)


def test_a_second_learner_stays_when_python_trains_the_first():
    view = View(lab := qviz.Lab()).ask("learners")
    lab.run.train(5)
    assert [(run.algorithm.name, run.steps) for run in view.catch_up().runs] == [
        (name, lab.run.steps) for name in ("q-learning", "sarsa")
    ]


def test_each_lab_has_its_own_function_which_can_be_chosen_again_but_not_saved():
    def lab_that_writes(value):
        def update_q(Q, state, action, reward, next_state, alpha, gamma):
            Q[state][action] = value

        return qviz.Lab(agent=update_q)

    labs = {value: lab_that_writes(value) for value in (7, 8)}
    for value, lab in labs.items():
        view = View(lab).ask("set", algorithm="sarsa").ask("set", algorithm="agent").go_to(1)
        assert lab.run.last.new == value
        assert "own code" in view.ask("export", kind="run").answer["problem"]


def test_a_run_past_the_labs_limit_is_kept_and_the_page_says_so(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "sarsa", replace(ALGORITHMS["sarsa"], step_limit=1000))
    view = View(lab := qviz.Lab(algorithm="sarsa"))
    lab.run.seek(1001)
    assert "step 1,001" in view.catch_up().answer["problem"]
    assert lab.run.steps == 1001
    lab.run.seek(5)
    assert view.catch_up().step == 5


def test_copies_of_the_run_leave_the_page_alone():
    view = View(lab := qviz.Lab(gamma=0))
    for twin in (lab.run.branch(), pickle.loads(pickle.dumps(lab.run))):
        twin.train(3)
    assert lab.run.diagnose().episodes
    assert (view.changes, lab.run.steps) == (0, 0)


def test_what_cannot_be_shown_is_refused_with_its_cause(monkeypatch):
    with pytest.raises(InputError, match="at most 200 actions"):
        qviz.Lab(qviz.world_from_arrays([[[1]]] * 201, [1]))
    with pytest.raises(InputError, match="Did you mean alpha"):
        qviz.Lab(lr=0.1)
    monkeypatch.setattr(qviz, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match="notebook extra"):
        qviz.Lab()


def test_the_example_notebook_runs_and_stores_little_of_its_two_labs():
    notebook = nbformat.read(CHECKOUT / "docs/lab.ipynb", 4)
    ran = nbformat.writes(NotebookClient(notebook, timeout=120).execute())
    assert "Its arrows earn -13.0 and the best is -13.0" in ran
    assert "update_q is right in all 10 cases" in ran
    assert ran.count("application/vnd.jupyter.widget-view+json") == 2
    assert len(ran) < 50_000
