"""What a published site runs in a browser, run here as it would be there: with no threads."""

import json
from io import StringIO
from unittest.mock import patch

import numpy as np
import pytest

from qviz import Run, load_world, world_text
from qviz.agent import functions, time_limit
from qviz.agent.stubs import starter_update
from qviz.algorithms import AGENT, ALGORITHMS
from qviz.lab.local import as_json
from qviz.publish.course import course_files
from qviz.publish.files import unzipped, write_tree
from qviz.site import own_code
from qviz.site.host import SiteHost
from qviz.worlds import BUILT_IN
from qviz.worlds.catalogue import NAMES
from qviz.worlds.named import teachers_worlds

SIGNATURE = "def update_q(Q, s, a, r, s2, alpha, gamma):\n"
RIGHT = f"{SIGNATURE}    Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])\n"


class Page:
    def __init__(self, course):
        self.host = SiteHost(course)

    def call(self, **call):
        return json.loads(self.host.handle(json.dumps(call)))

    def open(self, link, lab=1, code_for=""):
        return self.call(
            lab=lab, request={"command": {"name": "open", "link": link}}, codeFor=code_for
        )


@pytest.fixture
def page(monkeypatch, tmp_path):
    monkeypatch.setattr(time_limit, "HAS_THREADS", False)
    monkeypatch.setattr("sys.stdin", StringIO())
    return Page(tmp_path)


@pytest.mark.parametrize(
    ("code", "verdict", "passed", "can_learn"),
    [
        (RIGHT, "right in all 10 cases", True, True),
        (RIGHT.replace("gamma * ", ""), "Likely mistake", False, True),
        (
            f"{RIGHT}    if s == 8: 1 / 0",
            "of a real run, it failed.\nYour code, line 3",
            False,
            True,
        ),
        (f"{RIGHT}    Q[s][a] += s > 5", "of a real run, your code gives", False, True),
        ("input()", "nobody to ask", False, False),
        (starter_update(), "still a stub", False, False),
        (RIGHT.replace("max", "mux"), "Your code, line 2: NameError", False, False),
        (RIGHT.replace("):", ")"), "Your code, line 1: SyntaxError", False, False),
        ("import sys; sys.exit()", "SystemExit", False, False),
        ("", "No update_q was found", False, False),
        ("#" * 50_001, "at most 50,000 characters", False, False),
    ],
    ids=range(11),
)
def test_code_gets_its_verdict_and_learns_only_if_it_runs(page, code, verdict, passed, can_learn):
    page.call(run=RIGHT)
    answer = page.call(run=code)
    assert verdict in answer["reports"][-1]["text"]
    assert (answer["passed"], answer["canLearn"]) == (passed, can_learn)
    assert ("problem" not in page.open("", code_for="build")) == can_learn


@pytest.mark.parametrize(
    "loop", ["while True: print(1)\n", f"{SIGNATURE}    while True: print(1)\n"]
)
def test_an_endless_loop_is_stopped_at_its_line_with_the_start_of_its_output(
    page, monkeypatch, loop
):
    monkeypatch.setattr(own_code, "SECONDS_TO_LOAD", 0.3 if loop.startswith("while") else 60)
    monkeypatch.setattr(functions, "SECONDS_PER_CALL", 0.3)
    monkeypatch.setattr(own_code, "MOST_PRINTED", 4)
    answer = page.call(run=loop)
    assert f"line {loop.count(chr(10))}: " in answer["reports"][0]["text"]
    assert "was stopped" in answer["reports"][0]["text"]
    assert answer["printed"] == "1\n1\n"


@pytest.mark.parametrize("seed", range(5))
def test_right_code_matches_the_true_rule_beside_it(seed):
    (code := own_code.OwnCode()).run(RIGHT)
    runs = code.beside_the_true_rule(Run("four-by-three", seed=seed).recipe).open()
    np.testing.assert_allclose(*(run.train(20).q for run in runs), atol=1e-12)


def test_no_link_reaches_the_students_code(page):
    page.call(run=RIGHT)
    assert AGENT not in ALGORITHMS
    answer = page.open("algorithm=agent&step=5")
    assert "own code" in answer["opened"]["problems"][0]
    assert "algorithm=q-learning" in answer["address"]


def test_a_teachers_worlds_reach_the_site_whole(tmp_path):
    worlds = {f"my {name}.toml": world_text(load_world(name)).encode("utf-16") for name in BUILT_IN}
    write_tree(tmp_path / "worlds", worlds | {"Bare.txt": b"S.G\r\n", "._Bare.txt": b"\0"})
    files = course_files(None, tmp_path / "worlds", print)
    write_tree(tmp_path / "course", unzipped(files["course.zip"]))
    with patch.dict(teachers_worlds):
        page = Page(tmp_path / "course")
        assert [teachers_worlds[f"my {name}"] for name in BUILT_IN] == list(
            map(load_world, BUILT_IN)
        )
        assert page.open("world=BARE")["world"] == {
            "key": "bare",
            "name": "Bare",
            "description": "",
            "unused": [],
        }
    assert len(json.loads(files["controls.json"])["worlds"]) == len(NAMES) + len(BUILT_IN) + 1


def test_a_number_that_a_browser_cannot_read_is_null_and_text_is_left_alone():
    sent = as_json({"values": np.array([np.nan, -np.inf, 0.1]), "name": "NaN land"})
    assert json.loads(sent) == {"values": [None, None, 0.1], "name": "NaN land"}
