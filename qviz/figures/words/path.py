"""The greedy path, or one walk along it, in a sentence. Words between stars are shown in bold."""

import numpy as np

from qviz.exact import Solution
from qviz.exact.path import Path, fewest_optimal_steps, is_one_walk, is_optimal, lap_of, last_cell
from qviz.exact.reachability import goal_outcomes, moves_are_certain, seeks_a_goal
from qviz.figures.moment import Moment
from qviz.figures.numbers import percent, plain
from qviz.figures.words.stress import unstarred
from qviz.run import Run
from qviz.worlds import GridWorld, MapWorld, World

NEGLIGIBLE = 0.005
SURE = 1 - 1e-5  # The chance is found with a discount just below 1.


def summary_of(moment: Moment) -> str:
    if moves_at_random(moment.run):
        return "It moves *at random*, and learns only values"
    return path_summary(moment.run.world, moment.path, moment.solution)


def moves_at_random(run: Run) -> bool:
    return not run.algorithm.has_action_values and run.algorithm.policy(run.settings) == "random"


def path_summary(world: World, path: Path, solution: Solution | None) -> str:
    if path.chance is None and path.moves and not is_one_walk(world):
        return f"Likeliest walk: {_how_it_ends(world, path)}"
    if path.chance is None:
        is_judged = path.end == "goal" or (path.end == "loop" and not seeks_a_goal(world))
        quality = _quality(path, solution) if is_judged and solution else ""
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
    if path.end == "goal" and isinstance(world, GridWorld):
        return f"{_how_it_ends(world, path)} with luck; *{share}* of walks arrive"
    return f"*{share}* of walks reach the goal"


def walk_summary(world: World, walk: Path) -> str:
    earned = plain(round(sum(float(world.mdp.reward[move]) for move in walk.moves), 10))
    words = _how_it_ends(world, walk)
    has_return = walk.end == "goal" or (walk.end == "time" and not seeks_a_goal(world))
    return f"Test: {words}" + (f", return {earned}" if has_return else "")


def _how_it_ends(world: World, path: Path) -> str:
    cell, count = last_cell(world, path), len(path.moves)
    place = unstarred(world.place(cell))
    match path.end:
        case "tie":
            return f"*No path yet*: moves tie in {place}" if count else "*No path yet*"
        case "time":
            return f"*No ending* in {_steps(count)}"
        case "loop" if not seeks_a_goal(world):
            lap = lap_of(world, path)
            earned = plain(round(sum(float(world.mdp.reward[move]) for move in lap), 10))
            if len(lap) == 1:
                return f"*Stays* in {place} for {earned} a step"
            return f"*Loops* for {earned} every {_steps(len(lap))}"
        case "loop":
            is_stuck = path.moves[-1].state == cell
            return f"Its arrows *{'get stuck' if is_stuck else 'loop'}* in {place}"
    if isinstance(world, GridWorld):
        return _ending_on_a_grid(world, path)
    place = "an ending" if world.standable[cell] else place
    return f"*{_steps(count)}* to {'deliver' if isinstance(world, MapWorld) else place}"


def _steps(count: int) -> str:
    return f"{count:,} step{'' if count == 1 else 's'}"


def _ending_on_a_grid(world: GridWorld, path: Path) -> str:
    grid, cell = world.grid, last_cell(world, path)
    worth, place = plain(grid.tiles[cell].reward, signed=True), grid.place(cell)
    match path.end, grid.name(cell):
        case "goal", _:
            goals = world.mdp.next_state[goal_outcomes(world) & world.standable[:, None, None]]
            prizes = {grid.tiles[goal].reward for goal in np.unique(goals)}
            return f"*{_steps(len(path.moves))}* to the goal" + f" worth {worth}" * (
                len(prizes) > 1
            )
        case "ending", "exit":
            return f"*Takes the exit* worth {worth} in {place}"
        case "ending", name:
            return f"*Falls* into the {name} in {place}"
        case _, "cliff":
            return f"*Falls* off the cliff in {place}"
    return f"*Starts again* by the portal in {place}"


def _quality(path: Path, solution: Solution) -> str:
    """At γ 0 or 1 a detour can be worth as much as the direct way, but it is not called best."""
    fewest = fewest_optimal_steps(solution)
    is_detour = path.end == "goal" and fewest < len(path.moves)
    if is_detour and (seeks_a_goal(solution.world) or is_optimal(path, solution)):
        return f"; the best takes {fewest:,.0f}"
    return ", the best possible" if is_optimal(path, solution) else ", but it could earn more"
