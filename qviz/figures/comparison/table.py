"""The contenders' scores as numbers, each with its 95% interval."""

from collections.abc import Sequence
from math import floor, isnan, log10

import pandas as pd

from qviz.experiment import Trials
from qviz.experiment.statistics import mean_and_margin, scores
from qviz.figures.comparison.labels import contender_name
from qviz.figures.numbers import exactly, fixed
from qviz.mdp import Floats


def score_table(shown: Sequence[Trials], measure: str) -> pd.DataFrame:
    rows = {
        contender_name(trials.contender): {
            name: with_margin(values) for name, values in scores(trials, measure).items()
        }
        for trials in shown
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def with_margin(values: Floats) -> str:
    """A mean over seeds, to the second digit of its margin."""
    mean, margin = map(float, mean_and_margin(values))
    if isnan(mean):
        return "unbounded"
    if margin <= abs(mean) * 1e-9:
        return exactly(mean)
    decimals = min(max(1 - floor(log10(margin)), 0), 6)
    return f"{fixed(mean, decimals)} ± {fixed(margin, decimals)}"
