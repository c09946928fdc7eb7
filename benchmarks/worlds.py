"""Large worlds for the benchmarks, made afresh from a seed."""

import numpy as np

from qviz import parse_world
from qviz.worlds import World
from qviz.worlds.generate import random_lake, random_maze

KINDS = ("maze", "lake", "room", "slippery room")


def large_world(kind: str, side: int = 100, seed: int = 0) -> World:
    if kind in ("maze", "lake"):
        make = random_maze if kind == "maze" else random_lake
        return make(side, side, np.random.default_rng(seed))
    rows = ["S".ljust(side, "."), *["." * side] * (side - 2), "G".rjust(side, ".")]
    return parse_world(f"map = {rows}\nstep_reward = -0.04\nslip = {0.2 * (kind != 'room')}")
