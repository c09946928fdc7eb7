"""Reads a lesson's questions: choices, numbers and challenges."""

from dataclasses import replace
from typing import Any

from qviz.errors import InputError, quoted
from qviz.lessons.facts import FACTS, OF_A_MOVE, OF_A_RUN, Fact
from qviz.lessons.fields import Fields, known, within
from qviz.lessons.lesson import Challenge, Choice, FactOfRun, Number, Option, Question
from qviz.lessons.needs import GOAL, NEVER, SEEDS, Need
from qviz.lessons.numbers import longest_run
from qviz.run import Recipe
from qviz.settings import Range
from qviz.worlds import GraphWorld, GridWorld, World

MOST_QUESTIONS, TRIES_FOR_A_NUMBER = 100, 3
POINTS, TRIES = Range("points", 0, 1000), Range("tries", 1, 1000, whole=True)


def read_questions(tables: object, recipe: Recipe) -> tuple[Question, ...]:
    if not isinstance(tables, list) or not 0 < len(tables) <= MOST_QUESTIONS:
        raise InputError(
            f"A lesson must have 1 to {MOST_QUESTIONS} questions, each under a line [[questions]]."
        )
    questions: dict[str, Question] = {}
    for number, table in enumerate(tables, 1):
        with within(f"Question {number}"):
            question = _question(Fields(table, "It"), recipe)
            if questions.setdefault(question.text, question) is not question:
                raise InputError("An earlier one has the same words. Answers are stored by those.")
    return tuple(questions.values())


def _question(fields: Fields, recipe: Recipe) -> Question:
    if len(kinds := [key for key in ("options", "answer", "needs") if key in fields]) != 1:
        raise InputError("It must have just one of options, an answer or needs.")
    shared = {
        "points": fields.number(POINTS, 1),
        "tries": fields.number(TRIES, TRIES_FOR_A_NUMBER if kinds == ["answer"] else 1),
        "feedback": fields.take("feedback", str, ""),
    }
    if kinds == ["options"]:
        return read_choice(fields, **shared)
    text, read = fields.take("question", str), _number if kinds == ["answer"] else _challenge
    question = read(fields, recipe, text=text, **shared)
    fields.finish()
    return question


def read_choice(fields: Fields, **shared: Any) -> Choice:
    text, options = fields.take("question", str), []
    for option in (Fields(table, "An option") for table in fields.take("options", list)):
        words = option.take("text", str), option.take("feedback", str, "")
        options.append(Option(*words, option.take("right", bool, False)))
        option.finish()
    fields.finish()
    if len({option.text for option in options}) != max(len(options), 2):
        raise InputError("It needs at least two options, all different.")
    if not any(option.right for option in options):
        raise InputError("It has no option with right = true.")
    return Choice(text=text, options=tuple(options), **shared)


def _number(fields: Fields, recipe: Recipe, **shared: Any) -> Number:
    written, near = fields.take("answer"), fields.number(Range("within", 0, 10**9), 0)
    if not isinstance(written, dict):
        return Number(answer=Range("answer").check(written), within=near, **shared)
    if not recipe.find_algorithm().tabular:
        raise InputError("A network's numbers differ between computers, so none can be an answer.")
    answer, most = Fields(written, "Its answer"), longest_run(recipe)
    fact = _fact(answer, recipe.world)
    step, episode = (answer.number(Range(n, 1, most, whole=True), 0) for n in ("step", "episode"))
    answer.finish()
    if bool(step) == bool(episode):
        raise InputError("Its answer must say when: with either a step or an episode.")
    return Number(answer=FactOfRun(fact, step, episode), within=near, **shared)


def _challenge(fields: Fields, recipe: Recipe, **shared: Any) -> Challenge:
    needs = []
    for number, table in enumerate(fields.take("needs", list), 1):
        with within(f"Need {number}"):
            needs.append(_need(Fields(table, "It"), recipe.world))
    if not needs:
        raise InputError("A challenge must have at least one need.")
    possible = fields.take("possible", bool) if "possible" in fields else None
    return Challenge(needs=tuple(needs), possible=possible, **shared)


def _need(fields: Fields, world: World) -> Need:
    ends_at = fields.take("ends_at", object, [])
    ending = ends_at if ends_at in (GOAL, NEVER) and ends_at not in _names(world) else ""
    need = Need(
        fact=_fact(fields, world) if "fact" in fields else None,
        at_least=fields.number(Range("at_least"), Need.at_least),
        at_most=fields.number(Range("at_most"), Need.at_most),
        ending=ending,
        ends_at=() if ending else _states(ends_at, world),
        passes=_states(fields.take("passes", object, []), world),
        avoids=_states(fields.take("avoids", object, []), world),
    )
    says, seeds = fields.take("says", str), fields.number(replace(SEEDS, low=1), 0)
    share = fields.number(Range("share", 0.001, 1), 1.0)
    fields.finish()
    has_bounds = (need.at_least, need.at_most) != (Need.at_least, Need.at_most)
    if need == Need() or (has_bounds and not need.fact):
        raise InputError("It must have a fact, or one of ends_at, passes and avoids.")
    if need.fact and not (has_bounds and need.at_least <= need.at_most):
        raise InputError("It must have at_least, at_most, or both in order.")
    if "share" in fields and not seeds:
        raise InputError("A share needs a number of seeds, such as seeds = 20.")
    for state in need.ends_at:
        if world.standable[state] and not _is_an_exit(world, state):
            raise InputError(f"There is no ending at {world.place(state)}.")
    return replace(need, says=says, seeds=seeds, share=share)


def _is_an_exit(world: World, state: int) -> bool:
    return isinstance(world, GridWorld) and world.tile(state).kind == "exit"


def _fact(fields: Fields, world: World) -> Fact:
    if (name := fields.one_of("fact", FACTS)) in OF_A_RUN:
        return Fact(name)
    if not world.standable[state := _state(fields.take("cell"), world)]:
        raise InputError(f"The agent never stands on {world.place(state)}, so it has no {name}.")
    if name not in OF_A_MOVE:
        return Fact(name, state)
    return Fact(name, state, world.action_in(state, world.find_action(fields.take("action", str))))


def _names(world: World) -> tuple[str, ...]:
    return world.graph.states if isinstance(world, GraphWorld) else ()


def _states(written: object, world: World) -> tuple[int, ...]:
    """One cell, or a list of them."""
    if isinstance(written, list) and all(isinstance(each, list | str) for each in written):
        return tuple(_state(each, world) for each in written)
    return (_state(written, world),)


def _state(written: object, world: World) -> int:
    if names := _names(world):
        return names.index(known("state", str(written), names))
    if not isinstance(world, GridWorld):
        raise InputError(f"{world.name} has many states in each cell, so a cell cannot be named.")
    if not isinstance(written, list) or len(written) != 2:
        raise InputError(f"Write a cell as [row, column], counting from 1, not {quoted(written)}.")
    row = Range("A cell's row", 1, world.grid.height, whole=True).check(written[0])
    column = Range("A cell's column", 1, world.grid.width, whole=True).check(written[1])
    state: int = (row - 1) * world.grid.width + column - 1
    if world.tile(state).kind == "wall" and not world.changes:
        raise InputError(f"There is a wall at {world.place(state)}. Rows count from the top.")
    return state
