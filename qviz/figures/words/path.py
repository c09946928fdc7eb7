"""The greedy path, or one walk along it, in a sentence. Words between stars are shown in bold."""

import numpy as np

from qviz.exact import Solution
from qviz.exact.path import Path, fewest_optimal_steps, is_one_walk, is_optimal, last_cell
from qviz.exact.reachability import goal_outcomes, moves_are_certain
from qviz.figures.numbers import percent, plain
from qviz.worlds import World

NEGLIGIBLE = 0.005
SURE = 1 - 1e-5  # The chance is found with a discount just below 1.


def path_summary(world: World, path: Path, solution: Solution | None) -> str:
    if path.chance is None and path.moves and not is_one_walk(world):
        return f"Likeliest walk: {_how_it_ends(world, path)}"
    if path.chance is None:
        quality = _quality(path, solution) if path.end == "goal" and solution else ""
        return _how_it_ends(world, path) + quality
    if path.chance < NEGLIGIBLE and path.end != "goal":
        rarely = "rarely" if path.chance > 0 else "never"
        return "*No path yet*" if path.end == "tie" else f"Its walks *{rarely} reach* the goal"
    share = (
        "under 1%"
        if path.chance < NEGLIGIBLE
        else percent(path.chance if path.chance < SURE else 1)
    )
    if moves_are_certain(world):
        return f"Its arrows reach the goal from *{share}* of starts"
    if path.end == "goal":
        return f"{_how_it_ends(world, path)} with luck; *{share}* of walks arrive"
    return f"*{share}* of walks reach the goal"


def walk_summary(world: World, walk: Path) -> str:
    earned = plain(round(sum(float(world.mdp.reward[move]) for move in walk.moves), 10))
    words = _how_it_ends(world, walk)
    return f"Test: {words}" + (f", return {earned}" if walk.end == "goal" else "")


def _how_it_ends(world: World, path: Path) -> str:
    grid, cell, count = world.grid, last_cell(world, path), len(path.moves)
    steps, place = f"{count:,} step{'' if count == 1 else 's'}", grid.place(cell)
    worth = plain(grid.tiles[cell].reward, signed=True)
    match path.end, grid.name(cell):
        case "goal", _:
            prizes = np.unique(
                world.mdp.reward[goal_outcomes(world) & world.standable[:, None, None]]
            )
            return f"*{steps}* to the goal" + (f" worth {worth}" if len(prizes) > 1 else "")
        case "ending", "exit":
            return f"*Takes the exit* worth {worth} in {place}"
        case "ending", name:
            return f"*Falls* into the {name} in {place}"
        case "restart", "cliff":
            return f"*Falls* off the cliff in {place}"
        case "restart", _:
            return f"*Starts again* by the portal in {place}"
        case "loop", _:
            is_stuck = path.moves[-1].state == cell
            return f"Its arrows *{'get stuck' if is_stuck else 'loop'}* in {place}"
        case "tie", _:
            return f"*No path yet*: moves tie in {place}" if count else "*No path yet*"
    return f"*No ending* in {steps}"


def _quality(path: Path, solution: Solution) -> str:
    """At γ 0 or 1 a detour can be worth as much as the direct way, but it is not called best."""
    fewest = fewest_optimal_steps(solution)
    if fewest < len(path.moves):
        return f"; the best takes {fewest:,.0f}"
    return ", the best possible" if is_optimal(path, solution) else ", but it could earn more"
