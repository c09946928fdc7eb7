"""The board that is painted on, with the best policy for the world as it is now."""

from functools import lru_cache

from qviz.figures.boards.arrangement import fit
from qviz.figures.boards.graph_geometry import is_drawn
from qviz.figures.boards.solved import solved_figure
from qviz.figures.canvas import Json
from qviz.figures.colours import DARK, LIGHT
from qviz.figures.traces import figure, pixel_axes
from qviz.figures.words.world_report import world_report
from qviz.saved.link import address_for, world_query
from qviz.ui.components import EDITOR, message_from, mount
from qviz.ui.editor.edits import Edit, EditBatch
from qviz.ui.editor.state import EditorState
from qviz.ui.page import show_problem, show_text
from qviz.worlds import DEFAULT_WORLD, GridWorld, World
from qviz.worlds.catalogue import built_in
from qviz.worlds.grid import Tile


def listen(editor: EditorState, brush: Tile) -> None:
    if not (sent := message_from(EDITOR)):
        return
    batch = EditBatch.read(sent)
    if not editor.screen and batch.draft != editor.id and not editor.draft.can_undo:
        editor.restore(batch.packed)  # From the page's address, at first or after a restart.
    editor.screen = batch.screen
    for edit in batch.edits:
        if edit.number > editor.last_edit:
            editor.last_edit = edit.number
            _make(editor, edit, brush)


def _make(editor: EditorState, edit: Edit, brush: Tile) -> None:
    draft = editor.draft
    match edit.action:
        case "paint" if isinstance(draft.world, GridWorld):
            width = draft.world.grid.width
            cells = [row * width + column for row, column in edit.cells if column < width]
            editor.attempt(draft.paint, cells, brush, otherwise="Not painted:")
        case "type":
            editor.attempt(draft.type, edit.text)
        case "undo":
            editor.attempt(draft.undo)
        case "redo":
            editor.attempt(draft.redo)


def show(editor: EditorState) -> None:
    world, gamma = editor.draft.world, editor.draft.gamma
    untouched = world == built_in(DEFAULT_WORLD) and not (
        editor.draft.can_undo or editor.draft.can_redo
    )
    link = world_query(world)
    data = {
        "draft": editor.id,
        "lastEdit": editor.last_edit,
        "address": "" if untouched else address_for(link),
        "link": link,
        "text": editor.draft.text,
        "hasMistake": bool(editor.draft.mistake),
        "picture": _picture(world, gamma, *editor.screen) if editor.screen else None,
    }
    mount(EDITOR, data)

    facts, warnings = world_report(world, gamma)
    if warnings:
        show_problem("Take care:", " ".join(warnings))
    else:
        show_text(facts)


@lru_cache(maxsize=8)
def _picture(world: World, gamma: float, width: int, height: int, dark: bool) -> Json:
    """Only a grid has a geometry, since only a grid can be painted on."""
    if not is_drawn(world):
        return {"geometry": None, "figure": figure([], width, 10, **pixel_axes(width, 10))}
    geometry = fit(world, width, height)
    return {
        "geometry": geometry.describe() if isinstance(world, GridWorld) else None,
        "figure": solved_figure(world, gamma, geometry, DARK if dark else LIGHT),
    }
