"""Compare's classics, run once and kept as finished figures."""

from qviz.experiment import run_experiment
from qviz.experiment.classics import CLASSICS, Classic
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK, LIGHT
from qviz.figures.comparison.curves import curves
from qviz.figures.comparison.labels import describe
from qviz.figures.comparison.layout import CHART_TOOLS
from qviz.figures.comparison.path_map import has_path_map, path_map
from qviz.figures.comparison.sweep import is_best_seen_as_sweep, sweep_lines
from qviz.figures.comparison.table import first_shown, score_table
from qviz.figures.comparison.words import caveats
from qviz.lab.recipes import bookmark_of
from qviz.saved import address_of


def finished_classics() -> Json:
    """For qviz/site/page/compare.js."""
    return {"tools": CHART_TOOLS, "classics": [_finished(*each) for each in CLASSICS.items()]}


def _finished(title: str, classic: Classic) -> Json:
    experiment, measure = classic.spec.plan(), classic.measure
    results = run_experiment(experiment, experiment.samples)
    shown = first_shown(results, measure)
    drawn = {
        theme: {
            "chart": sweep_lines(results, measure, palette)
            if is_best_seen_as_sweep(results)
            else curves(experiment, shown, measure, palette),
            "map": path_map(experiment, shown, palette) if has_path_map(experiment) else None,
            "table": score_table(experiment, shown, measure, palette),
        }
        for theme, palette in (("light", LIGHT), ("dark", DARK))
    }
    return drawn | {
        "title": title,
        "finding": classic.finding,
        "method": " ".join([describe(experiment), *caveats(experiment, measure)]),
        "address": address_of(bookmark_of(experiment, shown[:2], 0)[0]),
    }
