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
LENGTH, STEPS_BETWEEN_SNAPSHOTS = 8000, 200
FEWEST_CELLS = 5
SUGGESTED = {"epsilon_decay": 1.0, "max_steps": 50}
# In a maze, a step cost makes both agents try every passage. Nothing slips, so α can be 1.
MAZE_SUGGESTED, MAZE_STEP, MAZE_SIZE = SUGGESTED | {"alpha": 1.0, "gamma": 1.0}, -0.04, 9


class RaceSpec(NamedTuple):
    """The choices that define a race. The seed lays out the world and seeds both agents."""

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
    def __init__(self, spec: RaceSpec) -> None:
        self.spec, self.world = spec, spec.world()
        self.solution = solve(self.world)
        given = {name: getattr(spec, name) for name in RaceSpec._fields[2:]}
        settings = choose_settings(self.world.suggested, given)
        self._runs = {
            t: Run.from_recipe(Recipe(self.world, n, settings)) for t, n in RACERS.items()
        }
        self.recipes = {title: run.recipe for title, run in self._runs.items()}
        self.snapshots: list[dict[str, Snapshot]] = []
        self._take_snapshot()

    @property
    def steps(self) -> int:
        return (len(self.snapshots) - 1) * STEPS_BETWEEN_SNAPSHOTS

    @property
    def finished(self) -> bool:
        return self.steps >= LENGTH

    def advance(self) -> None:
        for run in self._runs.values():
            run.advance(self.steps + STEPS_BETWEEN_SNAPSHOTS)
        self._take_snapshot()
        if self.finished:
            self._runs = {}  # Their checkpoints are most of the memory.

    def optimal_arrows(self, snapshot: Snapshot, where: Bools | bool = True) -> float | None:
        """The share of optimal greedy actions in the states `where`. None if they are too few."""
        among = self.solution.reachable & where
        return (
            float(self.solution.optimal_shares(snapshot.q)[among].mean())
            if among.sum() >= FEWEST_CELLS
            else None
        )

    def _take_snapshot(self) -> None:
        self.snapshots.append(
            {t: Snapshot(run.q, np.any(run.visits, axis=1)) for t, run in self._runs.items()}
        )


def later_snapshots(spec: RaceSpec, held: int) -> Iterator[dict[str, Snapshot]]:
    """The snapshots after the first `held`. Visitors with the same spec share one training."""
    race = _shared_race(spec)
    for index in range(held, LENGTH // STEPS_BETWEEN_SNAPSHOTS + 1):
        while len(race.snapshots) <= index:
            race.advance()
        yield race.snapshots[index]


_shared_race = lru_cache(maxsize=16)(Race)
