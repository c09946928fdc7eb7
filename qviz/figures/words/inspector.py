"""One cell up close: its values, their Q*, and the updates that made them."""

from collections import deque

from qviz.figures.backup import outcomes_of
from qviz.figures.canvas import Canvas, Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed, plain
from qviz.figures.words.table import action_title
from qviz.run import Run
from qviz.run.history import Revision

UPDATES_LISTED = 20


class Inspector:
    panel = "inspector"

    def __init__(self, run: Run, state: int, with_exact: bool = True) -> None:
        self.state, self._with_exact = state, with_exact
        self._row = run.row(state)
        self._updates = [
            deque(map(_listed, revisions), UPDATES_LISTED)
            for revisions in run.revisions(state, UPDATES_LISTED)
        ]

    def note(self, run: Run) -> None:
        """Record the step just taken. Call this after every step."""
        before, self._row = self._row, run.row(self.state)
        for action in self._row.touched_since(before):
            self._updates[action].append(_listed(self._row.revision_since(before, action)))

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        run = moment.run
        tables = {title: run.table(title)[self.state] for title in run.algorithm.captions.tables}
        exact = "true" if run.algorithm.evaluates else "Q*"
        has_actions = run.algorithm.has_action_values
        for action in run.world.choices[self.state][: None if has_actions else 1]:
            entry, listed = (self.state, action), self._updates[action]
            column = {
                "action": action_title(run.world, action, self.state) if has_actions else "V",
                "name": run.world.action_name(*entry) if has_actions else "V",
                "value": fixed(moment.q[entry]),
                "exact": f"{exact} {fixed(moment.exact_q[entry])}" if self._with_exact else "",
                "tables": [f"{title} {_written(row[action])}" for title, row in tables.items()],
                "updates": list(reversed(listed)),
                "footnote": _footnote(moment, *entry),
            }
            canvas.draw(self.panel, action, {"columns": column})


def _written(number: float) -> str:
    return fixed(number) if isinstance(number, float) else f"{number:,}"


def _footnote(moment: Moment, state: int, action: int) -> str:
    world, algorithm = moment.run.world, moment.run.algorithm
    if algorithm.plans:
        return "\n".join(
            f"{plain(chance)}: reward {plain(reward)}, {'ends' if done else world.place(to)}"
            for chance, reward, to, done in outcomes_of(world, state, action)
        )
    if not algorithm.has_action_values:
        return f"times visited: {moment.visits[state].sum():,}"
    count = moment.visits[state, action]
    return f"times tried: {count:,}" if count else "not tried yet"


def _listed(revision: Revision) -> Json:
    decimals = decimals_for(revision.old, revision.new)
    change = f"{fixed(revision.old, decimals)} → {fixed(revision.new, decimals)}"
    return {"step": revision.step, "change": change}
