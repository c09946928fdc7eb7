"""A table against a network, step for step, in an open room or a maze."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from qviz.exact import solve
from qviz.rl.mdp import Bools, Floats
from qviz.run import Recipe, Run
from qviz.settings import choose_settings
from qviz.worlds import GridWorld
from qviz.worlds.editing import FLOOR, START
from qviz.worlds.generate import random_maze
from qviz.worlds.grid import Grid
from qviz.worlds.maps import DEFAULT_TILES

RACERS = {"Table": "q-learning", "Network": "dqn"}
LENGTH, STEPS_BETWEEN_LOOKS = 8000, 200
FEWEST_CELLS = 5
SUGGESTED = {"epsilon_decay": 1.0, "max_steps": 50}
# A cost for each step drives both racers down every passage, and nothing slips, so α can be 1.
MAZE_SUGGESTED, MAZE_STEP, MAZE_SIZE = SUGGESTED | {"alpha": 1.0, "gamma": 1.0}, -0.04, 9


class RaceSpec(NamedTuple):
    """Episodes start anywhere. The seed places it and runs both racers."""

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
            grid = replace(
                grid, tiles=random_maze(size, size, rng).grid.tiles, step_reward=MAZE_STEP
            )
        tiles = [tile if tile.kind == "wall" else START for tile in grid.tiles]
        goal = rng.choice([state for state, tile in enumerate(tiles) if tile == START])
        tiles[goal] = DEFAULT_TILES["G"]
        name = f"{'Maze' if self.maze else 'Open room'} {size}×{size}"
        about = "Episodes start anywhere, and the goal pays 1."
        return GridWorld(
            name,
            replace(grid, tiles=tuple(tiles)),
            about,
            MAZE_SUGGESTED if self.maze else SUGGESTED,
        )


class Snapshot(NamedTuple):
    """One racer at one step."""

    q: Floats
    visited: Bools  # The states that it has made a move from.


class Race:
    def __init__(self, course: RaceSpec) -> None:
        self.course, self.world = course, course.world()
        self.solution = solve(self.world)
        given = {name: getattr(course, name) for name in RaceSpec._fields[2:]}
        settings = choose_settings(self.world.suggested, given)
        self._runs = {
            t: Run.from_recipe(Recipe(self.world, n, settings)) for t, n in RACERS.items()
        }
        self.recipes = {title: run.recipe for title, run in self._runs.items()}
        self.looks: list[dict[str, Snapshot]] = []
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

    def optimal_arrows(self, look: Snapshot, where: Bools | bool = True) -> float | None:
        """Over some of the states, or None if they are too few to say."""
        among = self.solution.reachable & where
        return (
            float(self.solution.optimal_shares(look.q)[among].mean())
            if among.sum() >= FEWEST_CELLS
            else None
        )

    def _look(self) -> None:
        self.looks.append(
            {t: Snapshot(run.q, np.any(run.visits, axis=1)) for t, run in self._runs.items()}
        )


def later_looks(course: RaceSpec, held: int) -> Iterator[dict[str, Snapshot]]:
    """Each that follows the first `held`. A class on the same course shares one training."""
    race = _shared_race(course)
    for index in range(held, LENGTH // STEPS_BETWEEN_LOOKS + 1):
        while len(race.looks) <= index:
            race.advance()
        yield race.looks[index]


_shared_race = lru_cache(maxsize=16)(Race)
