"""A step in words, and all the text that goes with it."""

from collections.abc import Sequence
from itertools import chain
from math import ceil, nan

from qviz.figures.canvas import Canvas, Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed, percent, plain, read_back, without_rounding_error
from qviz.figures.words.equation import MOST_GIVEN, Term, source_name, step_decimals
from qviz.figures.words.events import events
from qviz.figures.words.stress import unstarred
from qviz.rl.policy import BROKE_TIE, BY_HAND, DRAWN, EXPLOITED, EXPLORED, FOLLOWED
from qviz.run import Run, Step

# Words between stars are shown in bold.
INVITATION = "The agent learns the way by trial and error. Press *Play* or *Step*."
PREDICTING = "The agent follows a fixed policy, and learns what each state is worth. Press *Play*."
TO_LESSONS = " New to this? Begin with *Lessons*."
WAITING = "Nothing has been learned yet."
CHOICES = {
    EXPLOITED: "*Exploited:* chose its best move, *{action}*, in {place}",
    BROKE_TIE: "*Exploited:* broke a tie for *{action}* in {place}",
    EXPLORED: "*Explored:* chose *{action}* at random in {place}",
    BY_HAND: "*Steered by hand:* went *{action}* in {place}",
    DRAWN: "*Softmax* drew *{action}*, whose chance was *{chance}*, in {place}",
    FOLLOWED: "*Its policy* chose *{action}*, whose chance is {chance}, in {place}",
}
BRIEF_CHOICES = {
    **dict.fromkeys((EXPLOITED, BROKE_TIE), "*exploited*, going {action}"),
    EXPLORED: "*explored*, going {action}",
    BY_HAND: "*steered* {action}",
    DRAWN: "*drew* {action}, at {chance}",
    FOLLOWED: "*its policy* chose {action}",
}
NO_CHOICE = "*No choice:* had only *{action}* in {place}"
RECENT_EPISODES = 100  # At most.
BARELY_MOVES = "barely moves"


def sentence(moment: Moment, opening: str = INVITATION) -> str:
    """How the move was chosen, what came of it, and what that did to its value."""
    step, travel, world = moment.last, moment.travel, moment.run.last_world
    if step is None or travel is None:
        return opening
    is_forced = len(world.choices[step.state]) == 1
    action, place = _named(moment, step.state, step.action), unstarred(world.place(step.state))
    choice = (NO_CHOICE if is_forced else CHOICES[step.why]).format(
        action=action, place=place, chance=_chance(step)
    )
    if step.why in (EXPLOITED, BROKE_TIE, DRAWN) and _was_chosen_ahead(moment) and not is_forced:
        choice += " (a step ahead)"  # The update since then may have changed which is best.
    if step.discarded is not None and step.discarded != step.action:
        choice += f", dropping its own choice of {_named(moment, step.state, step.discarded)}"
    *clauses, final = [choice, *events(world, step, travel)]
    told = f"{', '.join(clauses)}{', and ' if clauses else ''}{final}; {_effect(moment, step)}."
    return told + _world_change(moment, step)


def _chance(step: Step) -> str:
    return "under 1%" if (step.chance or 0) < 0.005 else percent(step.chance or 0)


def _named(moment: Moment, state: int, action: int) -> str:
    name = moment.run.world.action_name(state, action)
    return f"action {name}" if name.isdigit() else unstarred(name)


def _world_change(moment: Moment, step: Step) -> str:
    run = moment.run
    if run.world_since != run.steps:
        return ""
    is_caught = not moment.has_ended and run.state != step.next_state
    return f" Now *the world changes*{', and it goes back to a start' * is_caught}."


def _was_chosen_ahead(moment: Moment) -> bool:
    episodes = moment.recent("episode")[-2:]
    follows_a_step = len(episodes) == 2 and episodes[0] == episodes[1]
    return follows_a_step and moment.run.algorithm.rule.chooses_ahead


def _effect(moment: Moment, step: Step) -> str:
    if moment.hidden:
        if step.next_action is None:
            count = (
                0
                if step.done or moment.is_by_state
                else len(moment.run.world.choices[step.next_state])
            )
            few = f" (the {MOST_GIVEN} highest of {count} next values are below)"
            return "work out its new value" + few * (count > MOST_GIVEN)
        chosen = _named(moment, step.next_state, step.next_action)
        return f"*{chosen}* is next, so work out its new value"
    state, action = moment.updated or (step.state, step.action)
    entry = f"*{_named(moment, state, action)}* in {unstarred(moment.run.world.place(state))}"
    if step.alpha == 0:
        return "α is 0, so nothing is learned" + (f" about {entry}" if moment.detail.entry else "")
    moves = _movement(step)
    effect = moment.detail.effect or f"{_surprise(step, moves)} the value {{moves}}"
    return effect.format(moves=moves, action=unstarred(source_name(moment)), entry=entry)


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
    if len(moment.run.world.choices[step.state]) == 1 and not is_waiting:
        did = "had *no choice*, taking {action}"
    if moment.detail.brief:
        did = moment.detail.brief
    elif step.done and not is_waiting:
        did = did.partition(",")[0] + ", and finished"
    when = f"Episode {step.episode:,}, step {step.number:,}"
    action = _named(moment, step.state, step.action)
    return f"{when}: {did.format(action=action, chance=_chance(step))}."


def record(run: Run) -> str:
    """Its falls, if it can fall, and its mean return in the later half of its episodes."""
    count = min(ceil(run.finished_episodes / 2), RECENT_EPISODES)
    recent = float(run.episode_column("return")[-count:].mean()) if count else nan
    earned = f"return *{plain(float(f'{recent:.3g}')) if count else 'none yet'}*"
    can_fall = run.world.mdp.falls.any()
    return f"Falls *{run.falls:,}* · recent {earned}" if can_fall else f"Recent {earned}"
