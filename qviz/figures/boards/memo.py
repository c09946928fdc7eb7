"""Caches a board's shapes, and shares them among boards of the same type, size and palette."""

from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakMethod, WeakValueDictionary

from qviz.figures.canvas import Json

MOST_CACHED = 2000  # Values change at every step, but a cell has only a few shapes.

Drawer = Callable[..., Json]


class MarkCache(dict[tuple[Any, ...], Json]):
    """Marks by arguments. It is freed when the last board that uses it is."""


_caches: WeakValueDictionary[Hashable, MarkCache] = WeakValueDictionary()


def memoised(method: Drawer, cache_key: Hashable) -> Drawer:
    """Cache a drawing method, whose result must depend only on `cache_key` and its arguments.

    The cached marks are shared, so callers must not change them.
    """
    cache = _caches.setdefault((method.__name__, cache_key), MarkCache())
    weak = WeakMethod(method)  # So that a dropped board is freed at once.

    def cached(*arguments: Any) -> Json:
        if (marks := cache.get(arguments)) is None:
            if len(cache) >= MOST_CACHED:
                cache.clear()
            draw = weak()
            assert draw
            marks = cache[arguments] = draw(*arguments)
        return marks

    return cached
