"""How large a Q-table is, and how large a network, in problems of several sizes."""

from html import escape
from math import log10

from qviz.algorithms.network_inputs import inputs_of
from qviz.rl.network import count_weights
from qviz.run import Recipe
from qviz.settings import SETTINGS

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# States, moves in a state, and a network's inputs and outputs.
LARGER_PROBLEMS = {
    "Taxi": (500, 6, 4, 6),
    "A screen of 84×84 grey pixels": (256 ** (84 * 84), 18, 84 * 84, 18),
    "Chess": (10**44, 35, 12 * 64, 64 * 64),
}


def size_table(recipe: Recipe) -> str:
    """An HTML table of Q-table entries against network weights, here and in larger problems."""
    world = recipe.world
    inputs = inputs_of(world, SETTINGS["inputs"].written(recipe.settings.inputs)).shape[1]
    here = int(world.standable.sum()), len(world.actions), inputs, len(world.actions)
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{amount(states)}</td><td>{amount(states * moves)}</td>"
        f"<td>{amount(count_weights(shown, outputs))}</td></tr>"
        for name, (states, moves, shown, outputs) in ({world.name: here} | LARGER_PROBLEMS).items()
    )
    head = "<td></td><th>States</th><th>Table entries</th><th>Network weights</th>"
    return f'<table class="qviz-scores"><thead>{head}</thead><tbody>{rows}</tbody></table>'


def amount(count: int) -> str:
    """In full, or as the nearest power of ten."""
    if count < 10**9:
        return f"{count:,}"
    return "about 10" + str(round(log10(count))).translate(SUPERSCRIPTS)
