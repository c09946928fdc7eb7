"""How the app offers and explains Expected SARSA. The rule is in qviz/rl/expected_sarsa.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail
from qviz.rl.expected_sarsa import RULE
from qviz.rl.rule import Memory, Transition


def explain(memory: Memory, move: Transition) -> Detail:
    if move.done or move.epsilon == 0:
        return Detail()
    effect = "it averages what may come next, and the value {moves}"
    return Detail(effect, sources=range(memory.visits.shape[1]))


ALGORITHM = Algorithm(
    name="expected-sarsa",
    title="Expected SARSA",
    summary="SARSA without the luck of the draw: it averages over its next move.",
    order=3,
    rule=RULE,
    captions=Captions(explain, next_symbol="E[Q′]", next_label="mean next value"),
)
