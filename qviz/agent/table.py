"""The Q that a student's code is given."""

from numbers import Integral
from typing import Any

import numpy as np

WHAT_Q_IS = (
    "Q has a row for every state already. Q[state] holds a value for each action, and "
    "Q[state][action] is one of them. States and actions are whole numbers, from 0. A loop over "
    "Q[state] gives its values, and one over Q[state].keys() its actions."
)


class StudentTable(np.ndarray):
    """A Q-table that works as an array, as nested lists or as a dict: tutorials use all three."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """The max or sum of a row is a number. NumPy would make it a table of no dimensions."""
        return super().__array_wrap__(array, context, return_scalar) if array.ndim else array[()]

    def __contains__(self, key: Any) -> bool:
        """As in a dict, for a state, a (state, action) pair, or an action of a row."""
        places = key if isinstance(key, tuple) else (key,)
        if not all(isinstance(place, Integral) for place in places):
            return super().__contains__(key)
        return all(0 <= place < size for place, size in zip(places, self.shape, strict=False))

    def __bool__(self) -> bool:
        """As for a list, `if Q[state]` asks whether there are any values."""
        return bool(self.size) if self.ndim and self.dtype == float else super().__bool__()

    def index(self, value: float) -> int:
        return list(self).index(value)

    def count(self, value: float) -> int:
        return list(self).count(value)

    def get(self, key: Any, default: Any = None) -> Any:
        """Every entry exists from the start, so the default is never needed."""
        return self[key]

    setdefault = get

    def keys(self) -> list[int]:
        return list(range(len(self)))

    def values(self) -> list[Any]:
        return list(self)

    def items(self) -> list[tuple[int, Any]]:
        return list(enumerate(self))


def is_about_the_table(error: BaseException) -> bool:
    """True if Python's message names this class, or NumPy's refuses an index."""
    return any(words in str(error) for words in (f"'{StudentTable.__name__}'", "are valid indices"))
