"""A Gymnasium environment as a world, by way of its transition table."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from qviz.errors import InputError, quoted
from qviz.rl.mdp import MDP, Floats
from qviz.worlds.catalogue import GROUPS, GYM, built_in
from qviz.worlds.fields import LONGEST_NAME
from qviz.worlds.graph import CHANCE_ROUNDING, Graph, GraphWorld, Transition
from qviz.worlds.reader import parse_world
from qviz.worlds.real_steps import disagreement
from qviz.worlds.world import World

RESETS = 2000
ABOUT = "From Gymnasium, with its own numbering of states and actions."


@cache
def gym_world(name: str) -> World:
    """`name` is "gym:" and an id."""
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"):  # Its warnings only repeat the error.
            made = gymnasium.make(name.removeprefix(GYM))
    except TypeError as error:
        cause = str(error).partition(" was raised from")[0]
        raise InputError(
            f"Gymnasium cannot make {quoted(name)} with no arguments: {cause}. In Python, make it "
            "with gymnasium.make, and give qviz the environment in place of a name."
        ) from None
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(f"Gymnasium cannot make {quoted(name)}: {error}") from None
    with closing(made):
        return _world(made, name)


def environment_world(given: Any) -> World:
    """The caller's environment is left as it was, if it can be copied."""
    spec, env = getattr(given, "spec", None), given
    with suppress(Exception):  # It may hold a window or a connection.
        env = deepcopy(given)
    name = GYM + spec.id if spec else type(given.unwrapped).__name__
    return _world(env, name[:LONGEST_NAME], getattr(given.unwrapped, "P", None))


def _world(made: Any, name: str, table: Any = None) -> World:
    from gymnasium.spaces import Discrete

    env = made.unwrapped
    spaces = [getattr(env, space, None) for space in ("observation_space", "action_space")]
    table = getattr(env, "P", None) if table is None else table
    if table is None or not all(isinstance(space, Discrete) for space in spaces):
        raise InputError(
            f"{name} has no transition table (P) over numbered states and actions, which qviz "
            f"needs. These do: {', '.join(GROUPS['Gymnasium'])}."
        )
    states, actions = (range(int(s.start), int(s.start + s.n)) for s in spaces)  # type: ignore[union-attr]
    transitions, start = _checked(name, table, states, actions), _starts(env, name, states)
    moving = {each.state for each in transitions}
    ending = (
        each._replace(done=each.done or each.next_state not in moving) for each in transitions
    )
    graph = Graph.of(tuple(map(str, states)), tuple(map(str, actions)), ending, start)

    listed = graph.mdp.offered & np.isin(range(len(states)), list(moving))[:, None]
    shown, env.render_mode = getattr(env, "render_mode", None), None  # A window would be slow.
    with warnings.catch_warnings(action="ignore"):
        fault = disagreement(made, graph.mdp, listed)
    env.render_mode = shown
    if fault:
        raise InputError(
            f"{name} does not follow its transition table (P), so qviz would get it wrong: {fault}."
        )
    limit = getattr(made.spec, "max_episode_steps", None)
    world: Any = _as_a_map(env, graph.mdp) or GraphWorld("", graph)
    named: World = replace(
        world, name=name, description=ABOUT, suggested={"max_steps": limit} if limit else {}
    )
    return named


def _checked(name: str, table: Any, states: range, actions: range) -> list[Transition]:
    """The table's transitions, numbered from 0. The compiled loop checks no bounds itself."""
    transitions = []
    for s, a, outcomes in _moves(table, states, actions):
        try:
            own = [
                Transition(s, a, float(chance), states.index(int(to)), float(reward), bool(done))
                for chance, to, reward, done, *_ in outcomes
            ]
        except (TypeError, ValueError):
            own = []
        is_sound = all(each.chance >= 0 and np.isfinite(each.reward) for each in own)
        if not is_sound or not abs(sum(each.chance for each in own) - 1) <= 10 * CHANCE_ROUNDING:
            raise InputError(
                f"The table of {name} is faulty at P[{states[s]}][{actions[a]}]. Each move needs "
                "(chance, next state, reward, done) outcomes whose chances add up to 1, with "
                f"finite rewards and next states from {states[0]} to {states[-1]}."
            )
        transitions += own
    if not transitions:
        raise InputError(
            f"The table of {name} lists no moves from states {states[0]} to {states[-1]}."
        )
    return transitions


def _moves(table: Any, states: range, actions: range) -> Iterator[tuple[int, int, Any]]:
    """A table may leave out the moves that are not legal, and the states that have none."""

    def numbered(rows: Any, numbers: range) -> Mapping[int, Any]:
        if isinstance(rows, Mapping):
            return rows
        # A list may have unused rows before the first number.
        rows = [] if rows is None else list(rows)
        return dict(enumerate(rows, 0 if len(rows) > len(numbers) else numbers.start))

    rows = numbered(table, states)
    for s, state in enumerate(states):
        row = numbered(rows.get(state), actions)
        for a, action in enumerate(actions):
            if (outcomes := row.get(action)) is not None and len(outcomes):
                yield s, a, outcomes


def _starts(env: Any, name: str, states: range) -> Floats:
    """The start distribution: the environment's own, or else estimated from many resets."""
    if hasattr(env, "initial_state_distrib"):
        start = np.array(env.initial_state_distrib, dtype=np.float64)[-len(states) :]
    else:
        seen = np.array([env.reset(seed=seed)[0] for seed in range(RESETS)])
        start = (seen[:, None] == states).mean(axis=0)
    if start.shape != (len(states),) or start.min() < 0 or not np.isclose(start.sum(), 1):
        raise InputError(f"{name} must start in states from {states[0]} to {states[-1]}.")
    return start


def _as_a_map(env: Any, mdp: MDP) -> World | None:
    """The same world with a map, if it is a lake, the cliff or Taxi with its usual rules."""
    with suppress(InputError, AttributeError, IndexError, TypeError, ValueError):
        for world in _likely_maps(env, mdp):
            tables = zip(world.mdp[:4], mdp[:4], strict=True)
            if all(
                ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-14, atol=1e-15)
                for ours, theirs in (*tables, (world.mdp.start, mdp.start))
            ):
                return world
    return None


def _likely_maps(env: Any, mdp: MDP) -> Iterator[World]:
    kinds = {kind.__name__ for kind in type(env).__mro__}
    chances = mdp.probability[int(mdp.start.argmax()), 0].tolist()
    if "TaxiEnv" in kinds:
        yield built_in("taxi").changed({"slip": 2 * chances[-1] * (len(chances) > 1)})
    slip = 2 * chances[0] * (len(chances) > 1)
    if "CliffWalkingEnv" in kinds:
        yield built_in(GYM + "CliffWalking-v1").changed({"slip": slip})
    if "FrozenLakeEnv" in kinds:
        letters, rows = env.desc.astype(str), [b"".join(row).decode() for row in env.desc]
        moves = (mdp.probability > 0) & np.isin(letters.ravel(), ["S", "F"])[:, None, None]
        landings = letters.ravel()[mdp.next_state]
        goal, hole, step = (
            next(iter(mdp.reward[moves & np.isin(landings, list(kind))].tolist()), usual)
            for kind, usual in (("G", 1), ("H", 0), ("SF", 0))
        )
        yield parse_world(
            f'moves = "frozen-lake"\nmap = {rows}\nslip = {slip}\nstep_reward = {step}\n[tiles]\n'
            f'G = {{ reward = {goal}, then = "end" }}\nH = {{ reward = {hole}, then = "end" }}'
        )
