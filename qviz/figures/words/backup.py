"""A planner's step in words and as an equation. Words between stars are shown in bold."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from qviz.figures.backup import Backup, Outcome
from qviz.figures.boards.graph_labels import shortened
from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed, plain, read_back
from qviz.figures.words.equation import BECOMES, EQUALS, LONGEST_NAME, Term
from qviz.figures.words.stress import unstarred
from qviz.rl.planning.planner import EVALUATIONS
from qviz.rl.planning.policy_iteration import MOST_EVALUATIONS
from qviz.run import Run
from qviz.worlds import World

OPENING = (
    "It knows the rules, so no agent moves. *Step* backs up one state, and *Episode* is one "
    "*sweep* over them all."
)
FORMULA = "chance × (reward + γ × next V)"
KEY = "each line is\nchance × (reward\n+ γ × *last V*)"
MOST_LINES = 3  # Of outcomes under an action. qviz/player/styles/backup.css has room for these.
MOST_IN_BRIEF = 4
# Widths in pixels, at the smallest size of type. Past WIDEST, the type grows with the page.
WIDEST, LETTER, GAP, BEFORE_ACTIONS, SMALLEST_COLUMN = 1016, 6.6, 14, 236, 92


def backup_sentence(moment: Moment) -> str:
    if not (backup := moment.backup):
        return OPENING
    run, world = moment.run, moment.run.last_world
    doing = "Backs up" if run.algorithm.takes_max else "Evaluates"
    opening = f"*{'Improves' if backup.improving else doing}* {_place(world, backup.state)}"
    if moment.hidden:
        return f"{opening} from the last sweep's values; work out its new value."
    ending = f" {_sweep_result(moment)}" if has_finished_a_sweep(run) else ""
    changed = " Now *the world changes*." * (run.world_since == run.steps)
    return f"{opening} from the last sweep's values: {_result(moment, backup)}.{ending}{changed}"


def brief_backup_sentence(moment: Moment, is_waiting: bool) -> str:
    if not (backup := moment.backup) or not (step := moment.last):
        return "Its *Episode* is a sweep over every state."
    doing = "improves" if backup.improving else "backs up"
    did = f"*{doing}* {_place(moment.run.last_world, backup.state)}"
    when = f"Sweep {step.episode:,}, step {step.number:,}"
    return f"{when}: {'waits for the other' if is_waiting else did}."


def _place(world: World, state: int) -> str:
    return unstarred(world.place(state))


def _result(moment: Moment, backup: Backup) -> str:
    world, state, decimals = moment.run.last_world, backup.state, decimals_of(backup)
    old, new = (read_back(fixed(value, decimals)) for value in (backup.old, backup.new))
    moves = "*rises*" if new > old else "*falls*" if new < old else "stays"
    if moves == "stays" and not np.isclose(backup.old, backup.new, rtol=1e-13, atol=0):
        moves = "barely moves"
    best = moment.greedy(state)
    if len(world.choices[state]) == 1:
        return f"it has only {_listed(world, state, world.choices[state])}, and V {moves}"
    if not backup.takes_max:
        if len(backup.outcomes) == 1:
            return f"its policy takes {_listed(world, state, backup.outcomes)}, and V {moves}"
        return f"its policy picks one of *{len(backup.outcomes)} moves* at random, and V {moves}"
    if backup.improving and np.array_equal(backup.old_arrows, moment.arrows[state]):
        return f"no move beats its arrows, so they *stay*, and V {moves}"
    are_best = f"{_listed(world, state, best)} {'is' if len(best) == 1 else 'are'} best"
    if backup.improving:
        return f"{are_best}, so its arrow *flips*, and V {moves}"
    return f"{are_best if best else 'every move ties'}, and V {moves}"


def _listed(world: World, state: int, actions: Iterable[int]) -> str:
    names = [world.action_name(state, action) for action in actions]
    if len(names) > 2:
        return f"*{len(names)} moves*"
    return " and ".join(f"*{'action ' * n.isdigit()}{unstarred(n)}*" for n in names)


def has_finished_a_sweep(run: Run) -> bool:
    return bool(run.last and run.last.episode == run.finished_episodes)


def largest_change(moment: Moment) -> float:
    """In any state's value, in this sweep so far."""
    last = moment.run.memory.last_values
    return float(np.abs(moment.values - last)[moment.run.world.standable].max())


def flips(count: int) -> str:
    return f"{f'{count:,}' if count else 'no'} arrow{'s' * (count > 1)}"


def _sweep_result(moment: Moment) -> str:
    run, backup = moment.run, moment.backup
    sweep = f"Sweep {run.finished_episodes:,}"
    if backup and backup.improving:
        count = int(run.memory.flipped.sum())
        then = ", marked in gold" if count else ", so the policy is *stable*"
        return f"{sweep} flipped *{flips(count)}*{then}."
    if not run.uses("tolerance"):
        return f"{sweep} is done."
    if largest_change(moment) <= run.settings.tolerance:
        return "The values have settled, so the next sweep *improves* what it can."
    if (left := MOST_EVALUATIONS - run.memory.counts[EVALUATIONS]) <= 0:
        return "The next sweep *improves*, settled or not."
    return f"It evaluates until the values settle, or for {left} more."


def decimals_of(backup: Backup) -> int:
    read = (backup.next_value(each) for some in backup.outcomes.values() for each in some)
    return decimals_for(backup.old, backup.new, *read)


