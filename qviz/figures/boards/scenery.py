"""The parts of a board that do not depend on what has been learned."""

from abc import ABC, abstractmethod

from qviz.figures.canvas import Json, Marks
from qviz.figures.colours import Palette


class Scenery(ABC):
    palette: Palette
    moving: tuple[str, ...] = ()  # The traces that `marks_for` fills.

    @abstractmethod
    def floor(self, with_values: bool = False) -> list[Json]:
        """What goes under the colours of the values."""

    @abstractmethod
    def fixtures(self, with_values: bool = False) -> list[Json]:
        """What goes over them. `with_values` is for the board that shows each action's value."""

    @abstractmethod
    def labels(self, with_values: bool = False) -> list[Json]: ...

    def live_traces(self) -> list[Json]:
        return []

    def marks_for(self, state: int, with_values: bool = False) -> Marks:
        """Anything else that shows what state the agent is in."""
        return {}
