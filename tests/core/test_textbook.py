import runpy
from pathlib import Path

import qviz


def test_the_textbook_example_runs_by_itself_and_learns_q_star(capsys):
    path = Path(qviz.__file__).parent / "rl/textbook.py"
    assert "qviz" not in path.read_text("utf-8")
    learned = runpy.run_path(str(path))["Q"]
    assert qviz.solve("starter").error(learned) < 1e-4
    assert capsys.readouterr().out.split()[:2] == [">", "0.62"]
