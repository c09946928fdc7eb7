"""The buttons and keys that move the agent by hand."""

from functools import lru_cache

from qviz.figures.canvas import Json
from qviz.worlds import MapWorld, World
from qviz.worlds.grid import DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, STAY, UP, UP_LEFT, UP_RIGHT

# In the order of the buttons. The digits lie as they do on a number pad.
KEYS = {
    LEFT: ("ArrowLeft", "4"), UP_LEFT: ("7",), UP: ("ArrowUp", "8"), UP_RIGHT: ("9",), STAY: ("5",),
    DOWN_LEFT: ("1",), DOWN: ("ArrowDown", "2"), DOWN_RIGHT: ("3",), RIGHT: ("ArrowRight", "6"),
}  # fmt: skip
MOST_DIGITS = 9


def steering(world: World, state: int) -> Json:
    """The Steering of qviz/player/input/steering.js. On a map it is the same in every state."""
    return _on_a_map(world.layout) if isinstance(world, MapWorld) else _on_a_graph(world, state)


@lru_cache(maxsize=16)
def _on_a_map(world: World) -> Json:
    order, moves = [*KEYS, None], []
    for action in sorted(range(len(world.actions)), key=lambda a: order.index(world.directions[a])):
        direction, sign = world.directions[action], world.symbol(action)
        keys = (sign.replace("−", "-"),) if direction is None else KEYS[direction]
        moves.append(_move(world, action, keys, None if direction == STAY else direction))
    return {"moves": moves, "needsARow": len(moves) > 4}


@lru_cache(maxsize=256)
def _on_a_graph(world: World, state: int) -> Json:
    moves = []
    for number, action in enumerate(world.choices[state], 1):
        direction = world.directions[action]
        arrow = KEYS[direction][:1] if direction in (UP, RIGHT, DOWN, LEFT) else ()
        moves.append(_move(world, action, (*arrow, *[str(number)] * (number <= MOST_DIGITS)), None))
    return {"moves": moves, "needsARow": True}


def _move(world: World, action: int, keys: tuple[str, ...], direction: int | None) -> Json:
    return {"action": action, "name": world.actions[action], "keys": keys, "direction": direction}
