"""What stands beside a lesson's text: the live board, and any extra table."""

from urllib.parse import urlencode

from qviz.figures.canvas import Json
from qviz.figures.sizes import size_table
from qviz.lessons.lesson import Lesson
from qviz.run import Recipe
from qviz.saved import Bookmark
from qviz.saved.link import write_query
from qviz.worlds.generate import room_or_maze


def preset_for(lesson: Lesson, may_try: bool) -> Json:
    """A Preset, as in qviz/player/types.js. The board is locked until they may try it."""
    look = {"show": ",".join(lesson.show), "view": lesson.view, "chart": lesson.chart}
    if lesson.relearn and may_try:
        look |= {"relearn": "on", "episodes": str(lesson.relearn)}
    run = write_query(Bookmark(lesson.recipe, versus=lesson.versus))
    # A slider for the very setting in which two learners differ moves only the first.
    differing = lesson.versus.settings_unlike(lesson.recipe) if lesson.versus else {}
    return {
        "lesson": lesson.key,
        "link": f"{urlencode({name: text for name, text in look.items() if text})}&{run}",
        "buttons": [*lesson.buttons, "share", "present"] if may_try else ["share"],
        "algorithms": lesson.algorithms if may_try else (),
        "settings": lesson.controls if may_try else (),
        "learner": 0 if differing.keys() & lesson.controls else None,
        "withExact": "chart" in lesson.show or lesson.view in ("exact", "error"),
    }


def tabs_for(lesson: Lesson) -> list[Json]:
    """The first is shown at the start. One with only a title shows the live board."""
    if lesson.extra == "sizes":
        room = Recipe(world := room_or_maze(15, False, 1), "dqn", world.settings_with())
        return [{"title": "The board"}, {"title": "Sizes", "html": size_table(room)}]
    return []
