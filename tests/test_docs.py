import re
import shlex
from pathlib import Path
from unittest.mock import patch

import pytest

from qviz import Run, open_run, open_runs, parse_world, solve
from qviz.algorithms import ALGORITHMS
from qviz.cli import main
from qviz.cli.publish import publish
from qviz.cli.serve import serve
from qviz.figures.numbers import setting_text
from qviz.lessons.facts import FACTS
from qviz.lessons.library import read_library
from qviz.settings import SETTINGS
from qviz.ui.compare.link import read_spec
from qviz.ui.network.spec import read_network_spec

ROOT = Path(__file__).parent.parent
LAB = "http://localhost:8501/"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("code", [code for page in PAGES for code in examples(page, "python")])
def test_a_python_example_runs_and_prints_what_it_says(code, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    promised = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


def test_the_example_worlds_read():
    worlds = map(parse_world, examples(ROOT / "docs/worlds.md", "toml"))
    assert [len(world.standable) for world in worlds] == [12, 8, 3, 3]


def test_every_setting_is_listed_with_its_default():
    manual = (ROOT / "docs/lab.md").read_text("utf-8")
    assert [
        name
        for name, s in SETTINGS.items()
        if f"| `{name}` | {'its own' if s.of_world else setting_text(name, s.default)} |"
        not in manual
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [t for t in targets if not ((page.parent / t).exists() or t.startswith(LAB))] == []


def everywhere(pattern):
    return [found for page in PAGES for found in re.findall(pattern, page.read_text("utf-8"))]


@pytest.mark.parametrize("line", everywhere(r"(?m)^    qviz ([\w-][^\[\n#]+?) *(?:#.*)?$"))
def test_a_command_runs(line, monkeypatch, tmp_path):
    if "FILE" in line:  # It is from the synopsis.
        line = line.replace("FILE|DIR", "my_agent.py")
    line = line.replace("docs/course", shlex.quote(str(ROOT / "docs/course")))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(serve, "callback", lambda **flags: None)  # The browser tests start it.
    monkeypatch.setattr(publish, "callback", lambda **flags: None)  # So does tests/hosts.
    Path("my_agent.py").write_text(
        "def update_q(Q, s, a, r, after, alpha, gamma):\n"
        "    Q[s][a] += alpha * (r + gamma * max(Q[after]) - Q[s][a])\n"
    )
    with patch.dict(ALGORITHMS):  # An agent that is added is taken out again.
        assert main(shlex.split(line)) == 0


@pytest.mark.parametrize("link", sorted(set(everywhere(rf'{LAB}\?[^\s)"]+'))))
def test_a_link_to_the_lab_opens(link):
    assert open_run(link).world.name


@pytest.mark.parametrize(
    ("page", "read"), [("compare", read_spec), ("table_or_network", read_network_spec)]
)
def test_the_link_to_another_page_opens(page, read):
    (query,) = everywhere(rf"/{page}\?([^\s)`]+)")
    assert read(query) != read("")


def test_the_example_algorithm_learns_the_way(monkeypatch):
    (code,) = examples(ROOT / "docs/architecture.md", "python")
    exec(code, defined := {})
    monkeypatch.setitem(ALGORITHMS, "hysteretic", defined["ALGORITHM"])
    run = Run(algorithm="hysteretic")
    assert run.step().new == 0.25 * -0.04
    assert run.train(300).greedy_value() == pytest.approx(solve().start_value)


def test_the_class_sees_what_the_teachers_guide_says():
    steered = Run()
    for trips in (1, 2, 3):
        last = [steered.step(move) for move in ["up"] * 3 + ["right"] * 4][-1]
        assert (last.done, (steered.q > 0).sum()) == (True, trips)
    assert steered.seek(7).last.new == 0.5
    assert [round(step.new, 3) for step in Run().seek(297).recent(3)] == [0.029, 0.361, 0.741]
    assert set(everywhere(r"lesson=([\w-]+)")) - {"NAME", "teacher"} <= set(read_library().lessons)

    jumped = Run().train(100)
    assert jumped.greedy_value() == pytest.approx(solve().start_value)

    right, left = 1, 3
    assert [Run("two-prizes", gamma=g).train(1000).q[2].argmax() for g in (0.81, 0.8)] == [
        right,
        left,
    ]
    hidden = [Run("hidden-prize", epsilon=e).train(100).greedy_value() for e in (0.1, 0.7, 1)]
    assert hidden[0] == hidden[1] < hidden[2]
    (two_alphas,) = everywhere(rf"{LAB}\?world=four-by-three[^)]+")
    for seed in range(10):
        runs, truth = (
            open_runs(f"{two_alphas}&episodes=2000&seed={seed}"),
            solve("four-by-three", 0.9),
        )
        hasty, steady = (sum(truth.error(run.train(50).q) for _ in range(10)) for run in runs)
        assert hasty > 2 * steady
    greedy = (Run("cliff", name, epsilon=0).train(500) for name in ("q-learning", "sarsa"))
    assert [run.greedy_value() for run in greedy] == [-13, -13]
    bold, safe = (Run("cliff", name).train(500) for name in ("q-learning", "sarsa"))
    assert (bold.greedy_value(), safe.greedy_value()) == (-13, -17)
    assert (bold.falls, safe.falls) == (197, 45)
    assert safe.episodes["return"].mean() > bold.episodes["return"].mean()


def test_the_manual_lists_every_fact_that_a_question_can_use():
    page = (Path(__file__).parents[1] / "docs" / "homework.md").read_text("utf-8")
    assert [fact for fact in FACTS if fact not in SETTINGS and f"`{fact}`" not in page] == []
