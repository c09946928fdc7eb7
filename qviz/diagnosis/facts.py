"""Sentences about a run: where its greedy policy leads, and what stops it learning."""

from collections.abc import Iterator
from math import isinf

import numpy as np

from qviz.diagnosis.assessment import (
    PATIENT,
    ROUNDING,
    Assessment,
    best_goal_chance,
    is_impatient,
)
from qviz.exact import Solution, try_to_solve
from qviz.exact.evaluation import model_of, undecided
from qviz.exact.path import is_one_walk
from qviz.exact.reachability import (
    ALMOST_ONE,
    arrivals,
    fewest_steps,
    goal_outcomes,
    has_goal,
    seeks_a_goal,
)
from qviz.figures.numbers import percent, plain
from qviz.figures.words.health import network_trouble
from qviz.rl.mdp import Bools
from qviz.rl.planning.path import Move, likeliest_moves
from qviz.rl.policy import SOFTMAX, evenly
from qviz.rl.rule import step_size
from qviz.run import Run
from qviz.worlds import GridWorld, World
from qviz.worlds.grid import STAY

OFTEN = 0.25  # Expected visits per episode, for a state to count as on the optimal path.
TOO_EARLY = 100  # Steps.
LITTLE_EXPLORATION, EPISODES_TO_EXPLORE = 0.1, 20
VISITS_TO_SETTLE = 100
SETTLED_STEP, FAR_OFF = 0.05, 0.2  # A step size, and an error as a share of the largest value.


def no_way(world: World) -> str:
    """Why no goal can be reached in this world, or "" if one can."""
    if not seeks_a_goal(world):
        return ""
    if not has_goal(world):
        return "This world has no goal, so there is none for the arrows to reach."
    return "There is no path to a goal, so no setting can help." * isinf(fewest_steps(world))


def best_policy_avoids_goal(now: Assessment) -> bool:
    """Whether the optimal policy reaches no goal, both at this γ and at γ = PATIENT."""
    solutions = now.solution, try_to_solve(now.world, PATIENT)[0]
    chances = (best_goal_chance(solution) for solution in solutions if solution)
    return seeks_a_goal(now.world) and not any(chances)


def steps(count: float) -> str:
    return f"{count:,.0f} step{'s' * (count != 1)}"


def where_arrows_lead(now: Assessment) -> str:
    world = now.world
    choosing = world.standable & ~world.has_no_choice
    if choosing.any() and undecided(world, now.q)[choosing].all():
        return "It has no arrows: in every state, all moves tie."
    if not seeks_a_goal(world):
        return f"Its arrows earn {earnings(now)}." if now.solution else ""
    if is_one_walk(world):
        path = likeliest_moves(world.mdp, now.q)
        if not now.reaches_a_goal:
            return f"Its arrows reach no goal: {_dead_end(now, path)}."
        reach = f"in {steps(len(path))}"
    else:
        chance = now.goal_chance
        if not chance:
            return "Its arrows reach no goal."
        reach = f"{percent(round(chance, 6)) if chance >= 0.01 else 'under 1%'} of the time"
    if not now.solution:
        return f"Its arrows reach a goal {reach}."
    return f"Its arrows reach a goal {reach}, and earn {earnings(now)}."


def earnings(now: Assessment) -> str:
    assert now.solution
    value, best = plain(now.value), plain(now.solution.start_value)
    if now.shortfall <= ROUNDING:
        return f"{value}, the best possible"
    return (
        f"{value}, nearly the best possible" if value == best else f"{value} (the best is {best})"
    )


def _dead_end(now: Assessment, path: list[Move]) -> str:
    world, last = now.world, path[-1]
    has_no_arrow = undecided(world, now.q)
    for move in path:
        if has_no_arrow[move.state] and not world.mdp.done[move.state].all():
            return f"they stop at {world.place(move.state)}, where every move ties"
    travel = world.travel(last)
    landing = travel.landing
    hazard = world.grid.name(landing) if isinstance(world, GridWorld) else "ending"
    if world.mdp.done[last] or not world.standable[landing]:
        return f"they lead to the {hazard} at {world.place(landing)}"
    if landing != last.state:
        return f"they go round in a loop through {world.place(landing)}"
    is_calm = travel.direction not in (None, STAY) and not travel.wind
    return f"they {'lead into a wall' if is_calm else 'stay put'} at {world.place(landing)}"


def prize(now: Assessment) -> float | None:
    """The reward at the greedy path's goal. None if the path is random or reaches no goal."""
    mdp = now.world.mdp
    last = likeliest_moves(mdp, now.q)[-1]
    is_sure = seeks_a_goal(now.world) and is_one_walk(now.world) and now.reaches_a_goal
    return float(mdp.reward[last]) if is_sure and goal_outcomes(now.world)[last] else None


def why_not_the_best(run: Run, now: Assessment) -> str:
    """Why a run that learned correctly is not optimal: a low γ, or on-policy exploration."""
    assert now.solution
    if now.is_near_the_best:
        return f"At γ {plain(now.gamma)} it is right to be impatient: far rewards count for little."
    ours, best = (now.value_while_exploring(q) for q in (now.q, now.solution.policy))
    return (
        f"{run.algorithm.title} is on-policy: it allows for its own exploring. At ε "
        f"{plain(now.exploring)} its way earns {plain(ours)}, and the best way only {plain(best)}."
    )


