"""How the app offers and explains SARSA(λ). The rule is in qviz/rl/sarsa_lambda.py."""

from dataclasses import replace

from qviz.algorithms import q_lambda, sarsa
from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Detail
from qviz.algorithms.families import MANY_STEPS
from qviz.rl.rule import Transition
from qviz.rl.sarsa_lambda import RULE
from qviz.rl.settings import Settings
from qviz.rl.traces import Traces


def explain(memory: Traces, move: Transition, settings: Settings) -> Detail:
    traced = q_lambda.explain(memory, move, settings)
    return traced._replace(next_label="value of {action}", sources=[move.next_action])


ALGORITHM = Algorithm(
    name="sarsa-lambda",
    title="SARSA(λ)",
    summary="Shares each surprise with all the moves that led to it, the latest most.",
    family=MANY_STEPS,
    order=2,
    own_settings=("trace_decay",),
    rule=RULE,
    captions=replace(
        sarsa.ALGORITHM.captions, explain=explain, also_label="traces", tables=q_lambda.TRACES
    ),
)
