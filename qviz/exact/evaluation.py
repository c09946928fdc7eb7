"""Policy evaluation: exactly what following a given policy is worth."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from qviz.errors import InputError
from qviz.rl.mdp import Bools, Floats
from qviz.rl.planning.chain import TooHardError
from qviz.rl.planning.model import KnownModel
from qviz.rl.policy import evenly
from qviz.worlds import World

SHORTEST_HORIZON = 1000


@lru_cache(maxsize=16)
def model_of(world: World) -> KnownModel:
    return KnownModel(world.mdp)


@lru_cache(maxsize=16)
def _ending_at_falls(world: World) -> KnownModel:
    return KnownModel(world.mdp._replace(done=world.mdp.done | world.mdp.falls))


@contextmanager
def refusing_if_too_hard() -> Iterator[None]:
    try:
        yield
    except TooHardError as error:
        raise InputError(str(error)) from None


def greedy_actions(q: Floats | Bools) -> Bools:
    """For each state, the actions that tie for its highest value."""
    best: Bools = q == q.max(axis=-1, keepdims=True)
    return best


def undecided(world: World, q: Floats | Bools) -> Bools:
    """The states that have no arrow, and need one. On an exit, say, any move will do."""
    all_tie: Bools = np.all(greedy_actions(q) | ~world.offered, axis=-1) & ~world.has_no_choice
    return all_tie


def horizon(world: World) -> int:
    """How many steps `greedy_value` counts at γ = 1: enough for any path through the world."""
    return max(SHORTEST_HORIZON, len(world.standable))


def greedy_value(world: World, q: Floats | Bools, gamma: float) -> Floats:
    """The expected discounted return from the start, acting greedily on q and splitting ties.

    At γ = 1 only the first `horizon(world)` steps count, so that a loop has a finite value.
    A stack of tables gives a value for each.
    """
    model, policy = model_of(world), evenly(greedy_actions(q))
    return expected_total(world, policy, model.rewards(policy), gamma)


@refusing_if_too_hard()
def expected_total(
    world: World, policy: Floats, rewards: Floats, gamma: float, falls_end: bool = False
) -> Floats:
    """The expected discounted sum of `rewards` (one per state), following any policy.

    With `falls_end`, nothing counts after a fall from a cliff.
    """
    model = _ending_at_falls(world) if falls_end else model_of(world)
    chain = model.chain(policy)
    # Solve only for the states that the policy can reach, which are often few.
    led_to = chain.reached_from(np.resize(model.start > 0, chain.states))
    chain, rewards, values = chain.among(led_to), rewards[led_to], np.zeros(chain.states)
    total = chain.totals(gamma)(rewards) if gamma < 1 else chain.total_over(horizon(world), rewards)
    values[led_to] = total
    return values.reshape(policy.shape[:-1]) @ model.start
