"""Policy evaluation: exactly what following a given policy is worth."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from qviz.errors import InputError
from qviz.exact.model import Matrix, hops, model_of
from qviz.mdp import Bools, Floats
from qviz.worlds import World

SHORTEST_HORIZON = 1000


class UnboundedError(InputError):
    """At γ = 1, rewards add up for ever, so there are no finite values."""


def greedy_actions(q: Floats) -> Bools:
    """For each state, the actions that tie for its highest value."""
    best: Bools = q == q.max(axis=-1, keepdims=True)
    return best


def evenly(actions: Bools) -> Floats:
    """The policy that picks among the marked actions with equal chance."""
    chances: Floats = actions / actions.sum(axis=-1, keepdims=True)
    return chances


def horizon(world: World) -> int:
    """How many steps `greedy_value` counts at γ = 1: enough for any path through the world."""
    return max(SHORTEST_HORIZON, len(world.standable))


def greedy_value(world: World, q: Floats, gamma: float) -> Floats:
    """The expected discounted return from the start, acting greedily on q and splitting ties.

    At γ = 1 only the first `horizon(world)` steps count, so that a loop has a finite value.
    A stack of tables gives a value for each.
    """
    model, policy = model_of(world), evenly(greedy_actions(q))
    if gamma < 1:
        return evaluate(world, policy, gamma) @ model.start
    # Each policy is followed only from the states that it leads to, which are often few.
    chain, reward = model.chain(policy), (policy * model.reward).sum(axis=-1).ravel()
    led_to = np.isfinite(hops(chain, np.resize(model.start > 0, len(reward))))
    chain, values = chain[led_to][:, led_to], np.zeros(len(reward))
    reward = found = reward[led_to]
    for _ in range(horizon(world) - 1):
        found, before = reward + chain @ found, found
        if np.array_equal(found, before):
            break
    values[led_to] = found
    return values.reshape(q.shape[:-1]) @ model.start


def evaluate(world: World, policy: Floats, gamma: float) -> Floats:
    """Each state's value under a policy, or under each of a stack, by solving V = r + γ P V."""
    model = model_of(world)
    chain, reward = model.chain(policy), (policy * model.reward).sum(axis=-1).ravel()
    solvable = np.ones(len(reward), dtype=np.bool_)
    if gamma == 1:
        # The equations say nothing about a loop that never ends. One that pays nothing is worth 0.
        endless = _endless(chain, can_end=np.any((policy > 0) & model.can_end, axis=-1).ravel())
        if np.any(reward[endless]):
            raise _unbounded(world, reward, endless)
        solvable = ~endless
    values = np.zeros(len(reward))
    if solvable.any():
        system = sparse.eye_array(int(solvable.sum())) - gamma * chain[solvable][:, solvable]
        values[solvable] = spsolve(system.tocsc(), reward[solvable])
    return values.reshape(policy.shape[:-1])


def _endless(chain: Matrix, can_end: Bools) -> Bools:
    """The states of every loop that the chain can neither leave nor end in."""
    _, group = connected_components(chain, connection="strong")
    source, target = chain.nonzero()
    leaky = np.concatenate([group[source[group[source] != group[target]]], group[can_end]])
    return ~np.isin(group, leaky)


def _unbounded(world: World, reward: Floats, endless: Bools) -> UnboundedError:
    state = int(np.argmax(np.where(endless, reward, -np.inf)))
    if reward[state] > 0:
        why = f"a loop through {world.place(state)} collects reward for ever"
    else:
        state = int(np.argmin(np.where(endless, reward, np.inf)))
        why = f"from {world.place(state)} no ending can be reached, and steps keep costing"
    return UnboundedError(f"At γ = 1 the values are unbounded: {why}. Use a γ below 1.")
