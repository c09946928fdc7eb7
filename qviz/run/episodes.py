"""The table of episodes that a run, an experiment and a CSV file all give."""

from typing import TYPE_CHECKING

import numpy as np

from qviz.algorithms.loop import EPISODE_COLUMNS
from qviz.mdp import Floats

if TYPE_CHECKING:
    import pandas as pd


def logged(logs: Floats, name: str) -> Floats:
    """One of EPISODE_COLUMNS, or "steps", from an episode log or a stack of them."""
    if name == "steps":
        return np.diff(logged(logs, "end_step"), prepend=0)
    return logs[..., EPISODE_COLUMNS.index(name)]


def episode_table(logs: Floats, first_seed: int, algorithm: str) -> "pd.DataFrame":
    """A row for each episode of each log, whose seeds count up from the first."""
    import pandas as pd

    seeds, episodes, _ = logs.shape
    columns = {
        "seed": np.repeat(first_seed + np.arange(seeds), episodes),
        "episode": np.tile(np.arange(1, episodes + 1), seeds),
        "steps": logged(logs, "steps").ravel().astype(np.int64),
        "return": logged(logs, "return").flatten(),
        "epsilon_now": logged(logs, "epsilon").flatten(),
        "timed_out": logged(logs, "timed_out").ravel().astype(np.bool_),
        "algorithm": algorithm,
    }
    return pd.DataFrame(columns, copy=False)
