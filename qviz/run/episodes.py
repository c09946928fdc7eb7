"""The table of episodes that a run, an experiment and a CSV file all give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qviz.rl.loop import EPISODE_COLUMNS
from qviz.rl.mdp import Floats
from qviz.run.tables import Columns

EPISODE_TYPES: Mapping[str, type[np.generic]] = {
    "steps": np.int64,
    "return": np.float64,
    "epsilon": np.float64,
    "timed_out": np.bool_,
    "first_move": np.int32,
}


def logged(logs: Floats, name: str) -> Floats:
    """One of EPISODE_COLUMNS, or "steps", from an episode log or a stack of them."""
    if name == "steps":
        return np.diff(logged(logs, "end_step"), prepend=0)
    return logs[..., EPISODE_COLUMNS.index(name)]


def episodes_in(log: Floats) -> dict[str, NDArray[Any]]:
    """One run's log, as `episode_columns` takes it."""
    return {name: logged(log[None], name).astype(kind) for name, kind in EPISODE_TYPES.items()}


def episode_columns(
    episodes: Mapping[str, NDArray[Any]], first_seed: int, algorithm: str
) -> Columns:
    """A row for each episode of each seed. Each array has a row for a seed, from the first up."""
    seeds, count = episodes["steps"].shape
    return {
        "seed": np.repeat(first_seed + np.arange(seeds), count),
        "episode": np.tile(np.arange(1, count + 1), seeds),
        "steps": episodes["steps"].ravel(),
        "return": episodes["return"].ravel(),
        "epsilon_now": episodes["epsilon"].ravel(),
        "timed_out": episodes["timed_out"].ravel(),
        "algorithm": algorithm,
    }
