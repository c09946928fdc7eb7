"""`--csv` and `save_run` leave a whole new file, or the old one."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pandas as pd
import pytest

import qviz
from qviz.algorithms import ALGORITHMS
from qviz.cli import main
from qviz.serving.processes import preparations

TRAIN = ["train", "starter", "--episodes", "3", "--csv"]
CHECKOUT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs links, pipes and modes.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def refusal(capsys):
    """The message for a command that must be refused before it trains."""

    def run(words):
        with patch.object(sys.modules["qviz.cli.train"], "run_experiment") as training:
            assert main(words) == 2
        training.assert_not_called()
        return capsys.readouterr().err

    return run


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), 2, "Cannot write rows.csv: No space left."),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_csv_that_stops_halfway_leaves_the_old_one(failure, code, message, folder, capsys):
    def halfway(rows, path, **options):
        path.write_text("seed\n0\n")
        if len(rows) == 3:
            raise failure

    Path("rows.csv").write_text("old")
    with patch.object(pd.DataFrame, "to_csv", halfway):
        assert main([*TRAIN, "rows.csv"]) == code
    assert message in capsys.readouterr().err
    assert contents(folder) == {"rows.csv": "old"}


def test_a_run_that_does_not_fit_on_the_disk_leaves_the_old_one(folder):
    Path("run.json").write_text("old")
    full = patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left"))
    with full, pytest.raises(qviz.InputError, match=r"Cannot write run\.json: No space left"):
        qviz.save_run(qviz.Run(), "run.json")
    assert contents(folder) == {"run.json": "old"}


@pytest.mark.parametrize("name", ["rows.csv.gz", "rows.csv.xz", "rows.zip"])
def test_a_csv_is_compressed_as_its_name_says(name):
    assert main([*TRAIN, name]) == 0
    assert not Path(name).read_bytes().startswith(b"seed")
    assert pd.read_csv(name)["episode"].tolist() == [1, 2, 3]


def test_what_cannot_be_written_is_refused_before_the_training(refusal, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "zstandard", None)
    assert "compresses to .zst is not installed" in refusal([*TRAIN, "rows.csv.zst"])
    assert "Cannot write" in refusal([*TRAIN, "long" * 100])
    Path("rows.csv").write_text("old")
    with patch("os.access", return_value=False):
        assert "read-only" in refusal([*TRAIN, "rows.csv"])
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=50))
    assert "no room for 3 rows" in refusal([*TRAIN, "rows.csv"])
    assert contents(folder) == {"rows.csv": "old"}


def test_a_csv_never_overwrites_the_world_or_the_agent(refusal, folder):
    Path("maze.csv").write_text("S,.,G")
    os.link("maze.csv", "same.csv")
    Path("mine.py").write_text("def update_q(Q, s, a, r, next_state, alpha, gamma): Q[s][a] = r")
    before = contents(folder)
    for name in ("maze.csv", str(folder / "maze.csv"), "same.csv"):
        assert "would overwrite maze.csv" in refusal(["train", "maze.csv", "--csv", name])
    with patch.dict(ALGORITHMS):
        assert "would overwrite mine.py" in refusal([*TRAIN, "./mine.py", "--agent", "mine.py"])
    preparations.clear()
    assert contents(folder) == before


@posix_only
def test_a_file_keeps_its_permissions_and_the_links_to_it():
    real, link = Path("real.json"), Path("link.json")
    real.touch(0o640)
    link.symlink_to(real)
    qviz.save_run(qviz.Run().seek(4), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert qviz.open_run(real).steps == 4

    Path("usual").touch()
    qviz.save_run(qviz.Run(), "new.json")
    assert Path("new.json").stat().st_mode == Path("usual").stat().st_mode


@posix_only
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert main([*TRAIN, "pipe"]) == 0
        assert len(pipe.readlines()) == 4
    assert Path("pipe").is_fifo()


@posix_only
def test_standard_output_by_its_path_is_added_to_and_holds_only_the_csv():
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        command = [sys.executable, "-m", "qviz", *TRAIN, "/dev/stdout"]
        subprocess.run(command, stdout=log, cwd=CHECKOUT, check=True)
    first_cells = [line.split(",")[0] for line in Path("log").read_text().splitlines()]
    assert first_cells == ["earlier", "seed", "0", "0", "0"]
