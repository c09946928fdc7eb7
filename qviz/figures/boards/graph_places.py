"""Places a graph's states, so that those a few moves apart are drawn that far apart.

It is stress majorisation (Gansner, Koren and North, 2004), begun from classical
scaling. Any state that the file has placed stays put.
"""

from functools import lru_cache

import numpy as np

from qviz.rl.mdp import Floats
from qviz.worlds import GraphWorld

ROUNDS = 300
FOR_EACH_ARROW = 0.2  # Two states with many moves between them need that much more room.
LONGEST_LINK = 1.8
FLAT = 0.12  # Of a link's length. A graph that is no taller than this is a straight line.


@lru_cache(maxsize=16)
def places_of(world: GraphWorld) -> Floats:
    """x and y for each state, where y runs down the screen."""
    apart, given = _distances(world), world.graph.places
    places = _classical_scaling(apart)
    fixed, points = list(given), np.array([*given.values()]).reshape(-1, 2) * (1, -1)
    if len(fixed) > 1:  # The file's units become those of `apart`.
        points *= apart[np.ix_(fixed, fixed)].sum() / _gaps(points).sum()
        # Turn or flip the whole, to bring the placed states nearest to their places.
        places -= places[fixed].mean(axis=0)
        left, _, right = np.linalg.svd(places[fixed].T @ (points - points.mean(axis=0)))
        places = places @ left @ right + points.mean(axis=0)
    else:
        fixed, points = [], points[:0]

    weights = np.where(apart > 0, apart, np.inf) ** -2.0
    for _ in range(ROUNDS if len(places) > 1 else 0):
        places[fixed] = points
        away = (places[:, None] - places) / _gaps(places).clip(1e-9)[..., None]
        wanted = places + apart[..., None] * away
        places = (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    places[fixed] = points
    return places if fixed else _lying_flat(places, world)


def _distances(world: GraphWorld) -> Floats:
    """The shortest way between each two states, along arrows in either direction."""
    count = len(world.graph.states)
    arrows = np.zeros((count, count))
    for state, _, target in {(t.state, t.action, t.next_state) for t in world.graph.transitions()}:
        arrows[state, target] += 1
    arrows += arrows.T
    lengths = np.minimum(1 + FOR_EACH_ARROW * (arrows - 2).clip(0), LONGEST_LINK)
    apart: Floats = np.where(arrows > 0, lengths, np.inf)
    np.fill_diagonal(apart, 0)
    for via in range(count):
        apart = np.minimum(apart, apart[:, [via]] + apart[via])
    apart[np.isinf(apart)] = apart[np.isfinite(apart)].max() + 1
    return apart


def _classical_scaling(apart: Floats) -> Floats:
    """A slight zigzag parts any states that this would put in one place."""
    count = len(apart)
    centring = np.eye(count) - 1 / count
    sizes, axes = np.linalg.eigh(-centring @ apart**2 @ centring / 2)
    places = np.zeros((count, 2))
    places[:, : min(count, 2)] = (axes * np.sqrt(sizes.clip(0)))[:, ::-1][:, :2]
    turns = np.arange(count) * 2.4
    parted: Floats = places + 0.01 * np.column_stack([np.cos(turns), np.sin(turns)])
    return parted


def _gaps(places: Floats) -> Floats:
    gaps: Floats = np.linalg.norm(places[:, None] - places, axis=2)
    return gaps


def _lying_flat(places: Floats, world: GraphWorld) -> Floats:
    """With its longest side across, and its earlier states toward the left and the top."""
    places -= places.mean(axis=0)
    places[:] = places @ np.linalg.eigh(places.T @ places)[1][:, ::-1]
    order = np.arange(len(places)) - (len(places) - 1) / 2
    places *= np.where(order @ places < -1e-6, -1, 1)
    if np.ptp(places[:, 1]) < FLAT:
        places[:, 1] = 0
    return places
