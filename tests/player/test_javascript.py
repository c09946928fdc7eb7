"""Runs the tests beside this file, which are of the player's JavaScript."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="No Node.js.")
@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda f: f.name
)
def test_node_passes(file):
    ran = subprocess.run(["node", "--test", file], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
