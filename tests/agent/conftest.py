from itertools import count

import pytest


@pytest.fixture
def write(tmp_path):
    """Each text goes in a file of its own, since Python remembers a file's lines."""
    numbers = count()

    def written(text):
        (folder := tmp_path / str(next(numbers))).mkdir()
        (folder / "mine.py").write_text(f"import random; import numpy as np\n{text}\n", "utf-8")
        return folder / "mine.py"

    return written
