"""A table against a network, step for step, in an open room or a maze."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qviz.exact import solve
from qviz.mdp import Bools, Floats
from qviz.run import Run
from qviz.worlds import GridWorld
from qviz.worlds.editing import FLOOR, START
from qviz.worlds.generate import random_maze
from qviz.worlds.grid import Grid
from qviz.worlds.maps import DEFAULT_TILES

RACERS = {"Table": "q-learning", "Network": "dqn"}
LENGTH, STEPS_BETWEEN_LOOKS = 8000, 200
SUGGESTED = {"epsilon_decay": 1.0, "max_steps": 50}


class Course(NamedTuple):
    """Episodes start anywhere, and only the goal pays. The seed places it and runs both racers."""

    size: int = 15
    maze: bool = False
    seed: int = 0
    replay: int = 1
    target_network: int = 1
    inputs: int = 0

    def world(self) -> GridWorld:
        size, rng = self.size, np.random.default_rng(self.seed)
        grid = Grid(size, (FLOOR,) * size**2, (0,) * size)
        if self.maze:
            grid = replace(grid, tiles=random_maze(size, size, rng).grid.tiles)
        tiles = [tile if tile.kind == "wall" else START for tile in grid.tiles]
        tiles[rng.choice([state for state, t in enumerate(tiles) if t == START])] = DEFAULT_TILES[
            "G"
        ]
        name = f"{'Maze' if self.maze else 'Open room'} {size}×{size}"
        about = "Episodes start anywhere, and only the goal pays."
        return GridWorld(name, replace(grid, tiles=tuple(tiles)), about, SUGGESTED)


class Look(NamedTuple):
    """One racer at one step."""

    q: Floats
    visited: Bools  # The states that it has made a move from.


class Race:
    def __init__(self, course: Course) -> None:
        self.course, self.world = course, course.world()
        self.solution = solve(self.world)
        given = {name: getattr(course, name) for name in Course._fields[2:]}
        self._runs = {title: Run(self.world, name, **given) for title, name in RACERS.items()}
        self.recipes = {title: run.recipe for title, run in self._runs.items()}
        self.looks: list[dict[str, Look]] = []
        self._look()

    @property
    def steps(self) -> int:
        return (len(self.looks) - 1) * STEPS_BETWEEN_LOOKS

    @property
    def finished(self) -> bool:
        return self.steps >= LENGTH

    def advance(self) -> None:
        for run in self._runs.values():
            run.advance(self.steps + STEPS_BETWEEN_LOOKS)
        self._look()
        if self.finished:
            self._runs = {}  # Their checkpoints are most of the memory.

    def optimal_arrows(self, look: Look, where: Bools | bool = True) -> float | None:
        """Over some of the states, or None if there are none."""
        among = self.solution.reachable & where
        return float(self.solution.optimal_shares(look.q)[among].mean()) if among.any() else None

    def _look(self) -> None:
        self.looks.append(
            {t: Look(run.q, np.any(run.visits, axis=1)) for t, run in self._runs.items()}
        )
