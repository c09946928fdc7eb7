"""A sweep at a glance: lines along one setting, or a heatmap over two."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.experiment import Results
from qviz.experiment.statistics import MEASURES, score, scores
from qviz.figures.canvas import Json
from qviz.figures.colours import SHADES, Palette, fill, ink
from qviz.figures.comparison.curves import truth_lines
from qviz.figures.comparison.labels import style
from qviz.figures.comparison.layout import TYPE_SIZE, axis, banded, chart, line_with_band
from qviz.figures.numbers import brief, setting_text
from qviz.figures.traces import texts
from qviz.settings import SETTINGS, Choice

FAR_BEHIND = 4  # A score this many times further from the best than most are is off the scale.
MOST_NUMBERED = 11  # Beyond this many cells to a side, numbers would overlap.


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


def _worth_showing(means: np.ndarray, measure: str) -> tuple[float, float]:
    """The range of the scores, less any that are so bad that they would flatten the rest."""
    sign = MEASURES[measure].better or -1
    goodness = means[np.isfinite(means)] * sign
    if not goodness.size:
        return 0, 1
    behind = goodness.max() - goodness
    kept = goodness[behind <= FAR_BEHIND * (np.quantile(behind, 0.75) or np.inf)] * sign
    return float(kept.min()), float(kept.max())


def sweep_lines(results: Results, measure: str, palette: Palette) -> Json:
    ((name, values),) = results.experiment.sweeps.items()
    traces, means = [], []
    for index, algorithm in enumerate(results.experiment.algorithms):
        grid = _grid(results, algorithm, measure)
        traces += line_with_band(algorithm.title, sorted(values), grid, style(index, palette))
        means.append(grid.mean(axis=0))
    if name not in ("gamma", "epsilon"):  # The exact values depend on these two settings.
        across = [min(values), max(values)]
        traces += truth_lines(results.experiment.world, results.trials, measure, across, palette)
    yaxis = axis(_title(results, measure), palette)
    low, high = _worth_showing(np.array(means), measure)
    if high - low < np.ptp(means):
        yaxis["range"] = [low - (high - low) / 5, high + (high - low) / 5]
    xaxis = axis(banded(SETTINGS[name].label, len(results.experiment.seeds)), palette)
    if SETTINGS[name].stops and min(values) > 0:
        xaxis["type"] = "log"
    if SETTINGS[name].stops or isinstance(SETTINGS[name], Choice):
        xaxis |= {"tickvals": values, "ticktext": [setting_text(name, value) for value in values]}
    return chart(traces, palette, xaxis=xaxis, yaxis=yaxis)


def sweep_heatmap(results: Results, algorithm: Algorithm, measure: str, palette: Palette) -> Json:
    """One algorithm's mean scores, on a scale that it shares with the others."""
    experiment = results.experiment
    (across, xs), (up, ys) = ((n, sorted(values)) for n, values in experiment.sweeps.items())
    every = {a: _grid(results, a, measure).mean(axis=0).T for a in experiment.algorithms}
    means, (low, high) = every[algorithm], _worth_showing(np.array(list(every.values())), measure)

    better = MEASURES[measure].better
    shades = range(SHADES, -1, -1) if better < 0 else range(SHADES + 1)
    share = np.nan_to_num((means - low) / ((high - low) or 1)).clip(0, 1)
    heatmap = {
        **{"type": "heatmap", "z": means.tolist(), "zmin": low, "zmax": high, "xgap": 2, "ygap": 2},
        "colorscale": [[i / SHADES, fill(palette, shade)] for i, shade in enumerate(shades)],
        "colorbar": {"thickness": 12, "outlinewidth": 0},
        "hovertemplate": "%{z:.4~g}<extra></extra>",
    }
    rows, columns = np.isfinite(means).nonzero()
    inks = [ink(palette, shades[round(part * SHADES)]) for part in share[rows, columns]]
    words = [brief(mean, 3) for mean in means[rows, columns]]
    numbers = texts("scores", TYPE_SIZE, inks, x=columns.tolist(), y=rows.tolist(), text=words)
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
        [heatmap, numbers] if max(means.shape) <= MOST_NUMBERED else [heatmap], palette,
        xaxis=ticks(across, xs), yaxis=ticks(up, ys), showlegend=False, hovermode="closest",
        title={"text": title, "font": {"size": TYPE_SIZE + 1}},
    )  # fmt: skip