def backup_equation(moment: Moment, width: int, in_rows: bool) -> list[list[Term]]:
    """The new value, from each action's average, with its outcomes below it."""
    backup, takes_max = moment.backup, moment.run.algorithm.takes_max
    if not backup:
        new, of = Term("V", "new V(s)", "updated"), _of(takes_max, 2)
        average = Term(f"Σ {FORMULA}", "each move's average, over all that can happen", "wide")
        return [[new, of._replace(label="", text=f"← {of.text}")], [average]] if in_rows else [
            [new, BECOMES, of._replace(label=""), average]
        ]  # fmt: skip
    decimals = decimals_of(backup)
    text = "?" if moment.hidden else fixed(backup.new, decimals)
    new = Term(text, f"new V(s)\nwas {fixed(backup.old, decimals)}", "updated")
    of = _of(backup.takes_max, len(backup.outcomes))
    if not in_rows:
        return [[new, BECOMES, of, *_actions(moment, backup, min(width, WIDEST) - BEFORE_ACTIONS)]]
    actions = _actions(moment, backup, 2 * width, most=4)
    key = of._replace(text=f"← {of.text}", label="chance × (reward\n+ γ × *last V*)")
    return [[new, key], *(actions[first : first + 2] for first in range(0, len(actions), 2))]


def _of(takes_max: bool, actions: int) -> Term:
    return Term("its move" if actions == 1 else "max of" if takes_max else "mean of", KEY, "word")


def _actions(moment: Moment, backup: Backup, room: float, most: int = 99) -> list[Term]:
    """As many as there is room for, the highest first to be kept. One term stands for the rest."""
    ranked = sorted(backup.outcomes, key=lambda action: -backup.q[action])
    for space in (" ", ""):
        terms = {action: _action(moment, backup, action, space) for action in ranked}
        widths = np.cumsum([_width(term) for term in terms.values()])
        if widths[-1] <= room and len(ranked) <= most:
            return [terms[action] for action in backup.outcomes]
    count = max(min(int(np.sum(widths <= room - SMALLEST_COLUMN)), most - 1), 1)
    if not (others := [backup.q[action] for action in ranked[count:]]):
        return list(terms.values())
    kind, value = ("best", max(others)) if backup.takes_max else ("mean", fmean(others))
    label = f"the {kind} of\n{len(others)} more"
    label += "" if backup.takes_max else f",\ncounted × {len(others)}"
    rest = Term(fixed(value, decimals_of(backup)), label, "move")
    return [*(terms[action] for action in sorted(ranked[:count])), rest]


def _width(term: Term) -> float:
    longest = max(len(line.replace("*", "")) for line in term.label.split("\n"))
    return max(longest * LETTER, len(term.text) * LETTER * 1.9, SMALLEST_COLUMN - GAP) + GAP


def _action(moment: Moment, backup: Backup, action: int, space: str) -> Term:
    world, outcomes, decimals = moment.run.last_world, backup.outcomes[action], decimals_of(backup)
    is_whole = len(outcomes) <= MOST_LINES
    listed = outcomes if is_whole else outcomes[: MOST_LINES - 1]
    lines = [_line(backup, outcome, decimals).replace(" ", space) for outcome in listed]
    lines += [f"and {len(outcomes) - len(listed)} more"] * (not is_whole)
    value = "?" if moment.hidden and is_whole else fixed(backup.q[action], decimals)
    is_best = backup.takes_max and not moment.hidden and moment.arrows[backup.state, action]
    name = shortened(world.action_name(backup.state, action), LONGEST_NAME)
    name += ":" * name[-1:].isdigit()
    return Term(f"{name} {value}", "\n".join(lines), "move best" if is_best else "move")


def _line(backup: Backup, outcome: Outcome, decimals: int) -> str:
    following = f"{plain(backup.gamma)} × *{fixed(backup.next_value(outcome), decimals)}*"
    target = plain(outcome.reward) + (", ends" if outcome.done else f" + {following}")
    return f"{plain(outcome.chance)} × ({target})"


def brief_backup_equation(moment: Moment) -> list[list[Term]]:
    """Beside another learner: one action's average, and below it the new value."""
    if not (backup := moment.backup):
        of = _of(moment.run.algorithm.takes_max, 2).text
        return [
            [Term("…", "average", "plain"), EQUALS, Term("Σ chance × target", "", "wide differs")],
            [Term("V", "new V(s)", "updated"), BECOMES, Term(f"{of} the averages", "", "wide")],
        ]
    decimals, ranked = decimals_of(backup), sorted(backup.outcomes, key=lambda a: -backup.q[a])
    targets = [
        f"{plain(each.chance)}×{fixed(backup.target(each), decimals)}"
        for each in backup.outcomes[ranked[0]]
    ]
    name = shortened(moment.run.last_world.action_name(backup.state, ranked[0]), LONGEST_NAME)
    summed = Term(_some(targets, " + ", 3), f"{name}: chance × target", "wide differs")
    averages = [fixed(backup.q[action], decimals) for action in ranked]
    of = _of(backup.takes_max, len(ranked)).text
    listed = f"{of} {_some(averages, ', ', MOST_IN_BRIEF)}" if len(ranked) > 1 else averages[0]
    combined = Term(listed, "each move's average" if len(ranked) > 1 else "that average", "wide")
    new = Term(fixed(backup.new, decimals), "new V(s)", "updated")
    return [[Term(averages[0], "average", "plain"), EQUALS, summed], [new, BECOMES, combined]]


def _some(texts: list[str], between: str, most: int) -> str:
    return between.join(texts if len(texts) <= most else [*texts[: most - 1], "…"])


def against_a_sample(planner: Moment, other: Moment) -> str:
    """What the planner makes of the move that the other learner has just made."""
    step, run = other.last, other.run
    if run.algorithm.plans or not run.algorithm.has_action_values or not planner.backup:
        return f"Largest change *{plain(largest_change(planner))}*"
    if not step or not (entry := other.updated) or not planner.visits[entry]:
        return "It samples nothing"
    return f"That sample *{fixed(step.target)}*, average *{fixed(planner.q[entry])}*"
