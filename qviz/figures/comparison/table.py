"""The contenders' scores as numbers, each with its 95% interval."""

from collections.abc import Sequence
from html import escape
from math import floor, isfinite, log10
from urllib.parse import quote

import numpy as np

from qviz.experiment import Experiment, Results, Trials
from qviz.experiment.statistics import mean_and_margin, mean_goodness, score, scores
from qviz.figures.colours import Palette
from qviz.figures.comparison.labels import MOST_LINES, Style, contender_name, styles
from qviz.figures.numbers import NO_VALUE, exactly, fixed
from qviz.rl.mdp import Floats


def first_shown(results: Results, measure: str) -> list[Trials]:
    """Every contender or, if they are too many to draw, each algorithm's best."""
    if len(results.trials) <= MOST_LINES:
        return list(results.trials)
    rising = sorted(results.trials, key=lambda trials: mean_goodness(trials, measure))
    best = {trials.contender.algorithm: trials for trials in rising}
    return [trials for trials in results.trials if trials in best.values()]


def score_table(
    experiment: Experiment, shown: Sequence[Trials], measure: str, palette: Palette
) -> str:
    """The scores as HTML. Each row starts with its line style, so it is also the map's legend."""
    rows = []
    for trials, look in zip(shown, styles(experiment, shown, palette), strict=True):
        cells = {
            name: NO_VALUE if np.isnan(values).all() else with_margin(values)
            for name, values in scores(trials, measure).items()
        }
        if measure == "greedy_value":  # A few seeds that loop can drag the mean far from the rest.
            cells["Median"] = exactly(float(np.median(score(trials, measure))))
        name = f"{_swatch(look)} {escape(contender_name(trials.contender))}"
        rows.append(f"<tr><th>{name}</th>{''.join(f'<td>{c}</td>' for c in cells.values())}</tr>")
    head = "<td></td>" + "".join(f"<th>{heading}</th>" for heading in cells)
    return f'<table class="qviz-scores"><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table>'


def _swatch(look: Style) -> str:
    stroke = f'stroke="{look.colour}" stroke-width="4" stroke-dasharray="{look.dash}"'
    line = f'<path d="M0 2h30" {stroke}/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="4">{line}</svg>'
    return f'<img alt="" src="data:image/svg+xml,{quote(svg)}">'


def with_margin(values: Floats) -> str:
    """A mean over seeds ± its margin, rounded to the margin's second significant digit."""
    mean, margin = map(float, mean_and_margin(values))
    if not isfinite(mean):
        return "unbounded"
    if margin <= abs(mean) * 1e-9:
        return exactly(mean)
    decimals = min(max(1 - floor(log10(margin)), 0), 6) if isfinite(margin) else 0
    return f"{fixed(mean, decimals)} ± {fixed(margin, decimals)}"
