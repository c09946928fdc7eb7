"""Every state's numbers in full: the rows of the plain Q-table, and a cell's hover card."""

from collections.abc import Sequence

from qviz.figures.boards.value_board import UNTRIED
from qviz.figures.boards.views import ValueView
from qviz.figures.canvas import Canvas, Json
from qviz.figures.colours import Palette, ValueScale, fill, inks
from qviz.figures.moment import Moment
from qviz.figures.numbers import fixed
from qviz.worlds import World


def action_title(world: World, action: int, state: int | None = None) -> str:
    """Such as "↑ up". In a given state it may have another name, such as "exit"."""
    name = world.actions[action] if state is None else world.action_name(state, action)
    return f"{world.symbol(action)} {name}".lstrip() if name == world.actions[action] else name


class TableRows:
    panel = "table"

    def __init__(self, world: World, palette: Palette, scale: ValueScale, view: ValueView) -> None:
        self.world, self.palette, self.scale, self.view = world, palette, scale, view
        self._inks = inks(palette)

    def describe(self) -> Json:
        world, states = self.world, self.world.standable.nonzero()[0].tolist()
        actions = [action_title(world, action) for action in range(len(world.actions))]
        return {
            "title": self.view.title,
            "actions": ["V"] if self.view.by_state else actions,
            "places": {state: world.place(state) for state in states},
        }

    def paint(self, canvas: Canvas, moment: Moment, changed: Sequence[int]) -> None:
        for state in changed:
            canvas.draw(self.panel, state, {"rows": self.row(moment, state)})
        canvas.draw(self.panel, "step", {"focus": self.focus(moment)})

    def row(self, moment: Moment, state: int) -> Json:
        """An action that is not offered has no text. `only` names an exit's or a jump's action."""
        (values, known, best), offered = self.view.entries(moment, state), self.world.choices[state]
        if self.view.by_state:
            values, known, best, offered = [values[offered[0]]], [any(known)], [], [0]
        shades = list(map(self.view.shading(self.scale).shade, values))
        write = "{:,.0f}".format if self.view.counts else fixed
        texts = [""] * len(values)
        for action in offered:
            texts[action] = write(values[action]) if known[action] else UNTRIED
        name = self.world.action_name(state, offered[0])
        is_usual = self.view.by_state or name == self.world.actions[offered[0]]
        return {
            "texts": texts,
            "fills": [fill(self.palette, shade) for shade in shades],
            "inks": [self._inks[shade] for shade in shades],
            "best": best,
        } | ({} if is_usual else {"only": name})

    def focus(self, moment: Moment) -> Json:
        """The agent's state, the entries to outline, and the layer that the boards show."""
        step, (updated, sources) = moment.last, self.view.outlines(moment)
        written = [updated] if updated else []
        read = [(step.next_state, action) for action in sources] if step else []
        if (lit := moment.lit) and self.view.is_learned and not updated:
            written, read = self._whole_rows([lit.state]), self._whole_rows(lit.sources)
        has_row = self.world.standable  # A wall may have just been painted on the last move.
        is_on_backup = moment.backup and has_row[moment.shown_state]
        return {
            "current": moment.shown_state if is_on_backup else moment.run.state,
            "updated": [entry for entry in written if has_row[entry[0]]],
            "source": [list(entry) for entry in read if has_row[entry[0]]],
            "layer": moment.layer,
        }

    def _whole_rows(self, states: Sequence[int]) -> list[tuple[int, int]]:
        return [(state, column) for state in states for column in self.columns(state)]

    def columns(self, state: int) -> list[int]:
        """Those in which a state's row has a number."""
        return [0] if self.view.by_state else self.world.choices[state]
