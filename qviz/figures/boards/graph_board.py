"""A graph's world board: a node has its best value, and a greedy action a heavier arrow."""

from qviz.figures.boards.board import BLANK
from qviz.figures.boards.geometry import Point, arrowhead, joined
from qviz.figures.boards.graph_geometry import GraphGeometry
from qviz.figures.boards.world_board import WorldBoard
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK_INK
from qviz.figures.numbers import brief
from qviz.figures.traces import areas, as_typed, lines, markers
from qviz.worlds.world import Travel


class GraphBoard(WorldBoard):
    geometry: GraphGeometry
    agent_traces = ("intended", "arrival", "agent")

    @property
    def reach(self) -> float:
        return self.geometry.font * 1.3

    def traces(self) -> list[Json]:
        """The arrows' words, and the nodes, go over every line."""
        edges, heads, *nodes = self.backdrop()
        scenery, palette = self.scenery, self.palette
        return [
            lines("trail", palette.agent, 8, opacity=0.3),
            lines("intended", palette.agent, 12),
            edges,
            heads,
            lines("greedy", palette.text, 2.8),
            areas("greedy heads", palette.text),
            *self.path.traces(),
            *nodes,
            *scenery.fixtures(),
            *scenery.labels(),
            *self.live_traces(),
        ]

    def live_traces(self) -> list[Json]:
        agent = {"size": self.geometry.font + 3, "color": self.palette.agent}
        return [
            lines("arrival", self.palette.agent, 5),
            markers("agent", agent | {"line": {"color": DARK_INK, "width": 2}}),
            *self.planner_traces(),
            *self.number_traces(),
            *self.crosses(),
        ]

    def cross_at(self, state: int, action: int, is_alone: bool) -> Point:
        return self.geometry.wedge(state, action)[1]

    def note_at(self, state: int, length: int, value: float) -> Point | None:
        (x, y), _, height = self.geometry.plan.nodes[state]
        return x, y - height / 2 - 11

    def note_ink(self, value: float) -> str:
        return self.palette.source

    def value_marks(self, state: int, value: float | None, arrows: list[int]) -> dict[str, Json]:
        geometry, shade = self.geometry, self.scale.shade(value or 0)
        marks = {f"shade {shade}": self.box(state)} if shade else {}
        if edges := [line for a in arrows for line in geometry.arrows[state, a].values()]:
            marks["greedy"] = joined(edges)
            marks["greedy heads"] = joined(arrowhead(line, geometry.font * 0.4) for line in edges)
        (x, y), gap = geometry.centre(state), geometry.font * 0.58
        words = [as_typed(geometry.plan.names[state]), BLANK if value is None else brief(value, 3)]
        return marks | self.numbers(state, [(x, y - gap), (x, y + gap)], words, [shade] * 2, [0])

    def draw_agent(
        self, travel: Travel | None, solid: int, faint: int | None, *greedy: int
    ) -> dict[str, Json]:
        """It sits on a corner of its node, which leaves the words clear."""
        places = {state: 0.35 for state in [faint] if state is not None} | {solid: 1}
        nodes = [self.geometry.plan.nodes[state] for state in places]
        x = tuple(node.centre[0] - node.width * 0.49 for node in nodes)
        y = tuple(node.centre[1] - node.height * 0.49 for node in nodes)
        return {
            "agent": {"x": x, "y": y, "marker.opacity": tuple(places.values())},
            "arrival": joined([self.geometry.box(solid, -1)]),
        } | ({"intended": joined([self.geometry.stroke(travel)])} if travel else {})
