"""Every state's numbers in full: the rows of the plain Q-table, and a cell's hover card."""

from qviz.figures.boards.value_board import UNTRIED
from qviz.figures.boards.views import ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import SHADES, Palette, ValueScale, fill, ink
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed
from qviz.worlds import World
from qviz.worlds.grid import ARROWS


class TableRows:
    panel = "table"

    def __init__(self, world: World, palette: Palette, scale: ValueScale, view: ValueView) -> None:
        self.world, self.palette, self.scale, self.view = world, palette, scale, view
        shades = range(-SHADES, SHADES + 1)
        self._fills, self._inks = ({n: of(palette, n) for n in shades} for of in (fill, ink))

    def describe(self) -> Json:
        states = self.world.standable.nonzero()[0].tolist()
        return {
            "title": self.view.title,
            "actions": [
                f"{arrow} {name}" for arrow, name in zip(ARROWS, self.world.actions, strict=True)
            ],
            "places": {state: self.world.place(state) for state in states},
        }

    def paint_cell(self, canvas: Canvas, moment: Moment, state: int) -> None:
        canvas.draw(self.panel, state, {"rows": self.row(moment, state)})

    def paint_step(self, canvas: Canvas, moment: Moment) -> None:
        canvas.draw(self.panel, "step", {"focus": self.focus(moment)})

    def row(self, moment: Moment, state: int) -> Json:
        entries = self.view.entries(moment, state)
        shades = list(map(self.view.shading(self.scale).shade, entries.values))
        write = "{:,}".format if self.view.counts else fixed
        return {
            "texts": [
                write(value) if known else UNTRIED
                for value, known in zip(entries.values, entries.known, strict=True)
            ],
            "fills": [self._fills[shade] for shade in shades],
            "inks": [self._inks[shade] for shade in shades],
            "best": entries.best,
        }

    def focus(self, moment: Moment) -> Json:
        """The agent's state, and the entries to outline."""
        step, (updated, sources) = moment.last, self.view.outlines(moment)
        return {
            "current": moment.run.state,
            "updated": [updated] if updated else [],
            "source": [[step.next_state, action] for action in sources] if step else [],
        }
