"""A step in words, and its update with the numbers filled in. It formats; it never recomputes."""

from typing import NamedTuple

from qviz.algorithms.policy import BROKE_TIE, BY_HAND, EXPLOITED, EXPLORED
from qviz.figures.canvas import Canvas
from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed, rate
from qviz.run import Step
from qviz.worlds.dynamics import travel
from qviz.worlds.grid import ACTIONS, Grid

# Words between stars are shown in bold.
INVITATION = "Press *Step* to see one update, or *Play*. The arrow keys steer the agent by hand."
CHOICES = {
    EXPLOITED: "*Exploited:* chose its best move, *{action}*, in {place}",
    BROKE_TIE: "*Exploited:* broke a tie for *{action}* in {place}",
    EXPLORED: "*Explored:* chose *{action}* at random in {place}",
    BY_HAND: "*Steered by hand:* went *{action}* in {place}",
}
SIDES = ("upward", "to the right", "downward", "to the left")


class Term(NamedTuple):
    """One column of the equation. Its role decides its colour."""

    text: str
    label: str = ""
    role: str = "operator"


def sentence(grid: Grid, step: Step) -> str:
    """How the move was chosen, what came of it, and what that did to its value."""
    choice = CHOICES[step.why].format(action=ACTIONS[step.action], place=grid.place(step.state))
    *clauses, final = [choice, *_events(grid, step)]
    return f"{', '.join(clauses)}{', and ' if clauses else ''}{final}; {_effect(step)}."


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


def _effect(step: Step) -> str:
    if step.alpha == 0:
        return "α is 0, so nothing is learned"
    if step.new == step.old:
        return "just as expected, so the value stays"
    decimals = _decimals(step)
    if round(step.td_error, decimals) == 0:
        return "almost as expected, so the value barely moves"
    if step.td_error > 0:
        return "better than expected, so the value *rises*"
    return "worse than expected, so the value *falls*"


def _decimals(step: Step) -> int:
    return decimals_for(step.old, step.new, step.reward, step.next_value)


def equation(step: Step | None) -> list[Term]:
    """new ← old + α × [reward + γ × best next − old], then the target and TD error within it."""
    if step is None:
        new, old, alpha, reward, gamma, following = "Q", "Q", "α", "r", "γ", "max Q′"
        target = td_error = "…"
    else:
        decimals = _decimals(step)
        new, old, reward, following, target = (
            fixed(value, decimals)
            for value in (step.new, step.old, step.reward, step.next_value, step.target)
        )
        td_error = fixed(step.td_error, decimals, signed=True)
        alpha, gamma = rate(step.alpha), rate(step.gamma)
    return [
        Term(new, "new Q(s,a)", "updated"),
        Term("←"),
        Term(old, "old Q(s,a)", "updated"),
        Term("+"),
        Term(alpha, "α" if step else "learning rate", "rate"),
        Term("× ["),
        Term(reward, "reward", "reward"),
        Term("+"),
        Term(gamma, "γ" if step else "discount", "rate"),
        Term("×"),
        Term(following, "nothing follows" if step and step.done else "best next value", "source"),
        Term("−"),
        Term(old, "old Q(s,a)", "updated"),
        Term("]"),
        Term(target, "target", "aside"),
        Term(td_error, "TD error", "aside"),
    ]


class Story:
    panel = "story"

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        run, step = moment.run, moment.last
        texts, labels, roles = zip(*equation(step), strict=True)
        told = {
            "sentence": sentence(run.world.grid, step) if step else INVITATION,
            "terms": texts,
            "episode": step.episode if step else 1,
            "finished": run.finished_episodes,
            "epsilon": fixed(run.epsilon),
        }
        canvas.draw(self.panel, "step", {"told": told, "form": {"labels": labels, "roles": roles}})
