import os
import subprocess

from benchmarks.harness import CHECKOUT, QVIZ

SUB_PATH = "my course/rl"


def publish(folder, *flags):
    """In CI it is the wheel's command, so that a file missing from the wheel shows."""
    command = [os.environ["QVIZ_COMMAND"]] if "QVIZ_COMMAND" in os.environ else QVIZ
    ran = subprocess.run(
        [*command, "publish", folder, *flags], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
