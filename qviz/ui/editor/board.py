"""The board that is painted on, with the best policy for the world as it is now."""

from functools import lru_cache

from qviz.figures.boards.geometry import Geometry
from qviz.figures.boards.solved import solved_figure
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK, LIGHT
from qviz.figures.words.verdict import verdict
from qviz.saved.link import address_for, world_query
from qviz.ui.components import EDITOR, message_from, mount
from qviz.ui.editor.desk import Desk
from qviz.ui.editor.edits import Edit, EditBatch
from qviz.ui.page import show_problem, show_text
from qviz.worlds import DEFAULT_WORLD, GridWorld
from qviz.worlds.grid import Tile
from qviz.worlds.reader import built_in


def listen(desk: Desk, brush: Tile) -> None:
    if not (sent := message_from(EDITOR)):
        return
    batch = EditBatch.read(sent)
    if not desk.screen and batch.draft != desk.id and not desk.draft.can_undo:
        desk.restore(batch.packed)  # The server has restarted, or never saw it.
    desk.screen = batch.screen
    for edit in batch.edits:
        if edit.number > desk.last_edit:
            desk.last_edit = edit.number
            _make(desk, edit, brush)


def _make(desk: Desk, edit: Edit, brush: Tile) -> None:
    draft, width = desk.draft, desk.draft.world.grid.width
    match edit.action:
        case "paint":
            cells = [row * width + column for row, column in edit.cells if column < width]
            desk.attempt(draft.paint, cells, brush, otherwise="Not painted:")
        case "type":
            desk.attempt(draft.type, edit.text)
        case "undo":
            desk.attempt(draft.undo)
        case "redo":
            desk.attempt(draft.redo)


def show(desk: Desk) -> None:
    world, gamma = desk.draft.world, desk.draft.gamma
    untouched = world == built_in(DEFAULT_WORLD) and not (
        desk.draft.can_undo or desk.draft.can_redo
    )
    link = world_query(world)
    data = {
        "draft": desk.id,
        "lastEdit": desk.last_edit,
        "address": "" if untouched else address_for(link),
        "link": link,
        "text": desk.draft.text,
        "hasMistake": bool(desk.draft.mistake),
        "picture": _picture(world, gamma, *desk.screen) if desk.screen else None,
    }
    mount(EDITOR, data)

    facts, warnings = verdict(world, gamma)
    if warnings:
        show_problem("Take care:", " ".join(warnings))
    else:
        show_text(facts)


@lru_cache(maxsize=8)
def _picture(world: GridWorld, gamma: float, width: int, height: int, dark: bool) -> Json:
    geometry = Geometry.fit(world.grid, width, height)
    figure = solved_figure(world, gamma, geometry, DARK if dark else LIGHT)
    return {"geometry": geometry.describe(), "figure": figure}
