"""A finished experiment: its charts, its numbers, a way into the Lab, and the downloads."""

from functools import partial
from typing import Any

import streamlit as st

from qviz.algorithms.algorithm import Algorithm
from qviz.experiment import Results, Trials
from qviz.experiment.results import seeds_walked
from qviz.experiment.statistics import MEASURES, default_measure, measures_for
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.comparison.curves import curves
from qviz.figures.comparison.labels import MOST_LINES, contender_name
from qviz.figures.comparison.layout import CHART_TOOLS
from qviz.figures.comparison.path_map import has_path_map, path_map
from qviz.figures.comparison.sweep import (
    is_best_seen_as_sweep,
    is_seen_as_lines,
    sweep_heatmap,
    sweep_lines,
)
from qviz.figures.comparison.table import first_shown, score_table
from qviz.figures.comparison.words import caveats, seed_menu, unreached_change
from qviz.lab.recipes import bookmark_of
from qviz.saved import address_of
from qviz.serving.jobs import Job
from qviz.ui.compare.state import CompareState
from qviz.ui.fields import bind_widget
from qviz.ui.page import page_palette, show_figure, show_note, show_scalable
from qviz.ui.server.downloads import download_button
from qviz.ui.visitor import per_session

OVERVIEW, CURVES = "Sweep", "Curves"
PATH_HELP = (
    "Each of the first {} seeds walks along its final arrows, and the walk most like "
    "the others is drawn, with its loops cut out."
)


def show(state: CompareState) -> None:
    if not (job := state.shown):
        return
    assert job.results
    results, palette = job.results, page_palette()
    measures = measures_for(results.experiment)
    contenders = job.spec.algorithms, results.experiment.sweeps

    def field(name: str) -> dict[str, Any]:
        """Widget options that keep a choice for as long as the contenders are the same."""
        return {"key": f"{name} {contenders}", "persist_state": "session"}

    # A measure that these results lack is on its way, unless that was cancelled.
    wanted = state.measure if state.measure in measures else ""
    measure = (wanted if job.has(wanted) else "") or default_measure(results)
    chosen = wanted if state.running and wanted else measure
    bare: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
        st.segmented_control(
            "Measure", measures, default=chosen, format_func=lambda name: MEASURES[name].title,
            **bare, **bind_widget("measure", chosen, state.choose_measure),
        )  # fmt: skip
        view = CURVES
        if results.experiment.sweeps:
            first = OVERVIEW if is_best_seen_as_sweep(results) else CURVES
            view = st.segmented_control(
                "Chart", (OVERVIEW, CURVES), default=first, **bare, **field("chart")
            ) or first  # fmt: skip

    with right:
        heatmap_of = _algorithm_menu(results, view, field("algorithm"))
        shown = _chosen(results, measure, f"{measure} {contenders}")
        if has_path_map(results.experiment):
            how = PATH_HELP.format(seeds_walked(results.experiment))
            st.markdown("**Typical greedy path**", help=how)
            show_scalable(path_map(results.experiment, shown, palette), "map", spare=500)
        st.html(score_table(results.experiment, shown, measure, palette))
        if notes := unreached_change(results) + caveats(results.experiment, measure):
            show_note("", " ".join(notes))

    with left:
        figure = _figure(results, shown, measure, view, heatmap_of, palette)
        show_figure(figure, "chart", CHART_TOOLS)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _seed_picker(results, shown, measure)
        _downloads(job, figure)


def _chosen(results: Results, measure: str, among: str) -> list[Trials]:
    """The contenders to draw: all, or a selection if there are too many.

    Until one is made `among` these contenders, it is each algorithm's best.
    """
    everyone = {contender_name(trials.contender): trials for trials in results.trials}
    if len(everyone) <= MOST_LINES:
        return list(results.trials)
    first = [contender_name(trials.contender) for trials in first_shown(results, measure)]
    picked: dict[str, list[str]] = per_session("contenders shown", dict)
    names = picked.get(among, first)
    st.multiselect(
        "Contenders shown", everyone, names, max_selections=MOST_LINES, select_all=False,
        label_visibility="collapsed", placeholder="Each algorithm's best", wrap=True,
        **bind_widget("contenders shown", names, partial(picked.__setitem__, among)),
    )  # fmt: skip
    return [everyone[name] for name in names or first]


def _algorithm_menu(results: Results, view: str, field: dict[str, Any]) -> Algorithm:
    """A heatmap shows one algorithm at a time."""
    # Those that use both swept settings come first.
    fullest = sorted(results.experiment.contenders, key=lambda contender: -len(contender.swept))
    titles = {contender.algorithm.title: contender.algorithm for contender in fullest}
    if view == CURVES or len(results.experiment.sweeps) < 2 or len(titles) == 1:
        return results.experiment.algorithms[0]
    return titles[st.radio("Heatmap of", titles, horizontal=True, **field)]


def _figure(
    results: Results,
    shown: list[Trials],
    measure: str,
    view: str,
    heatmap_of: Algorithm,
    palette: Palette,
) -> Json:
    if view == CURVES:
        return curves(results.experiment, shown, measure, palette)
    if is_seen_as_lines(results):
        return sweep_lines(results, measure, palette)
    return sweep_heatmap(results, heatmap_of, measure, palette)


def _seed_picker(results: Results, shown: list[Trials], measure: str) -> None:
    experiment = results.experiment
    names = {contender_name(trials.contender): trials for trials in shown}
    trials = names[st.selectbox("One run of", names, width=190, filter_mode=None)]
    heading, runs = seed_menu(experiment, trials, measure)
    index = runs[st.selectbox(heading, runs, width=190)]

    others = {contender_name(each.contender): each for each in results.trials if each is not trials}
    chosen, alone = [trials], "No other"
    if others and (beside := st.selectbox("Beside", [alone, *others], width=190)) != alone:
        chosen.append(others[beside])
    bookmark, is_whole = bookmark_of(experiment, chosen, index)
    address = address_of(bookmark)
    label = "Open in the Lab" if is_whole else f"Open the first {bookmark.step:,} steps"
    st.link_button(label, f"./{address}", icon=":material/open_in_new:")


def _downloads(job: Job, figure: Json) -> None:
    st.space("stretch")
    download_button(
        "CSV",
        "qviz-episodes.csv",
        lambda: job.whole_results().table(exact=True).to_csv(index=False, lineterminator="\n"),
        help="A row for each episode of each seed.",
        icon=":material/download:",
    )
    download_button(
        "Figure",
        "qviz-figure.html",
        lambda: _as_page(figure),
        help="A page that works offline. For a picture, use the chart's camera.",
        icon=":material/download:",
    )


def _as_page(figure: Json) -> str:
    import pandas  # noqa: F401  Or Plotly may find it half imported by another thread.
    from plotly.io import to_html

    page: str = to_html(figure, CHART_TOOLS, default_height="90vh")
    return page
