"""A graph's nodes, arrows and words."""

from qviz.figures.boards.geometry import (
    SMALLEST_FONT,
    Point,
    arrowhead,
    joined,
    rectangle,
    text_width,
)
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.boards.graph_labels import branch_label
from qviz.figures.boards.graph_plan import Box
from qviz.figures.boards.scenery import Scenery
from qviz.figures.canvas import Json
from qviz.figures.colours import Palette
from qviz.figures.traces import areas, as_typed, lines, texts

MOST_STARTS_MARKED = 3


class GraphScenery(Scenery):
    def __init__(self, geometry: GraphGeometry, palette: Palette) -> None:
        self.geometry, self.world, self.palette = geometry, geometry.world, palette
        self._states = range(len(self.world.standable))

    def floor(self, with_values: bool = False) -> list[Json]:
        geometry, palette = self.geometry, self.palette
        arrows = [line for branches in geometry.arrows.values() for line in branches.values()]
        heads = joined(arrowhead(line, geometry.font * 0.3) for line in arrows)
        chips = [geometry.wedge(*move) for move in geometry.chips] * with_values
        return [
            lines("edges", palette.muted, 1.3, **joined(arrows)),
            areas("edge heads", palette.muted, **heads),
            areas("floor", palette.neutral, **joined([*map(geometry.box, self._states), *chips])),
        ]

    def fixtures(self, with_values: bool = False) -> list[Json]:
        geometry, colour = self.geometry, self.palette.muted
        rings = [geometry.box(s, 3) for s in self._states if not self.world.standable[s]]
        traces = [
            lines("borders", colour, 1.5, **joined([*map(geometry.box, self._states), *rings]))
        ]
        chips = joined(geometry.wedge(*move) for move in geometry.chips)
        return traces + [lines("chip borders", colour, 1, **chips)] * with_values

    def labels(self, with_values: bool = False) -> list[Json]:
        """The board of values fills its own chips, and the world board writes in its own nodes."""
        geometry, palette = self.geometry, self.palette
        named = (s for s in self._states if with_values or not self.world.standable[s])
        names = {geometry.centre(state): geometry.plan.names[state] for state in named}
        traces = _written("names", names, geometry.font, palette.text, 700)
        if with_values:
            return traces
        labels = geometry.plan.labels
        worded = [move for move in labels if labels[move] and geometry.has_words(*move)]
        actions = {geometry.wedge_label(*move): labels[move] for move in worded}
        chips = joined(geometry.wedge(*move) for move in worded)
        notes = self._notes()
        centres = {box.centre: words for box, words in notes.items()}
        return [
            areas("chips", palette.neutral, **chips),
            areas("behind notes", palette.background, **joined(rectangle(*box) for box in notes)),
            *_written("actions", actions, geometry.font, palette.text),
            *_written("notes", centres, SMALLEST_FONT, palette.muted),
            *traces,
        ]

    def _notes(self) -> dict[Box, str]:
        """Each fork's chances, and the word "start", wherever there is room for them."""
        geometry, wanted = self.geometry, []
        starts = self.world.mdp.start.nonzero()[0].tolist()
        for (x, y), _, height in (geometry.plan.nodes[state] for state in starts):
            wanted += [("start", (x, y + height / 2 + 12))] * (len(starts) <= MOST_STARTS_MARKED)
        for move, branches in geometry.arrows.items():
            for target, line in branches.items() if len(branches) > 1 else ():
                fork = line.index(geometry.wedge_label(*move))
                wanted.append(
                    (branch_label(self.world, *move, target), line[(fork + len(line)) // 2])
                )
        taken: list[Box] = [*geometry.plan.nodes, *geometry.chips.values()]
        notes = {}
        for words, point in wanted:
            size = text_width(len(words), SMALLEST_FONT) + 6, SMALLEST_FONT
            if box := geometry.free_box(Box(point, *size), taken, rings=4):
                taken.append(box)
                notes[box] = words
        return notes


def _written(
    name: str, words: dict[Point, str], size: int, colour: str, weight: int = 400
) -> list[Json]:
    if not words:
        return []
    (x, y), text = zip(*words, strict=True), list(map(as_typed, words.values()))
    return [texts(name, size, colour, x=x, y=y, text=text, textfont={"weight": weight})]
