"""The cells of a gridworld and the numbers that govern a move."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal, NamedTuple

ACTIONS = ("up", "right", "down", "left")
ARROWS = "↑→↓←"
DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # (row, column) of each action.

Kind = Literal["floor", "start", "wall", "reward", "end", "restart", "exit"]
ENDINGS = ("end", "exit")


class Tile(NamedTuple):
    """What stands on a cell."""

    kind: Kind
    reward: float = 0.0

    @property
    def standable(self) -> bool:
        """Whether the agent can be here when it chooses a move."""
        return self.kind not in ("wall", "end", "restart")


@dataclass(frozen=True)
class Grid:
    """A state is row × width + column, counted from 0 at the top left."""

    width: int
    tiles: tuple[Tile, ...]  # One for each state.
    wind: tuple[int, ...]  # One for each column.
    step_reward: float = 0.0
    step_noise: float = 0.0
    slip: float = 0.0

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        """Leave cached values out of a pickle: each process hashes strings differently."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _hash(self) -> int:
        """Computed once, since caches hash the grid at every frame and it can be large."""
        return hash((self.width, self.tiles))

    @property
    def rows(self) -> list[tuple[Tile, ...]]:
        return [
            self.tiles[first : first + self.width]
            for first in range(0, len(self.tiles), self.width)
        ]

    @property
    def height(self) -> int:
        return len(self.tiles) // self.width

    @cached_property
    def starts(self) -> list[int]:
        return [state for state, tile in enumerate(self.tiles) if tile.kind == "start"]

    def place(self, state: int) -> str:
        """Where a state is, as people count."""
        row, column = divmod(state, self.width)
        return f"row {row + 1}, column {column + 1}"

    def name(self, state: int) -> str:
        """What a person would call the tile on a state."""
        tile = self.tiles[state]
        if tile.kind == "restart":
            return "cliff" if tile.reward < 0 else "portal"
        if tile.kind == "end":
            return "goal" if self.is_goal(state) else "pit" if tile.reward else "hole"
        return tile.kind

    def is_goal(self, state: int) -> bool:
        """Whether this is an ending with a positive reward.

        Where steps have a cost, the best ending is also a goal if it costs no more than a step.
        """
        kind, reward = self.tiles[state]
        relief = self.step_reward < 0 and self.step_reward <= reward == self._best_ending
        return kind in ENDINGS and (reward > 0 or relief)

    def is_fall(self, state: int) -> bool:
        """Whether this is a pit, a hole, a cliff, or an exit that costs."""
        kind, reward = self.tiles[state]
        is_bad = kind == "end" or (kind in ("exit", "restart") and reward < 0)
        return is_bad and not self.is_goal(state)

    @cached_property
    def _best_ending(self) -> float | None:
        return max((tile.reward for tile in self.tiles if tile.kind in ENDINGS), default=None)

    def landing(self, state: int, direction: int) -> int:
        """The cell that a move in this direction lands on, wind included."""
        row, column = divmod(state, self.width)
        down, right = DIRECTIONS[direction]
        row = min(max(row + down - self.wind[column], 0), self.height - 1)
        cell = row * self.width + min(max(column + right, 0), self.width - 1)
        return state if self.tiles[cell].kind == "wall" else cell
