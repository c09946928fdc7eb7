from zlib import crc32

import numpy as np
import pytest

from qviz import Run, solve
from qviz.worlds.generate import learnable_maze, random_maze


@pytest.mark.parametrize(
    ("size", "seed", "checksum"), [(9, 0, 1353682961), (30, 7, 2056143835), (50, 1, 4046565649)]
)
def test_a_seed_always_gives_the_same_maze(size, seed, checksum):
    tiles = random_maze(size, size, np.random.default_rng(seed)).grid.tiles
    assert crc32(" ".join(tile.kind for tile in tiles).encode()) == checksum


@pytest.mark.parametrize("size", [(3, 50), (15, 15), (38, 38), (43, 43), (30, 50), (50, 50)])
def test_a_learnable_maze_is_solved_by_its_suggested_settings_within_the_step_limit(size):
    for seed in range(3):
        run = Run(learnable_maze(*size, np.random.default_rng(seed)))
        assert run.seek(run.algorithm.step_limit).greedy_value() == solve(run.world).start_value
