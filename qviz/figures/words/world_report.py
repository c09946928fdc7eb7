"""What the editor and `qviz solve` say about a world."""

from functools import lru_cache
from math import isinf
from typing import NamedTuple

from qviz.doubts import doubts
from qviz.exact import try_to_solve
from qviz.exact.reachability import GoalReachability, goal_reachability, seeks_a_goal
from qviz.figures.boards.graph_geometry import MOST_ARROWS, MOST_STATES, is_drawn
from qviz.figures.numbers import exactly, plain
from qviz.settings import choose_settings
from qviz.worlds import GridWorld, World

ALMOST_NEVER = 0.1


class WorldReport(NamedTuple):
    facts: str
    warnings: tuple[str, ...]


@lru_cache(maxsize=16)
def world_report(world: World, gamma: float) -> WorldReport:
    solution, unbounded = try_to_solve(world, gamma)
    facts, warnings = [_what_it_is(world)], [unbounded] if unbounded else []
    if solution:
        worth = exactly(solution.start_value)
        best = (
            "This is the best policy at γ {}," if is_drawn(world) else "At γ {} the best policy is"
        )
        facts.append(f"{best.format(plain(gamma))} worth {worth} from the start.")
    limit = choose_settings(world.suggested, {}).max_steps
    reach = goal_reachability(world, limit) if seeks_a_goal(world) else None
    if warning := reach and goal_warning(reach, limit):
        warnings.append(warning)
    elif reach:
        steps, chance = reach.fewest_steps, reach.best_chance
        surely = "" if chance > 0.995 else f", and is reached at best {chance:.0%} of the time"
        facts.append(f"The nearest goal is {steps:,.0f} step{'s' * (steps > 1)} away{surely}.")
    warnings += doubts(world.suggested, {}, tabular=True)
    return WorldReport(" ".join(facts), tuple(warnings))


def _what_it_is(world: World) -> str:
    words = f"{'The map is' if isinstance(world, GridWorld) else 'It has'} {size_of(world)}."
    if not is_drawn(world):
        words += (
            f" Past {MOST_STATES} states or {MOST_ARROWS} arrows a graph is not drawn, and the Lab "
            "shows its table."
        )
    return words + changes_in(world)


def changes_in(world: World) -> str:
    if not world.changes:
        return ""
    return f" It first changes at step {world.changes[0].step:,}, and is shown as it begins."


def size_of(world: World) -> str:
    """The world's size, shown so that users can check that their map was read as they meant."""
    if isinstance(world, GridWorld):
        return f"{world.grid.height} × {world.grid.width}"
    return f"{len(world.standable):,} state{'s' * (len(world.standable) > 1)}"


def goal_warning(reach: GoalReachability, time_limit: int) -> str:
    """A warning if a goal is impossible or very hard to reach, or "" otherwise."""
    has_goal, steps, chance = reach
    if not has_goal:
        return "There is no goal."
    if isinf(steps):
        return "The goal cannot be reached from the start."
    if steps > time_limit:
        return f"The goal is {steps:,.0f} steps away, past the time limit of {time_limit:,}."
    if chance >= ALMOST_NEVER:
        return ""
    often = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
    return (
        f"The goal is almost never reached: at best, in {often} of episodes. If holes or pits "
        "stand for walls, use walls: a slip into one of those is harmless."
    )
