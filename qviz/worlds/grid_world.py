"""A world that is a map of tiles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import MDP, Bools
from qviz.rl.planning.path import Move
from qviz.worlds.dynamics import Dynamics, check_outcomes, dynamics_of, offered_actions
from qviz.worlds.grid import DIRECTION_NAMES, GYMNASIUM_MOVES, MOVES, Grid, Tile
from qviz.worlds.world import MapWorld, ScheduledChange, Travel, first_equal


@dataclass(frozen=True)
class GridWorld(MapWorld):
    name: str
    grid: Grid
    description: str = ""
    suggested: Mapping[str, float] = field(default_factory=dict, hash=False)
    changes: tuple[ScheduledChange, ...] = field(default=(), hash=False)

    def __post_init__(self) -> None:
        grid = self.grid
        if not grid.starts:
            raise InputError("A world needs a start.")
        for cell, target in grid.jumps.items():
            if grid.tiles[target].kind in ("wall", "restart"):
                raise InputError(
                    f"The jump in {grid.place(cell)} cannot land on a {grid.name(target)}."
                )
        check_outcomes(grid)

    @cached_property
    def _dynamics(self) -> Dynamics:
        return dynamics_of(self.grid)

    @cached_property
    def mdp(self) -> MDP:
        return self._dynamics.mdp

    @cached_property
    def actions(self) -> tuple[str, ...]:
        return tuple(DIRECTION_NAMES[direction] for direction in self.directions)

    @property
    def directions(self) -> tuple[int, ...]:
        return MOVES[self.grid.moves]

    @cached_property
    def standable(self) -> Bools:
        return np.array([tile.standable for tile in self.grid.tiles])

    @property
    def listed(self) -> Bools:
        return self.standable | (self.grid.moves in GYMNASIUM_MOVES)

    @cached_property
    def offered(self) -> Bools:
        return offered_actions(self.grid)

    @cached_property
    def has_no_choice(self) -> Bools:
        return np.array([tile.is_way_out for tile in self.grid.tiles])

    @property
    def noise(self) -> float:
        return self.grid.step_noise

    def place(self, state: int) -> str:
        return self.grid.place(state)

    def action_name(self, state: int, action: int) -> str:
        is_alone = len(self.choices[state]) == 1
        return self.grid.tiles[state].kind if is_alone else self.actions[action]

    def action_in(self, state: int, action: int) -> int:
        """On an exit or a jump, any move takes its one action."""
        return action if self.offered[state, action] else 0

    def travel(self, move: Move) -> Travel:
        _, direction, wind, landing = self._dynamics
        went = None if self.has_no_choice[move.state] else int(direction[move])
        return Travel(move.state, move.action, int(landing[move]), went, int(wind[move]))

    @property
    def own_settings(self) -> Mapping[str, float]:
        return {"slip": self.grid.slip, "step_reward": self.grid.step_reward}

    def _with_settings(self, **settings: Any) -> Self:
        usual, grid = self.grid.usual_step_reward, replace(self.grid, **settings)
        own = None if grid.step_reward == usual else usual
        return replace(self, grid=replace(grid, own_step_reward=own))

    def _painted(self, tiles: Mapping[int, Tile]) -> Self:
        """A Q-table's shape is fixed, so no cell can gain or lose actions."""
        grid = self.grid
        fixed = {*grid.ways_out, *grid.jumps.values()}
        for cell, tile in tiles.items():
            if cell not in range(len(grid.tiles)):
                raise InputError(f"This map has cells 0 to {len(grid.tiles) - 1:,}, not {cell:,}.")
            if tile != grid.tiles[cell] and (tile.is_way_out or cell in fixed):
                raise InputError(
                    f"{grid.place(cell).capitalize()} cannot change during a run. Exits, jumps and "
                    "the cells that they land on stay as they began."
                )
        painted = tuple(tiles.get(cell, tile) for cell, tile in enumerate(grid.tiles))
        return replace(self, grid=replace(grid, tiles=painted))

    @cached_property
    def layout(self) -> Self:
        usual = self.grid.usual_step_reward
        grid = replace(self.grid, slip=0.0, step_reward=usual, own_step_reward=None)
        layout: Self = first_equal(replace(self, grid=grid, changes=()))
        return layout
