"""A world: a table of outcomes, with its names and the settings that show it well."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from qviz.errors import InputError, quoted, unknown
from qviz.rl.mdp import MDP, Bools, Ints
from qviz.rl.planning.path import Move
from qviz.rl.settings import Settings
from qviz.settings import WORLD_SETTINGS, choose_settings
from qviz.worlds.grid import ARROWS, Grid, Tile

AnyWorld = TypeVar("AnyWorld", bound="World")


@dataclass(frozen=True)
class ScheduledChange:
    """What a world's file says is different after so many steps."""

    step: int
    settings: Mapping[str, float] = field(default_factory=dict)
    tiles: Mapping[int, Tile] = field(default_factory=dict)  # Those of a whole new map, by cell.


class Travel(NamedTuple):
    """How one move went."""

    state: int
    action: int
    landing: int  # Before any restart.
    direction: int | None = None  # On a map, the way that it really went.
    wind: int = 0


class World(ABC):
    """A grid, a graph or Taxi. Each kind is a frozen dataclass."""

    name: str
    description: str
    suggested: Mapping[str, float]
    changes: tuple[ScheduledChange, ...] = ()

    def __getstate__(self) -> dict[str, object]:
        """Leave the large cached tables out of a pickle."""
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    # Its states and actions

    @property
    @abstractmethod
    def mdp(self) -> MDP:
        """The transition probabilities, rewards and start states."""

    @property
    @abstractmethod
    def actions(self) -> tuple[str, ...]:
        """The name of each action."""

    @property
    @abstractmethod
    def directions(self) -> tuple[int | None, ...]:
        """The direction of each action that has one."""

    @property
    @abstractmethod
    def standable(self) -> Bools:
        """For each state, whether the agent can choose a move there."""

    @abstractmethod
    def place(self, state: int) -> str:
        """A state, in words."""

    @property
    def listed(self) -> Bools:
        """The states that have a value and a DataFrame's row. Gymnasium lists endings too."""
        return self.standable

    @cached_property
    def offered(self) -> Bools:
        return self.mdp.offered

    @cached_property
    def choices(self) -> list[list[int]]:
        """The actions that each state offers."""
        shared: dict[bytes, list[int]] = {}  # Most states offer the same.
        return [shared.setdefault(row.tobytes(), row.nonzero()[0].tolist()) for row in self.offered]

    @cached_property
    def has_no_choice(self) -> Bools:
        """The states where it makes no difference what the agent prefers."""
        alone: Bools = self.offered.sum(axis=1) == 1
        return alone

    @cached_property
    def sweep_order(self) -> Ints:
        """The states that a planner backs up, in order."""
        return np.flatnonzero(self.standable)

    @property
    def noise(self) -> float:
        """How far the reward for one and the same move can stray from its middle."""
        return 0.0

    def action_name(self, state: int, action: int) -> str:
        return self.actions[action]

    def symbol(self, action: int) -> str:
        """A sign for an action, or "" if it has only its name."""
        return "" if (direction := self.directions[action]) is None else ARROWS[direction]

    def find_action(self, name: str) -> int:
        """The action with this name. Case matters only where two names differ by it."""
        for names, wanted in (
            (self.actions, name),
            ([*map(str.lower, self.actions)], name.lower()),
        ):
            if wanted in names:
                return names.index(wanted)
        raise unknown("action", name, self.actions)

    def action_in(self, state: int, action: int) -> int:
        """The action that is taken when someone asks for this one."""
        if not self.offered[state, action]:
            names = ", ".join(self.actions[each] for each in self.choices[state])
            raise InputError(
                f"There is no {quoted(self.actions[action])} in {self.place(state)}. "
                f"Choose from: {names}."
            )
        return action

    def travel(self, move: Move) -> Travel:
        return Travel(move.state, move.action, int(self.mdp.next_state[move]))

    # How it can change

    @property
    def own_settings(self) -> Mapping[str, float]:
        """Its slip and its step reward, if it has such numbers."""
        return {}

    def settings_with(self, given: Mapping[str, object] = {}) -> Settings:
        """What is given, else the world's own number or what it suggests, else the default."""
        settings = choose_settings({**self.suggested, **self.own_settings}, given)
        self.check_uses(name for name in WORLD_SETTINGS if getattr(settings, name))
        return settings

    def uses(self, setting: str) -> bool:
        return setting not in WORLD_SETTINGS or setting in self.own_settings

    def check_uses(self, settings: Iterable[str]) -> None:
        for name in settings:
            if not self.uses(name):
                raise InputError(
                    f"{self.name} is a graph, so it has no {name}. Its chances and rewards are in "
                    "its transitions."
                )

    def changed(self, settings: Mapping[str, Any], tiles: Mapping[int, Tile] = {}) -> Self:
        """The world with any slip and step reward that are among the settings, and these tiles."""
        now = dict.fromkeys(WORLD_SETTINGS, 0.0) | dict(self.own_settings)
        new = {name: settings[name] for name in now if settings.get(name, now[name]) != now[name]}
        self.check_uses(new)
        world = self._painted(tiles) if tiles else self
        world = world._with_settings(**new) if new else world
        return self if world is self else first_equal(world)

    def at_step(self, step: int) -> Self:
        """The world once its file's changes up to this step have been made."""
        world = self
        for change in self.changes:
            world = world.changed(change.settings, change.tiles) if change.step <= step else world
        return world

    def _with_settings(self, **settings: float) -> Self:
        return self

    def _painted(self, tiles: Mapping[int, Tile]) -> Self:
        raise InputError(f"{self.name} has no map to paint on.")

    @property
    def layout(self) -> Self:
        """The world as it is drawn, which is the same at any slip and any step reward."""
        return self


class MapWorld(World):
    """A world that is drawn on a grid. A state is cell × layers + layer."""

    grid: Grid
    layers = 1

    @cached_property
    def sweep_order(self) -> Ints:
        """Layer by layer, since only one is on show at a time."""
        states = np.flatnonzero(self.standable)
        return states[np.argsort(states % self.layers, kind="stable")]

    def tile(self, state: int) -> Tile:
        return self.grid.tiles[state // self.layers]


@lru_cache(maxsize=16)
def first_equal(world: AnyWorld) -> AnyWorld:
    """An equal world that was met lately, if there is one, since its table is already built."""
    return world
