"""A step in words, and all the text that goes with it."""

from collections.abc import Sequence
from itertools import chain
from math import ceil, nan

from qviz.figures.canvas import Canvas, Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed, plain, read_back, without_rounding_error
from qviz.figures.words.equation import Term, source_name, step_decimals
from qviz.rl.policy import BROKE_TIE, BY_HAND, EXPLOITED, EXPLORED
from qviz.run import Run, Step
from qviz.worlds.dynamics import travel
from qviz.worlds.grid import ACTIONS, Grid

# Words between stars are shown in bold.
INVITATION = "The agent learns the way by trial and error. Press *Play* or *Step*."
TO_LESSONS = " New to this? Begin with *Lessons*."
WAITING = "Nothing has been learned yet."
CHOICES = {
    EXPLOITED: "*Exploited:* chose its best move, *{action}*, in {place}",
    BROKE_TIE: "*Exploited:* broke a tie for *{action}* in {place}",
    EXPLORED: "*Explored:* chose *{action}* at random in {place}",
    BY_HAND: "*Steered by hand:* went *{action}* in {place}",
}
BRIEF_CHOICES = {
    **dict.fromkeys((EXPLOITED, BROKE_TIE), "*exploited*, going {action}"),
    EXPLORED: "*explored*, going {action}",
    BY_HAND: "*steered* {action}",
}
RECENT_EPISODES = 100  # At most.
BARELY_MOVES = "barely moves"
SIDES = ("upward", "to the right", "downward", "to the left")


def sentence(moment: Moment, opening: str = INVITATION) -> str:
    """How the move was chosen, what came of it, and what that did to its value."""
    step, grid = moment.last, moment.run.world.grid
    if step is None:
        return opening
    choice = CHOICES[step.why].format(action=ACTIONS[step.action], place=grid.place(step.state))
    if step.why in (EXPLOITED, BROKE_TIE) and _was_chosen_ahead(moment):
        choice += " (a step ahead)"  # The update since then may have changed which is best.
    if step.discarded not in (None, step.action):
        choice += f", dropping its own choice of {ACTIONS[step.discarded or 0]}"
    *clauses, final = [choice, *_events(grid, step)]
    return f"{', '.join(clauses)}{', and ' if clauses else ''}{final}; {_effect(moment, step)}."


def _was_chosen_ahead(moment: Moment) -> bool:
    episodes = moment.recent[-2:, 0].tolist()
    follows_a_step = len(episodes) == 2 and episodes[0] == episodes[1]
    return follows_a_step and moment.run.algorithm.rule.chooses_ahead


def _events(grid: Grid, step: Step) -> list[str]:
    if grid.tiles[step.state].kind == "exit":
        return ["took the exit, which *ends* the episode"]
    direction, landing = travel(grid, step.state, step.action, step.outcome)
    wind, name = grid.wind[step.state % grid.width], grid.name(landing)
    events = []
    if direction != step.action:
        events.append(f"*slipped* {SIDES[direction]}")
    if wind:
        events.append(f"met an upward *wind* of {wind}")
    if step.done:
        arrival = "reached" if name == "goal" else "fell into"
        events.append(f"{arrival} the {name}, which *ends* the episode")
    elif grid.tiles[landing].kind == "restart":
        events.append(f"was sent back to the start by the *{name}*")
    elif landing == step.state:
        events.append("stayed put" if wind else "hit a wall")
    if step.timed_out:
        events.append("*ran out of time*")
    return events


def _effect(moment: Moment, step: Step) -> str:
    if moment.hidden:
        chosen = "" if step.next_action is None else f"*{ACTIONS[step.next_action]}* is next, so "
        return chosen + "work out its new value"
    state, action = moment.updated or (step.state, step.action)
    entry = f"*{ACTIONS[action]}* in {moment.run.world.place(state)}"
    if step.alpha == 0:
        return "α is 0, so nothing is learned" + (f" about {entry}" if moment.detail.entry else "")
    moves = _movement(step)
    effect = moment.detail.effect or f"{_surprise(step, moves)} the value {{moves}}"
    return effect.format(moves=moves, action=source_name(moment), entry=entry)


def _movement(step: Step) -> str:
    """What the value does, going by the digits that the equation shows."""
    old, new = (read_back(fixed(value, step_decimals(step))) for value in (step.old, step.new))
    if new != old:
        return "*rises*" if new > old else "*falls*"
    return BARELY_MOVES if without_rounding_error(step.td_error, step.old) else "stays"


def _surprise(step: Step, moves: str) -> str:
    if moves == "stays":
        return "just as expected, so"
    if round(step.td_error, step_decimals(step)) == 0:
        return "almost as expected, " + ("so" if moves == BARELY_MOVES else "but")
    how = "better" if step.td_error > 0 else "worse"
    return f"{how} than expected, " + ("but" if moves == BARELY_MOVES else "so")


def paint_story(canvas: Canvas, moment: Moment, words: str, rows: Sequence[list[Term]]) -> None:
    """A sentence about the step, and its equation in one row or more."""
    texts, labels, roles = zip(*chain(*rows), strict=True)
    marks: dict[str, Json] = {
        "told": {"sentence": words, "terms": texts, "asking": moment.hidden},
        "form": {"labels": labels, "roles": roles, "rows": tuple(map(len, rows))},
    }
    canvas.draw("story", "step", marks)


def brief_sentence(moment: Moment, is_waiting: bool) -> str:
    """For one of two learners, which need not be in the same episode."""
    if not (step := moment.last):
        return WAITING
    did = "waits for the other" if is_waiting else BRIEF_CHOICES[step.why]
    if moment.detail.entry:  # The equation is not that of the move just made.
        did = "updating its *first move*"
    elif moment.detail.fault:
        did = moment.detail.fault
    elif step.done and not is_waiting:
        did = did.partition(",")[0] + ", and finished"
    when = f"Episode {step.episode:,}, step {step.number:,}"
    return f"{when}: {did.format(action=ACTIONS[step.action])}."


def record(run: Run) -> str:
    """Its falls, if it can fall, and its mean return in the later half of its episodes."""
    count = min(ceil(run.finished_episodes / 2), RECENT_EPISODES)
    recent = float(run.episode_column("return")[-count:].mean()) if count else nan
    earned = f"return *{plain(float(f'{recent:.3g}')) if count else 'none yet'}*"
    can_fall = run.world.mdp.falls.any()
    return f"Falls *{run.falls:,}* · recent {earned}" if can_fall else f"Recent {earned}"
