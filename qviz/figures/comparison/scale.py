"""How much of an axis to show, so that no outlier flattens the rest."""

from math import floor, log10

import numpy as np

from qviz.experiment.statistics import MEASURES
from qviz.rl.mdp import Floats

Span = tuple[float, float]

LARGEST_DRAWN = 1e300  # Plotly drops numbers not far above this, and their sums overflow.
FIRST_SHARE = 0.06  # The first episodes may run off the chart, to keep the rest readable.
FAR_BEHIND = 4  # A score this many times further from the best than most are is off the scale.
CURVE_FAR_BEHIND = 20
BAND_ROOM = 0.25  # How far a band may stretch the axis, as a share of what the lines need.


def extent(values: Floats) -> Span:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0, 0)


def unit_for(values: Floats) -> float:
    """1, or a power of ten to draw the values in if they are too large for Plotly."""
    largest = extent(np.abs(values))[1]
    return 10.0 ** floor(log10(largest)) if largest > LARGEST_DRAWN else 1


def first_points(count: int) -> int:
    return int(count * FIRST_SHARE)


def returns_worth_showing(means: Floats) -> Span:
    """The range of curves of return, less first episodes and curves that would flatten the rest."""
    best = means.max()
    behind = np.sort(best - means[:, first_points(means.shape[1]) :].min(axis=1))
    second = behind[:2][-1]  # Two curves always stay, so that there is something to compare.
    reach = behind[behind <= CURVE_FAR_BEHIND * (second or np.inf)].max()
    if reach == 0 or best - means.min() < 2 * reach:
        return extent(means)
    return best - 1.3 * reach, best


def scores_worth_showing(means: Floats, measure: str) -> Span:
    """The range of a sweep's scores, less any that are so bad that they would flatten the rest."""
    sign = MEASURES[measure].better or -1
    goodness = means[np.isfinite(means)] * sign
    if not goodness.size or unit_for(means) > 1:
        return extent(means)
    behind = goodness.max() - goodness
    return extent(goodness[behind <= FAR_BEHIND * (np.quantile(behind, 0.75) or np.inf)] * sign)


def with_room_for_bands(span: Span, lower: Floats, upper: Floats) -> list[float] | None:
    """An axis's range. The bands' edges have a row for each line, and a wide band runs off it."""
    low, high = span
    # Lines that differ by less than even the narrowest band must not be spread far apart.
    narrowest = extent(np.median(upper - lower, axis=1))[0]
    room = max(BAND_ROOM * (high - low), narrowest) or np.inf
    low = np.clip(extent(lower)[0], low - room, low)
    high = np.clip(extent(upper)[1], high, high + room)
    if high - low <= 1e-9 * abs(high):  # Plotly finds a range for a level line.
        return None
    edge = (high - low) / 25
    return [float(low - edge), float(high + edge)]
