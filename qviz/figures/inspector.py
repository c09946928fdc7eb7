"""One cell up close: its four values, their Q*, and the updates that made them."""

from collections import deque

from qviz.figures.canvas import Canvas, Json
from qviz.figures.moment import Moment
from qviz.figures.numbers import decimals_for, fixed
from qviz.run import Run, Step
from qviz.worlds.grid import ARROWS

UPDATES_LISTED = 20


class Inspector:
    panel = "inspector"

    def __init__(self, run: Run, state: int) -> None:
        self.state = state
        self._updates = [
            deque(map(_listed, steps), UPDATES_LISTED)
            for steps in run.updates(state, UPDATES_LISTED)
        ]

    def note(self, step: Step) -> None:
        """Hear of each step taken after this was made."""
        if step.state == self.state:
            self._updates[step.action].append(_listed(step))

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        if state != self.state:
            return
        for action, name in enumerate(moment.run.world.actions):
            count, listed = int(moment.visits[state, action]), self._updates[action]
            earlier = count - len(listed)
            column = {
                "action": f"{ARROWS[action]} {name}",
                "value": fixed(moment.q[state, action]),
                "exact": fixed(moment.solution.q[state, action]) if moment.solution else "none",
                "updates": list(reversed(listed)),
                "footnote": f"{earlier:,} more before these"
                if earlier
                else ""
                if count
                else "not tried yet",
            }
            canvas.draw(self.panel, action, {"columns": column})


def _listed(step: Step) -> Json:
    decimals = decimals_for(step.old, step.new)
    change = f"{fixed(step.old, decimals)} → {fixed(step.new, decimals)}"
    return {"step": step.number, "change": change}
