"""How the app offers and explains Expected SARSA. The rule is in qviz/rl/expected_sarsa.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail
from qviz.algorithms.families import ONE_STEP
from qviz.rl.expected_sarsa import RULE
from qviz.rl.policy import EPSILON_GREEDY
from qviz.rl.rule import Memory, Transition
from qviz.rl.settings import Settings


def explain(memory: Memory, move: Transition, settings: Settings) -> Detail:
    if move.done or (move.epsilon == 0 and settings.explore == EPSILON_GREEDY):
        return Detail()
    effect = "it averages what may come next, and the value {moves}"
    return Detail(effect, sources=range(memory.visits.shape[1]))


ALGORITHM = Algorithm(
    name="expected-sarsa",
    title="Expected SARSA",
    summary="SARSA without the luck of the draw: it averages over its next move.",
    family=ONE_STEP,
    order=3,
    rule=RULE,
    captions=Captions(explain, next_symbol="E[Q′]", next_label="mean next value"),
)
