"""The baseline for frame_rate.py and relearning.py: the Lab's pictures, drawn the usual way."""

import plotly.graph_objects as go
import streamlit as st

import qviz
from qviz.run.engine import engine_of
from qviz.worlds import GridWorld

if "run" not in st.session_state:
    st.session_state["run"] = qviz.Run(st.query_params.get("world", "starter"))
    st.session_state["errors"] = []
run: qviz.Run = st.session_state["run"]
errors: list[float] = st.session_state["errors"]
if "relearn" in st.query_params:
    engine_of(run.algorithm).compile()
playing = "play" in st.query_params


def small_chart(trace: go.Bar | go.Scatter) -> go.Figure:
    return go.Figure(trace, {"height": 140, "margin": {"l": 30, "r": 0, "t": 0, "b": 20}})


def boards() -> go.Figure:
    """Two heatmaps with their numbers, far plainer than the Lab's wedges and arrows."""
    assert isinstance(run.world, GridWorld)
    grid = run.world.grid
    q = run.q.reshape(grid.height, grid.width, 2, 2)
    fine = q.transpose(0, 2, 1, 3).reshape(2 * grid.height, 2 * grid.width)
    look = {"texttemplate": "%{z:.2f}", "showscale": False}
    traces = [
        go.Heatmap(z=q.max(axis=(2, 3)), **look),
        go.Heatmap(z=fine, xaxis="x2", yaxis="y2", **look),
    ]
    layout = {"grid": {"rows": 1, "columns": 2, "pattern": "independent"}, "height": 340}
    # The step is in the figure itself, so that a frame counts only once Plotly has drawn it.
    # Two relearned runs may be equally long, so they are told apart by α.
    title = run.settings.alpha if "relearn" in st.query_params else run.steps
    return go.Figure(traces, layout | {"title": str(title), "margin": {"t": 30, "b": 0}})


@st.fragment(run_every=1 / 60 if playing else None)
def lab() -> None:
    global run
    if "relearn" in st.query_params:
        alpha = 0.95 if run.settings.alpha < 0.45 else run.settings.alpha - 0.01
        run = qviz.Run(run.world, alpha=alpha).train(int(st.query_params["episodes"]))
        errors[:] = [step.td_error for step in run.recent(60)]
    elif st.button("Step") or playing:
        errors.append(run.step().td_error)
    st.plotly_chart(boards(), key="boards")
    charts = (
        go.Bar(y=errors[-60:]),
        go.Scatter(y=run.episode_column("return")),
    )
    for index, column in enumerate(st.columns(len(charts))):
        column.plotly_chart(small_chart(charts[index]), key=f"chart {index}")


st.set_page_config(layout="wide")
lab()
