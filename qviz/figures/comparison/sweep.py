"""A sweep at a glance: lines along one setting, or a heatmap over two."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.experiment import Results
from qviz.experiment.statistics import MEASURES, mean_and_margin, score, scores
from qviz.figures.boards.geometry import SMALLEST_FONT
from qviz.figures.canvas import Json
from qviz.figures.colours import SHADES, Palette, fill, ink
from qviz.figures.comparison.bands import Line, band_chart
from qviz.figures.comparison.curves import true_levels
from qviz.figures.comparison.labels import MOST_LINES, style
from qviz.figures.comparison.layout import (
    PLAIN_TICKS,
    TYPE_SIZE,
    axis,
    banded,
    chart,
    nothing_to_draw,
)
from qviz.figures.comparison.scale import scores_worth_showing, unit_for
from qviz.figures.numbers import brief, describe_settings, plain, setting_text
from qviz.figures.traces import texts
from qviz.settings import SETTINGS, WORLD_SETTINGS, Choice

MOST_NUMBERED = 11  # Beyond this many cells to a side, numbers would overlap.
LETTERS_ACROSS = 56  # What fits in a row of a heatmap, at the usual type size.


def is_best_seen_as_sweep(results: Results) -> bool:
    return bool(results.experiment.sweeps) and len(results.trials) > 4


def is_seen_as_lines(results: Results) -> bool:
    """One algorithm's α against a few values of n or λ has a line for each, as in the book."""
    experiment = results.experiment
    _, *second = experiment.sweeps.items()
    return all(
        name in ("n_steps", "trace_decay")
        and len(values) <= MOST_LINES
        and len(experiment.algorithms) == 1
        for name, values in second
    )


def _title(results: Results, measure: str) -> str:
    return f"{MEASURES[measure].title}, {next(iter(scores(results.trials[0], measure))).lower()}"


def _grid(results: Results, algorithm: Algorithm, measure: str) -> np.ndarray:
    """Scores indexed by seed, then by each sweep's sorted values.

    If the algorithm does not use a swept setting, its scores repeat along that axis.
    """
    sweeps = {name: sorted(values) for name, values in results.experiment.sweeps.items()}
    grid = np.zeros((len(results.experiment.seeds), *map(len, sweeps.values())))
    for trials in results.trials:
        if trials.contender.algorithm is algorithm:
            swept = trials.contender.swept
            place = (v.index(swept[n]) if n in swept else slice(None) for n, v in sweeps.items())
            grid.T[tuple(place)[::-1]] = score(trials, measure)
    return grid


def sweep_lines(results: Results, measure: str, palette: Palette) -> Json:
    experiment = results.experiment
    (name, values), *second = experiment.sweeps.items()
    setting, values = SETTINGS[name], sorted(values)
    grids = {each.title: _grid(results, each, measure) for each in experiment.algorithms}
    for other, others in second:
        (grid,) = grids.values()
        names = (describe_settings({other: value}) for value in sorted(others))
        grids = dict(zip(names, np.moveaxis(grid, -1, 0), strict=True))
    drawn = [
        Line(title, style(index, palette), *mean_and_margin(grid))
        for index, (title, grid) in enumerate(grids.items())
    ]
    # The exact values depend on these.
    varies = experiment.sweeps.keys() & {"gamma", "epsilon", *WORLD_SETTINGS}
    levels = {} if varies else true_levels(results.trials, measure)

    too_large = unit_for(np.array(values)) > 1
    x = range(len(values)) if too_large else values
    xaxis = axis(banded(setting.label, len(experiment.seeds)), palette)
    if setting.stops and values[0] > 0:
        xaxis["type"] = "log"
    if setting.stops or isinstance(setting, Choice) or too_large:
        xaxis |= {"tickvals": [*x], "ticktext": [setting_text(name, value) for value in values]}
    span = scores_worth_showing(np.array([line.mean for line in drawn]), measure)
    title = _title(results, measure)
    return band_chart(drawn, levels, measure, palette, x=[*x], xaxis=xaxis, title=title, span=span)


def _cell_text(mean: float) -> str:
    """Short, but never "20k", nor ".00" for a tiny value."""
    return brief(mean, 3) if 0.01 <= abs(mean) < 9999 else plain(float(f"{mean:.2g}"))


def sweep_heatmap(results: Results, algorithm: Algorithm, measure: str, palette: Palette) -> Json:
    """One algorithm's mean scores, on a scale that it shares with the others."""
    experiment = results.experiment
    (across, xs), (up, ys) = ((n, sorted(values)) for n, values in experiment.sweeps.items())
    every = {a: mean_and_margin(_grid(results, a, measure))[0].T for a in experiment.algorithms}
    means, everyone = every[algorithm], np.array(list(every.values()))
    if not np.isfinite(means).any():
        return nothing_to_draw(palette)
    unit = unit_for(everyone)
    z, (low, high) = means / unit, (end / unit for end in scores_worth_showing(everyone, measure))

    better = MEASURES[measure].better
    shades = range(SHADES, -1, -1) if better < 0 else range(SHADES + 1)
    share = (z.clip(low, high) - low) / ((high - low) or 1)
    heatmap: Json = {
        **{"type": "heatmap", "z": z.tolist(), "zmin": low, "zmax": high, "xgap": 2, "ygap": 2},
        "colorscale": [[i / SHADES, fill(palette, shade)] for i, shade in enumerate(shades)],
        "colorbar": {"thickness": 12, "outlinewidth": 0, **PLAIN_TICKS},
        "text": [[plain(mean) for mean in row] for row in means],
        "hovertemplate": "%{text}<extra></extra>",
    }
    if unit > 1:
        heatmap["colorbar"]["title"] = {"text": f"In units of {plain(unit)}", "side": "right"}
    rows, columns = np.isfinite(means).nonzero()
    inks = [ink(palette, shades[round(part * SHADES)]) for part in share[rows, columns]]
    words = [_cell_text(mean) for mean in means[rows, columns]]
    size = min(TYPE_SIZE, TYPE_SIZE * LETTERS_ACROSS // (len(xs) * max(map(len, words))))
    fits = size >= SMALLEST_FONT and max(means.shape) <= MOST_NUMBERED
    numbers = texts("scores", size, inks, x=columns.tolist(), y=rows.tolist(), text=words)
    title = f"{algorithm.title}: {_title(results, measure).lower()}"
    title += " (bluer is better)" if better else ""

    def ticks(name: str, values: list[float]) -> Json:
        marks = {
            "tickvals": list(range(len(values))),
            "ticktext": [setting_text(name, value) for value in values],
        }
        span = [-0.5, len(values) - 0.5]
        return axis(SETTINGS[name].label, palette, showgrid=False, range=span, **marks)

    return chart(
        [heatmap, numbers] if fits else [heatmap], palette,
        xaxis=ticks(across, xs), yaxis=ticks(up, ys), showlegend=False, hovermode="closest",
        title={"text": title, "font": {"size": TYPE_SIZE + 1}},
    )  # fmt: skip
