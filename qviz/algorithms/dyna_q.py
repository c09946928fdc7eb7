"""How the app offers and explains Dyna-Q. The rule is in qviz/rl/dyna_q.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, moves
from qviz.rl.dyna_q import PLANS_MADE, RULE, Model
from qviz.rl.rule import Transition


def explain(memory: Model, move: Transition) -> Detail:
    planned, also = memory.planned[: memory.counts[PLANS_MADE]], np.zeros_like(memory.reward)
    also[tuple(planned.T)] = 1
    sources = np.flatnonzero(memory.was_best).tolist()
    if len(planned) == 0:
        return Detail(sources=sources)
    effect = f"the value {{moves}}, then it replays *{moves(len(planned))}* from memory"
    return Detail(effect, board_label="after planning", sources=sources, also=also)


ALGORITHM = Algorithm(
    name="dyna-q",
    title="Dyna-Q",
    summary="After each real move, learns again from moves that it remembers.",
    order=6,
    own_settings=("planning_steps",),
    rule=RULE,
    captions=Captions(explain, also_label="planned"),
)
