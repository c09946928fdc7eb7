"""How numbers are written, and the round numbers that axes end on."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from qviz.rl.mdp import Floats, Ints
from qviz.settings import SETTINGS

MOST_DECIMALS = 6
RELATIVE_ROUNDING = 1e-13
NO_VALUE = "none"  # For NaN, which stands for a value that has no bound.
CACHE_SIZE = 4096  # Cached, since every frame formats mostly the same numbers again.
FINE_STEPS = (1, 1.2, 1.6, 2, 3, 4, 6, 8, 10)  # Round numbers whose halves are round too.


def _typeset(text: str) -> str:
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def plain(value: float, signed: bool = False) -> str:
    """A setting or a reward, with no more digits than it has, up to four."""
    if math.isnan(value):
        return NO_VALUE
    if value == 0:
        return "0"
    sign = "+" if signed else ""
    return _typeset(f"{value:{sign},.0f}" if 1000 <= abs(value) < 1e6 else f"{value:{sign}.4g}")


def describe_settings(settings: Mapping[str, float]) -> str:
    return ", ".join(
        f"{SETTINGS[n].symbol} {setting_text(n, value)}" for n, value in settings.items()
    )


def setting_text(name: str, value: float) -> str:
    as_written = SETTINGS[name].written(value)
    return as_written if isinstance(as_written, str) else plain(value)


@lru_cache(maxsize=CACHE_SIZE)
def fixed(value: float, decimals: int = 3, signed: bool = False) -> str:
    """A value to a set number of decimals. One too small or large for that gets an exponent."""
    if math.isnan(value):
        return NO_VALUE
    sign = "+" if signed and value else ""
    if value == 0 or 0.5 * 10**-decimals < abs(value) < 1e6:
        return _typeset(f"{value:{sign}z.{decimals}f}")
    return _typeset(f"{value:{sign}.1e}")


def read_back(text: str) -> float:
    """Parse a number that this module formatted, giving the rounded value on screen."""
    return float(text.replace("−", "-"))


def exactly(value: float) -> str:
    """A result with no margin of error: whole if it is whole, otherwise to four decimals."""
    return (
        _typeset(f"{value:z,.0f}")
        if abs(value) < 1e15 and value == round(value)
        else fixed(value, 4)
    )


def percent(share: float) -> str:
    """A share as a percentage, never rounded up to 100%."""
    return f"{share if share > 1 - 1e-9 else min(share, 0.99):.0%}"


@lru_cache(maxsize=CACHE_SIZE)
def rate(value: float) -> str:
    """An α or a γ: two decimals as on its slider, or more if it has them."""
    if round(value, 2) == value:
        return fixed(value, 2)
    return _typeset(f"{value:.3g}" if value < 0.99 else f"{value:.6g}")


def decimals_for(*values: float) -> int:
    """Three decimals, or more if that would leave the largest value under two digits."""
    largest = max(map(abs, filter(math.isfinite, values)), default=0)
    return 3 if largest == 0 else min(max(3, 1 - math.floor(math.log10(largest))), MOST_DECIMALS)


@lru_cache(maxsize=CACHE_SIZE)
def brief(value: float, digits: int = 2) -> str:
    """A value for a cell, in at most `digits` + 2 characters. Only an exact zero is "0"."""
    if math.isnan(value):
        return NO_VALUE
    if value == 0:
        return "0"
    size = abs(value)
    candidates = (
        f"{size:.2f}".removeprefix("0"),
        f"{size:.1f}",
        f"{size:.0f}",
        f"{size / 1000:.0f}k",
        _typeset(f"{size:.0e}"),
    )
    fitting = next((text for text in candidates if len(text) <= digits + 1), "…")
    return "−" + fitting if value < 0 else fitting


def brief_count(count: float, digits: int = 2) -> str:
    """A count for a cell."""
    return f"{count:.0f}" if count < 10 ** (digits + 2) else brief(count, digits + 1)


def without_rounding_error(difference: Any, size: Any) -> Any:
    """`difference`, or zero if it is only rounding error in numbers of this `size`."""
    return (
        difference * (abs(difference) > RELATIVE_ROUNDING * abs(size)) + 0.0
    )  # Adding 0 turns −0 into 0.


def group_means(values: Floats, gap: int) -> tuple[Ints, Floats]:
    """Group the last axis by `gap`. Returns each group's end (counting from 1) and its mean."""
    count = values.shape[-1]
    starts = np.arange(0, count, gap)
    ends = np.minimum(starts + gap, count)
    return ends, np.add.reduceat(values, starts, axis=-1) / (ends - starts) if count else values


@lru_cache(maxsize=CACHE_SIZE)
def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first of the steps, times a power of ten, that is at least the value."""
    if value <= 0:
        return 0.0
    value = min(max(value, 1e-300), 1e300)
    power = math.floor(math.log10(value))
    rounded = (float(f"{step}e{power}") for step in steps)
    return next(number for number in rounded if number >= value * (1 - 1e-9))


def round_ticks(low: float, high: float) -> list[float]:
    """At most five evenly spaced round numbers that take in low, high and zero."""
    low, high = min(low, 0), max(high, 0)
    if low == high:
        return [0.0, 1.0]
    gap = round_up((high - low) / 3)
    first, last = math.floor(low / gap + 1e-9), math.ceil(high / gap - 1e-9)
    return [float(f"{index * gap:.3g}") for index in range(first, last + 1)]
