"""The table of episodes that a run, an experiment and a CSV file all give."""

import numpy as np

from qviz.rl.loop import EPISODE_COLUMNS
from qviz.rl.mdp import Floats
from qviz.run.tables import Columns


def logged(logs: Floats, name: str) -> Floats:
    """One of EPISODE_COLUMNS, or "steps", from an episode log or a stack of them."""
    if name == "steps":
        return np.diff(logged(logs, "end_step"), prepend=0)
    return logs[..., EPISODE_COLUMNS.index(name)]


def episode_columns(logs: Floats, first_seed: int, algorithm: str) -> Columns:
    """A row for each episode of each log, whose seeds count up from the first."""
    seeds, episodes, _ = logs.shape
    return {
        "seed": np.repeat(first_seed + np.arange(seeds), episodes),
        "episode": np.tile(np.arange(1, episodes + 1), seeds),
        "steps": logged(logs, "steps").ravel().astype(np.int64),
        "return": logged(logs, "return").flatten(),
        "epsilon_now": logged(logs, "epsilon").flatten(),
        "timed_out": logged(logs, "timed_out").ravel().astype(np.bool_),
        "algorithm": algorithm,
    }
