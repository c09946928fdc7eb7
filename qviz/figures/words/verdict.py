"""What the editor says about a world."""

from functools import lru_cache
from math import isinf
from typing import NamedTuple

from qviz.exact import truth
from qviz.exact.outlook import outlook
from qviz.figures.numbers import exactly, plain
from qviz.settings import choose_settings
from qviz.worlds import GridWorld

ALMOST_NEVER = 0.1


class Verdict(NamedTuple):
    facts: str
    warnings: tuple[str, ...]


@lru_cache(maxsize=16)
def verdict(world: GridWorld, gamma: float) -> Verdict:
    limit = choose_settings(world.suggested, {}).max_steps
    (solution, unbounded), (goals, steps, chance) = truth(world, gamma), outlook(world, limit)
    facts, warnings = [], [unbounded] if unbounded else []
    if solution:
        worth = exactly(solution.start_value)
        facts.append(f"This is the best policy at γ {plain(gamma)}, worth {worth} from the start.")

    if not goals:
        warnings.append("There is no goal.")
    elif isinf(steps):
        warnings.append("The goal cannot be reached from the start.")
    elif steps > limit:
        warnings.append(f"The goal is {steps:,.0f} steps away, past the time limit of {limit:,}.")
    elif chance < ALMOST_NEVER:
        often = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
        warnings.append(
            f"The goal is almost never reached: at best, in {often} of episodes. If holes or pits "
            "stand for walls, paint walls: a slip into one of those is harmless."
        )
    else:
        surely = "" if chance > 0.995 else f", and is reached at best {chance:.0%} of the time"
        facts.append(f"The nearest goal is {steps:,.0f} step{'s' * (steps > 1)} away{surely}.")
    return Verdict(" ".join(facts), tuple(warnings))
