import re
from pathlib import Path

import pytest

from qviz import parse_world
from qviz.figures.numbers import setting_text
from qviz.settings import SETTINGS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("code", [code for page in PAGES for code in examples(page, "python")])
def test_a_python_example_runs_and_prints_what_it_says(code, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    promised = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert set(promised) <= set(capsys.readouterr().out.splitlines())


def test_the_example_world_reads():
    (text,) = examples(ROOT / "docs/worlds.md", "toml")
    assert parse_world(text).name == "Toll road"


def test_every_setting_is_listed_with_its_default():
    manual = (ROOT / "docs/lab.md").read_text("utf-8")
    assert [
        name
        for name, s in SETTINGS.items()
        if f"| `{name}` | {setting_text(name, s.default)} |" not in manual
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
