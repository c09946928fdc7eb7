"""The light and dark palettes, and the one scale from orange through neutral to blue."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from qviz.exact import Solution
from qviz.figures.canvas import Json
from qviz.figures.numbers import plain, round_up
from qviz.worlds.grid import Grid

SHADES = 10  # On each side of zero. Plotly fills a trace in one colour, so each shade is a trace.
CURVE = 0.8  # Below 1, so that the first small values to spread from a goal can be seen.
FAINTEST = 0.1  # Of a shade: anything less is drawn as zero.
DARK_INK, LIGHT_INK = "#161b24", "#ffffff"
MOST_VISITS = 1000


@dataclass(frozen=True, eq=False)
class Palette:
    background: str
    text: str
    muted: str
    rule: str
    wall: str
    neutral: str
    positive: str
    negative: str
    updated: str  # The value that a step changed.
    source: str  # The next value in that step's target.
    reward: str
    trail: str
    agent: str = "#fcd116"


LIGHT = Palette(
    background="#ffffff", text="#1f2733", muted="#566070", rule="#dfe3e8", wall="#414753",
    neutral="#f3f1ec", positive="#1d5fc2", negative="#c4530a",
    updated="#8b27e0", source="#00796f", reward="#a84a06", trail="rgba(31,39,51,0.22)",
)  # fmt: skip
DARK = Palette(
    background="#12161d", text="#e9edf3", muted="#a3adbd", rule="#2e3542", wall="#7b8494",
    neutral="#272c36", positive="#4f9bff", negative="#f08a32",
    updated="#d9a2ff", source="#3be3cf", reward="#ffb36b", trail="rgba(255,255,255,0.28)",
)  # fmt: skip


@cache
def fill(palette: Palette, shade: int) -> str:
    end = palette.positive if shade > 0 else palette.negative
    mixed = _rgb(palette.neutral) + (_rgb(end) - _rgb(palette.neutral)) * abs(shade) / SHADES
    return "#" + bytes(round(channel) for channel in mixed).hex()


@cache
def ink(palette: Palette, shade: int) -> str:
    """Whichever of black and white is easier to read on a shade."""
    return max(DARK_INK, LIGHT_INK, key=lambda colour: contrast(colour, fill(palette, shade)))


def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    rgb = _rgb(colour) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def _rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])))


@dataclass(frozen=True)
class ValueScale:
    """Values from −limit to +limit. Those beyond get the strongest shade."""

    limit: float
    signed: bool = True  # False if nothing is ever below zero.

    def shade(self, value: float) -> int:
        if math.isnan(value):
            return 0
        share = abs(value) / self.limit
        depth = math.ceil(SHADES * share**CURVE - FAINTEST) if share < 1 else SHADES
        return depth if value > 0 else -depth

    def legend(self, palette: Palette) -> Json:
        parts = range(-20 if self.signed else 0, 21)
        shades = [self.shade(self.limit * part / 20) for part in parts]
        low = plain(-self.limit) if self.signed else "0"
        return _legend(palette, low, plain(self.limit, self.signed), shades)


class CountScale:
    """Visits, on the blue half of the scale and by their logarithm."""

    def shade(self, value: float) -> int:
        return math.ceil(SHADES * min(math.log1p(value) / math.log1p(MOST_VISITS), 1))

    def legend(self, palette: Palette) -> Json:
        return _legend(palette, "0", f"{MOST_VISITS:,}+", list(range(SHADES + 1)))


def _legend(palette: Palette, low: str, high: str, shades: list[int]) -> Json:
    return {"low": low, "high": high, "colours": [fill(palette, shade) for shade in shades]}


def value_scale(grid: Grid, solution: Solution | None) -> ValueScale:
    """A colour scale sized by V*, not by the worst Q, so one −100 cannot wash out the rest."""
    if solution:
        largest = float(np.abs(solution.values[solution.reachable]).max())
        # If values are all costs, the optimal path uses the paler half, so bad moves stand out.
        largest = max(largest, -2 * solution.start_value)
    else:
        crossing = abs(grid.step_reward) * (grid.width + grid.height)
        largest = max(crossing, *(tile.reward for tile in grid.tiles))
    return ValueScale(round_up(max(largest, grid.step_noise), (1, 1.5, 2, 3, 5, 10)) or 1.0)
