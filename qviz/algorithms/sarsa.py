"""How the app offers and explains SARSA. The rule is in qviz/rl/sarsa.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail
from qviz.algorithms.families import ONE_STEP
from qviz.rl.rule import Memory, Transition
from qviz.rl.sarsa import RULE
from qviz.rl.settings import Settings


def explain(memory: Memory, move: Transition, settings: Settings) -> Detail:
    return Detail(
        effect="" if move.done or move.timed_out else "the value {moves}, and *{action}* is next",
        next_label="value of {action}",
        sources=[move.next_action],
    )


ALGORITHM = Algorithm(
    name="sarsa",
    title="SARSA",
    summary="Learns the value of what it really does, exploration included.",
    family=ONE_STEP,
    order=2,
    predictable=True,
    rule=RULE,
    captions=Captions(explain, next_symbol="Q(s′,a′)", next_label="next move's value"),
)
