"""The cells of a gridworld and the numbers that govern a move."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal, NamedTuple

DIRECTION_NAMES = (
    *("up", "right", "down", "left"),
    *("up-right", "down-right", "down-left", "up-left", "stay"),
)
ARROWS = "↑→↓←↗↘↙↖○"
# The change of row and of column in each direction.
DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1), (0, 0))
UP, RIGHT, DOWN, LEFT, UP_RIGHT, DOWN_RIGHT, DOWN_LEFT, UP_LEFT, STAY = range(len(DIRECTIONS))

# The direction of each action. The last two also give the very tables that Gymnasium has.
MOVES: Mapping[str, tuple[int, ...]] = {
    "four": (UP, RIGHT, DOWN, LEFT),
    "king": tuple(range(STAY)),
    "king+stay": tuple(range(STAY + 1)),
    "frozen-lake": (LEFT, DOWN, RIGHT, UP),
    "cliff-walking": (UP, RIGHT, DOWN, LEFT),
}
GYMNASIUM_MOVES = ("frozen-lake", "cliff-walking")

Kind = Literal["floor", "start", "wall", "reward", "end", "restart", "exit", "jump"]
ENDINGS = ("end", "exit")


class Tile(NamedTuple):
    """What stands on a cell."""

    kind: Kind
    reward: float = 0.0
    to: int = 0  # The cell that a jump lands on.

    @property
    def standable(self) -> bool:
        """Whether the agent can be here when it chooses a move."""
        return self.kind not in ("wall", "end", "restart")

    @property
    def is_way_out(self) -> bool:
        """Whether the tile, and not the agent, decides where the next step leads."""
        return self.kind in ("exit", "jump")


FLOOR, WALL, START = Tile("floor"), Tile("wall"), Tile("start")


@dataclass(frozen=True)
class Grid:
    """A state is row × width + column, counted from 0 at the top left."""

    width: int
    tiles: tuple[Tile, ...]  # One for each state.
    wind: tuple[int, ...]  # One for each column.
    step_reward: float = 0.0
    step_noise: float = 0.0
    slip: float = 0.0
    moves: str = "four"
    gusts: bool = False
    bump_reward: float | None = None  # With none, a bump is a step like any other.
    # In format 1 an exit offers every action, and stored runs depend on that.
    has_format_1_exits: bool = False
    # The file's own, if a setting has replaced it. A slider must not turn a goal into a pit.
    own_step_reward: float | None = None

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        """Leave cached values out of a pickle: each process hashes strings differently."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _hash(self) -> int:
        """Computed once, since caches hash the grid at every frame and it can be large."""
        return hash((self.width, self.tiles, self.slip, self.step_reward))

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

    @cached_property
    def ways_out(self) -> dict[int, Tile]:
        """The exits and the jumps, by cell."""
        return {state: tile for state, tile in enumerate(self.tiles) if tile.is_way_out}

    @cached_property
    def jumps(self) -> dict[int, int]:
        """The cell that each jump lands on."""
        return {state: tile.to for state, tile in self.ways_out.items() if tile.kind == "jump"}

    @property
    def has_diagonals(self) -> bool:
        return UP_RIGHT in MOVES[self.moves]

    @property
    def usual_step_reward(self) -> float:
        return self.step_reward if self.own_step_reward is None else self.own_step_reward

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
        (kind, reward, _), step = self.tiles[state], self.usual_step_reward
        return kind in ENDINGS and (
            reward > 0 or (step < 0 and step <= reward == self._best_ending)
        )

    def is_fall(self, state: int) -> bool:
        """Whether this is a pit, a hole, a cliff, or an exit that costs."""
        kind, reward, _ = self.tiles[state]
        is_bad = kind == "end" or (kind in ("exit", "restart") and reward < 0)
        return is_bad and not self.is_goal(state)

    @cached_property
    def _best_ending(self) -> float | None:
        return max((tile.reward for tile in self.tiles if tile.kind in ENDINGS), default=None)
