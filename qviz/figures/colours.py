"""The light and dark palettes, and the one scale from orange through neutral to blue."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from qviz.exact import Solution
from qviz.exact.path import greedy_path
from qviz.figures.canvas import Json
from qviz.figures.numbers import plain, round_up
from qviz.worlds import World

SHADES = 16  # On each side of zero. Plotly fills a trace in one colour, so each shade is a trace.
CURVE = 0.8  # Below 1, so that the first small values to spread from a goal can be seen.
FAINTEST = 0.1  # Of a shade: anything less is drawn as zero.
STOPS = (0, 0.42, 0.8, 1)  # Where neutral, and then each colour of a ramp, lies along its side.
PALE = 5  # The best path starts paler than this shade only if it is long.
BEYOND_THE_PATH = 3  # Shades that are kept for values larger than any on the best path.
ALIKE = 1.01  # Values within this ratio are not worth a shade each.
DARK_INK, LIGHT_INK = "#0b0e14", "#ffffff"
LIMITS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # The round numbers that a scale can end on.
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
    oranges: tuple[str, ...]  # The two ramps of the scale, outward from neutral.
    blues: tuple[str, ...]
    second: str  # The second of two learners. The first has the colour of text.
    updated: str  # The value that a step changed.
    source: str  # The next value in that step's target.
    reward: str
    agent: str = "#fcd116"

    @property
    def learners(self) -> tuple[str, str]:
        return self.text, self.second


LIGHT = Palette(
    background="#ffffff", text="#1f2733", muted="#566070", rule="#dfe3e8", wall="#414753",
    neutral="#f3f1ec", positive="#1d5fc2", negative="#c4530a",
    oranges=("#f5bb74", "#dc7420", "#7a2f06"), blues=("#8dbbee", "#2b6fd3", "#0c2d6b"),
    second="#c2187a",
    updated="#8b27e0", source="#00796f", reward="#a84a06",
)  # fmt: skip
DARK = Palette(
    background="#12161d", text="#e9edf3", muted="#a3adbd", rule="#2e3542", wall="#7b8494",
    neutral="#272c36", positive="#4f9bff", negative="#f08a32",
    oranges=("#85491f", "#e5822e", "#ffd9ad"), blues=("#2c558f", "#4f9bff", "#cfe5ff"),
    second="#ff7ec2",
    updated="#d9a2ff", source="#3be3cf", reward="#ffb36b",
)  # fmt: skip


@cache
def fill(palette: Palette, shade: int) -> str:
    ramp = palette.blues if shade > 0 else palette.oranges
    colours = np.array([_rgb(colour) for colour in (palette.neutral, *ramp)])
    mixed = (np.interp(abs(shade) / SHADES, STOPS, channel) for channel in colours.T)
    return "#" + bytes(round(channel) for channel in mixed).hex()


@cache
def ink(palette: Palette, shade: int) -> str:
    """Whichever of black and white is easier to read on a shade."""
    return max(DARK_INK, LIGHT_INK, key=lambda colour: contrast(colour, fill(palette, shade)))


@cache
def inks(palette: Palette) -> dict[int, str]:
    return {shade: ink(palette, shade) for shade in range(-SHADES, SHADES + 1)}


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
    signs: tuple[int, ...] = (-1, 1)  # The sides that the legend shows.
    # Values of one sign, nearest zero first, that get evenly spaced shades so as to be told apart.
    spread: tuple[float, ...] = ()

    def shade(self, value: float) -> int:
        if math.isnan(value):
            return 0
        sign = 1 if value > 0 else -1
        return sign * bisect_left(self._thresholds[sign], abs(value))

    @cached_property
    def for_errors(self) -> "ValueScale":
        """An error has either sign, and is not a value of the best path."""
        return ValueScale(self.limit)

    @cached_property
    def _thresholds(self) -> dict[int, list[float]]:
        """For each sign, the size at which each shade begins."""
        depths = np.arange(SHADES) + FAINTEST
        sides = dict.fromkeys((-1, 1), depths)
        if count := len(self.spread):
            natural = SHADES * (np.abs(self.spread) / self.limit) ** CURVE
            last = max(math.ceil(natural[-1]), SHADES - BEYOND_THE_PATH)
            # Two shades apart or, on a longer path, one, but no paler than they need to be.
            roomy, tight = last - 2 * (count - 1), min(PALE, last - (count - 1))
            first = max(min(math.ceil(natural[0]), max(roomy, tight)), 1)
            even = np.linspace(first, last, count) - 0.5
            sign = 1 if self.spread[0] > 0 else -1
            sides[sign] = np.interp(depths, [0, *even, SHADES], [0, *natural, SHADES])
        return {
            sign: (self.limit * (natural_depths / SHADES) ** (1 / CURVE)).tolist()
            for sign, natural_depths in sides.items()
        }

    def legend(self, palette: Palette) -> Json:
        low, high = min(0, *self.signs), max(0, *self.signs)
        shades = [self.shade(self.limit * part / 20) for part in range(20 * low, 20 * high + 1)]
        return _legend(palette, plain(self.limit * low), plain(self.limit * high, low < 0), shades)


class CountScale:
    """Visits, on the blue half of the scale and by their logarithm."""

    def shade(self, value: float) -> int:
        if math.isnan(value):
            return 0
        return math.ceil(SHADES * min(math.log1p(value) / math.log1p(MOST_VISITS), 1))

    def legend(self, palette: Palette) -> Json:
        return _legend(palette, "0", f"{MOST_VISITS:,}+", list(range(SHADES + 1)))


def _legend(palette: Palette, low: str, high: str, shades: list[int]) -> Json:
    return {"low": low, "high": high, "colours": [fill(palette, shade) for shade in shades]}


@lru_cache(maxsize=64)
def value_scale(world: World, solution: Solution | None) -> ValueScale:
    """A scale for the values that a world really has, most of it spent on those of its best path.

    It is sized by V*, not by the worst Q, so one −100 cannot wash out the rest.
    """
    rewards, noise = world.mdp.reward[world.standable], world.noise
    if not solution:
        usual = np.median(rewards[world.offered[world.standable], 0])
        crossing = abs(usual) * 2 * len(world.standable) ** 0.5
        return ValueScale(round_up(float(max(crossing, noise, rewards.max())), LIMITS) or 1.0)
    values = solution.values[solution.reachable]
    # Where values are costs, a learner's are often well beyond the best ones.
    largest = max(float(np.abs(values).max()), -2 * solution.start_value, noise)
    limit = round_up(largest, LIMITS) or 1.0

    path = greedy_path(solution.world, solution.policy.astype(float))
    on_path = [float(solution.values[move.state]) for move in path.moves]
    sign = math.copysign(1, max(on_path, key=abs, default=1))
    spread: list[float] = []
    for size in sorted(value * sign for value in on_path if 0 < value * sign <= limit):
        if not spread or size > abs(spread[-1]) * ALIKE:
            spread.append(size * sign)
    signs = tuple(side for side in (-1, 1) if (rewards * side > 0).any())
    return ValueScale(limit, signs or (1,), tuple(spread) if len(spread) > 1 else ())
