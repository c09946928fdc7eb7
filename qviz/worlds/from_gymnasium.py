"""A Gymnasium environment as a world, by way of its transition table."""

import warnings
from contextlib import closing
from functools import cache
from typing import Any

import numpy as np

from qviz.errors import InputError, quoted
from qviz.rl.mdp import MDP, Bools, Floats, pack_outcomes
from qviz.worlds.grid import Grid
from qviz.worlds.real_steps import disagreement
from qviz.worlds.world import World

PREFIX = "gym:"
# An id can name a module to import, so the browser may choose only from these.
LISTED = tuple(
    PREFIX + name
    for name in (
        *("FrozenLake-v1", "FrozenLake8x8-v1"),
        *("CliffWalking-v1", "CliffWalkingSlippery-v1", "Taxi-v4"),
    )
)
ACTION_NAMES = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("south", "north", "east", "west", "pickup", "dropoff"),
}
RESETS = 2000


class GymWorld(World):
    """A world that keeps the environment's own numbering of states and actions."""

    def __init__(self, name: str, mdp: MDP, actions: tuple[str, ...], limit: int | None) -> None:
        self.name, self.description = name, "From Gymnasium."
        self.suggested = {"max_steps": limit} if limit else {}
        self._mdp, self._actions = mdp, actions

    @property
    def grid(self) -> Grid:  # type: ignore[override]
        raise InputError(f"{self.name} has no qviz map, so it cannot be drawn or saved.")

    @property
    def mdp(self) -> MDP:
        return self._mdp

    @property
    def actions(self) -> tuple[str, ...]:
        return self._actions

    @property
    def standable(self) -> Bools:
        return np.ones(len(self._mdp.start), dtype=np.bool_)

    def place(self, state: int) -> str:
        return f"state {state}"


@cache
def gym_world(name: str) -> GymWorld:
    """`name` is "gym:" and an id."""
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"):  # Its warnings only repeat the error.
            made = gymnasium.make(name.removeprefix(PREFIX))
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(f"Gymnasium cannot make {quoted(name)}: {error}") from None
    with closing(made):
        env: Any = made.unwrapped
        spaces = env.observation_space, env.action_space
        numbered = all(isinstance(s, gymnasium.spaces.Discrete) and s.start == 0 for s in spaces)
        if not numbered or not hasattr(env, "P"):
            raise InputError(
                f"{name} has no transition table (P) over numbered states and actions, which qviz "
                f"needs. These do: {', '.join(LISTED)}."
            )
        states, actions = (int(space.n) for space in spaces)
        # Some tables leave out the states that no move is made from.
        table = dict(enumerate(env.P)) if isinstance(env.P, list) else env.P
        outcomes = [
            [_outcomes(table.get(state), state, action) for action in range(actions)]
            for state in range(states)
        ]
        mdp = pack_outcomes(outcomes, _starts(env, states))
        _check(name, mdp)
        listed = [
            [bool(row and row[a]) for a in range(actions)] for row in map(table.get, range(states))
        ]
        env.render_mode = None  # A window would show every step, at a few a second.
        with warnings.catch_warnings(action="ignore"):
            fault = disagreement(made, mdp, np.array(listed))
        if fault:
            raise InputError(
                f"{name} does not follow its transition table (P), so qviz would get it wrong: "
                f"{fault}."
            )
        names = ACTION_NAMES.get(type(env).__name__, tuple(map(str, range(actions))))
        return GymWorld(name, mdp, names, made.spec.max_episode_steps if made.spec else None)


def _outcomes(row: Any, state: int, action: int) -> Any:
    return (row and row[action]) or [(1.0, state, 0.0, True)]


def _starts(env: Any, states: int) -> Floats:
    """The start distribution: the environment's own, or else estimated from many resets."""
    if hasattr(env, "initial_state_distrib"):
        return np.array(env.initial_state_distrib, dtype=np.float64)
    seen = [env.reset(seed=seed)[0] for seed in range(RESETS)]
    return np.bincount(seen, minlength=states) / RESETS


def _check(name: str, mdp: MDP) -> None:
    """Validate an environment's table, because the compiled loop does no bounds checking."""
    states = len(mdp.reward)
    if not (
        np.allclose(mdp.probability.sum(axis=2), 1)
        and np.isfinite(mdp.reward).all()
        and np.isin(mdp.next_state, range(states)).all()
        and mdp.start.shape == (states,)
    ):
        raise InputError(
            f"The table of {name} is faulty. Each move's chances must add up to 1, with finite "
            f"rewards and next states from 0 to {states - 1}."
        )
