"""What is written on a graph's arrows."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from qviz.figures.numbers import percent, plain
from qviz.worlds import GraphWorld


class Branch(NamedTuple):
    chance: float
    reward: str  # In words, or "" if it is 0.


@lru_cache(maxsize=512)
def branches_of(world: GraphWorld, state: int, action: int) -> dict[int, Branch]:
    """By next state, the likeliest first."""
    outcomes = defaultdict(list)
    for chance, target, reward in zip(
        *(t[state, action].tolist() for t in world.mdp[:3]), strict=True
    ):
        if chance:
            outcomes[target].append((chance, reward))
    branches = {to: Branch(sum(c for c, _ in own), _reward(own)) for to, own in outcomes.items()}
    return dict(sorted(branches.items(), key=lambda item: -item[1].chance))


def _reward(outcomes: list[tuple[float, float]]) -> str:
    """One that is left to chance is given by its mean."""
    if len(rewards := {reward for _, reward in outcomes}) == 1:
        return plain(reward, signed=True) if (reward := rewards.pop()) else ""
    mean = sum(chance * reward for chance, reward in outcomes) / sum(c for c, _ in outcomes)
    return "≈" + plain(round(mean, 10), signed=True)


def shared_reward(world: GraphWorld, state: int, action: int) -> str | None:
    rewards = {branch.reward for branch in branches_of(world, state, action).values()}
    return rewards.pop() if len(rewards) == 1 else None


def action_label(world: GraphWorld, state: int, action: int, length: int) -> str:
    """Its name, and its reward if that is the same wherever it leads."""
    name, reward = world.actions[action], shared_reward(world, state, action)
    if name == f"to {world.graph.states[next(iter(branches_of(world, state, action)))]}":
        return reward or ""  # As in an R matrix. The arrow already says where it goes.
    name = f"a{name}" if name.isdigit() else name  # Or it would look like a reward.
    mdp = world.mdp  # An ending needs saying only if the arrow leads to no square.
    ends = mdp.done[state, action] & world.standable[mdp.next_state[state, action]]
    is_last = ends[mdp.probability[state, action] > 0].all()
    return " ".join(filter(None, (shortened(name, length), reward))) + ", ends" * bool(is_last)


def branch_label(world: GraphWorld, state: int, action: int, target: int) -> str:
    chance, reward = branches_of(world, state, action)[target]
    share = percent(chance) if chance >= 0.005 else "rare"
    return share if shared_reward(world, state, action) is not None else f"{share} {reward}".strip()


def shortened(name: str, length: int) -> str:
    """Names that begin alike often differ at the end, so it is the middle that goes."""
    tail = length // 2
    return name if len(name) <= length else f"{name[: length - tail - 1]}…{name[-tail:]}"
