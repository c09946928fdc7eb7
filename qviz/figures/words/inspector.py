"""One cell up close: its values, their Q*, and the updates that made them."""

from collections import deque

from qviz.figures.canvas import Canvas, Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed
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
        for action in run.world.choices[self.state]:
            entry, listed = (self.state, action), self._updates[action]
            count = int(moment.visits[entry])
            column = {
                "action": action_title(run.world, action, self.state),
                "name": run.world.action_name(*entry),
                "value": fixed(moment.q[entry]),
                "exact": f"Q* {fixed(moment.exact_q[entry])}" if self._with_exact else "",
                "tables": [f"{title} {fixed(row[action])}" for title, row in tables.items()],
                "updates": list(reversed(listed)),
                "footnote": f"times tried: {count:,}" if count else "not tried yet",
            }
            canvas.draw(self.panel, action, {"columns": column})


def _listed(revision: Revision) -> Json:
    decimals = decimals_for(revision.old, revision.new)
    change = f"{fixed(revision.old, decimals)} → {fixed(revision.new, decimals)}"
    return {"step": revision.step, "change": change}
