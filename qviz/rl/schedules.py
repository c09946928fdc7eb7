"""How ε fades from one episode to the next.

With d the decay and m the floor, after k episodes ε is:

    multiply   max(m, ε₀ dᵏ)
    approach   m + (ε₀ − m) dᵏ
    linear     from ε₀ to m in equal steps, then m
    inverse    max(m, ε₀ / (k + 1))

Each goes on from the present ε, so a change of settings in the middle of a run causes no jump.
"""

from qviz.rl.settings import Settings

MULTIPLY, APPROACH, LINEAR, INVERSE = range(4)


def decayed(epsilon: float, k: int, settings: Settings, episodes: int = 1) -> float:
    """ε after some more episodes, when k have finished since it was set."""
    floor = min(epsilon, settings.epsilon_min)  # A lower ε is not raised to the floor.
    kept: float = settings.epsilon_decay**episodes
    if settings.epsilon_schedule == MULTIPLY:
        return max(epsilon * kept, floor)
    if settings.epsilon_schedule == APPROACH:
        return floor + (epsilon - floor) * kept if kept < 1 else epsilon
    if settings.epsilon_schedule == LINEAR:
        left = max(settings.epsilon_episodes - k, 1)
        return floor + (epsilon - floor) * max(left - episodes, 0) / left
    return max(epsilon * (k + 1) / (k + 1 + episodes), floor)
