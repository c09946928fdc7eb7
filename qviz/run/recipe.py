"""All that it takes to make the same run again, bit for bit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from qviz.algorithms import find_algorithm
from qviz.algorithms.algorithm import Algorithm
from qviz.rl.settings import Settings
from qviz.worlds import World


@dataclass(frozen=True)
class Change:
    """What the user did after `step` steps: set some settings, then perhaps moved by hand."""

    step: int
    settings: Mapping[str, float] = field(default_factory=dict)
    action: int | None = None


@dataclass(frozen=True)
class Recipe:
    """The first settings include the seed. Changes are in order, one at most for each step."""

    world: World
    algorithm: str
    settings: Settings
    changes: tuple[Change, ...] = ()
    agent: Algorithm | None = None  # A student's code passed to Run, which has no registered name.

    def find_algorithm(self) -> Algorithm:
        return self.agent or find_algorithm(self.algorithm)

    def settings_unlike(self, other: "Recipe") -> dict[str, float]:
        """Those of its first settings that differ from the other's, in order of name."""
        return dict(sorted(self.settings._asdict().items() - other.settings._asdict().items()))

    @property
    def last_change(self) -> int:
        """The step by which every change has been made."""
        last = self.changes[-1] if self.changes else Change(0)
        return last.step + (last.action is not None)

    @property
    def last_settings(self) -> Settings:
        """The settings once every change has been made."""
        changed: dict[str, Any] = {}
        for change in self.changes:
            changed |= change.settings
        return self.settings._replace(**changed)
