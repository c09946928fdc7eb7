"""Shapes that a board has worked out, shared with every other board of the same look."""

from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakMethod, WeakValueDictionary

from qviz.figures.canvas import Json

MOST_KEPT = 1000  # Values change at every step, but their shades and arrows seldom do.

Drawer = Callable[..., dict[str, Json]]


class Kept(dict[tuple[Any, ...], dict[str, Json]]):
    """It goes when the last board that uses it does."""


_kept: WeakValueDictionary[Hashable, Kept] = WeakValueDictionary()


def remembered(method: Drawer, look: Hashable) -> Drawer:
    """The marks depend only on `look` and the arguments. They are shared, so never change them."""
    kept = _kept.setdefault((method.__name__, look), Kept())
    weak = WeakMethod(method)  # So that a dropped board is freed at once.

    def recall(*arguments: Any) -> dict[str, Json]:
        if (marks := kept.get(arguments)) is None:
            if len(kept) >= MOST_KEPT:
                kept.clear()
            draw = weak()
            assert draw
            marks = kept[arguments] = draw(*arguments)
        return marks

    return recall