def obstacles(run: Run, now: Assessment) -> Iterator[str]:
    """A sentence for each thing that stops the run learning, the most serious first."""
    settings, algorithm, solution = run.settings, run.algorithm, now.solution
    to_a_goal = seeks_a_goal(run.world)
    if (
        to_a_goal
        and run.uses("max_steps")
        and (needed := fewest_steps(run.world)) > settings.max_steps
    ):
        yield f"The goal is {steps(needed)} away, but episodes stop after {settings.max_steps:,}."
    if not algorithm.plans and not (
        settings.alpha if algorithm.tabular else settings.learning_rate
    ):
        yield "The step size is 0, so no value ever changes."
    if not solution:
        yield try_to_solve(run.world, settings.gamma)[1].removesuffix(" Use a γ below 1.")
        return
    if not algorithm.tabular and (trouble := network_trouble(run.world, settings, run.q)):
        yield trouble
    if to_a_goal and not best_goal_chance(solution):
        yield f"At γ {plain(settings.gamma)}, even the best policy goes to no goal."
    elif is_impatient(solution):
        yield f"At γ {plain(settings.gamma)}, far rewards count for too little."
    elif to_a_goal and _detours_are_free(solution):
        yield "At γ 1 a detour costs nothing, so it ties with the way to the goal."
    if algorithm.plans:
        yield f"A sweep carries value only one step, and it has made {run.finished_episodes:,}."
    elif run.steps < TOO_EARLY:
        yield "It has only just begun."
    elif run.world_since:
        yield f"The world changed at step {run.world_since:,}, and old values take time to correct."
        yield from _learning(run, now, solution)
    elif to_a_goal and not _has_found_a_goal(run):
        yield f"In {steps(run.steps)} it has not found a goal."
    else:
        yield from _learning(run, now, solution)
    if run.steps >= algorithm.step_limit:
        yield f"A run in the Lab stops at {steps(algorithm.step_limit)}."


def _learning(run: Run, now: Assessment, solution: Solution) -> Iterator[str]:
    if now.exploring > 0.01:
        yield (
            f"{run.algorithm.title} is on-policy: it learns what moves are worth while exploring "
            f"at ε {plain(now.exploring)}."
        )
    is_softmax = run.settings.explore == SOFTMAX
    if is_softmax and run.algorithm.rule.on_policy:
        yield (
            f"{run.algorithm.title} is on-policy: it learns what moves are worth while exploring "
            f"at τ {plain(run.settings.temperature)}."
        )
    if _has_a_bonus(run):
        yield "Its values include the bonus, which draws it to moves that it has long left untried."
    untried = _on_the_best_way(solution) & ~(solution.optimal & (run.visits > 0)).any(axis=1)
    if untried.any():
        settled = run.epsilon <= LITTLE_EXPLORATION and run.finished_episodes >= EPISODES_TO_EXPLORE
        opening = f"ε is {plain(run.epsilon)}, and part" if settled and not is_softmax else "Part"
        yield f"{opening} of the best path has never been tried."
    yield from noisy_values(run, solution)


def _has_a_bonus(run: Run) -> bool:
    return run.uses("bonus") and run.settings.bonus > 0 and run.settings.planning_steps > 0


def noisy_values(run: Run, solution: Solution) -> Iterator[str]:
    """A sentence, if random outcomes and a large α keep well-visited values far from Q*."""
    visits, is_random = run.visits, (run.world.mdp.probability > 0).sum(axis=2) > 1
    on_the_way = solution.policy & _on_the_best_way(solution)[:, None]
    well_tried = is_random & on_the_way & (visits >= VISITS_TO_SETTLE)
    if run.uses("alpha") and well_tried.any() and not _has_a_bonus(run):
        alpha = step_size(int(np.median(visits[well_tried])), run.settings)
        error = np.abs(run.q[well_tried] - solution.q[well_tried]).max()
        if alpha > SETTLED_STEP and error > FAR_OFF * np.abs(solution.q[well_tried]).max():
            yield (
                f"Outcomes here are random, and a step size of {plain(alpha)} keeps chasing the "
                f"latest. Well-tried values are up to {plain(error)} from Q*."
            )


def untried_moves(run: Run, solution: Solution) -> Iterator[str]:
    count = np.count_nonzero(((run.visits == 0) & run.world.offered)[solution.reachable])
    if count and run.uses("alpha"):
        has = "move has" if count == 1 else "moves have"
        yield f"{count:,} {has} never been tried, so not every value has been learned."


def _detours_are_free(solution: Solution) -> bool:
    """Whether γ is 1 and some move at the start stays put at no cost, so is also optimal."""
    mdp, start = solution.world.mdp, int(solution.world.mdp.start.argmax())
    stays = (mdp.next_state[start] == start) & (mdp.reward[start] == 0) & ~mdp.done[start]
    is_free = (stays | (mdp.probability[start] == 0)).all(axis=1) & solution.world.offered[start]
    return solution.gamma == 1 and bool(is_free.any())


def _has_found_a_goal(run: Run) -> bool:
    """Whether the run may have reached a goal. False only when it certainly has not."""
    mdp, tried = run.world.mdp, run.visits > 0
    ended = run.episode_column("timed_out") == 0
    if not ended.any() or not (tried & (arrivals(run.world) > 0)).any():
        return False
    # If nothing but a goal pays or costs, the returns tell for sure.
    others = mdp.reward[(mdp.probability > 0) & ~mdp.done]
    prizes = mdp.reward[goal_outcomes(run.world)]
    return bool(others.any() or np.isin(run.episode_column("return")[ended], prizes).any())


def _on_the_best_way(solution: Solution) -> Bools:
    """The states that the optimal policy visits often, not those reached by a rare slip."""
    model = model_of(solution.world)
    visits = model.chain(evenly(solution.policy)).reversed.totals(ALMOST_ONE)(model.start)
    often: Bools = visits >= OFTEN * model.start.max()
    return often
