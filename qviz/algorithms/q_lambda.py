"""How the app offers and explains Watkins's Q(λ). The rule is in qviz/rl/q_lambda.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, OwnTable, moves
from qviz.algorithms.families import MANY_STEPS
from qviz.rl.q_lambda import RULE
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings
from qviz.rl.traces import Traces

TRACES = {"Traces": OwnTable(lambda memory: memory.traces, "shares")}


def explain(memory: Traces, move: Transition, settings: Settings) -> Detail:
    traced = int(memory.live_count[0]) - 1
    shared = (
        f", along with *{moves(traced, 'traced')}*" if traced else ", with *no trace* behind it"
    )
    sources = np.flatnonzero(memory.was_best).tolist()
    return Detail("the value {moves}" + shared, sources=sources, also=memory.traces)


ALGORITHM = Algorithm(
    name="q-lambda",
    title="Watkins's Q(λ)",
    summary="Shares each surprise with the greedy moves that led to it.",
    family=MANY_STEPS,
    order=3,
    own_settings=("trace_decay",),
    rule=RULE,
    captions=Captions(explain, also_label="traces", tables=TRACES),
)
