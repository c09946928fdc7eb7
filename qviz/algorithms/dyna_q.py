"""How the app offers and explains Dyna-Q. The rule is in qviz/rl/dyna_q.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, moves
from qviz.algorithms.families import LEARNED_MODEL
from qviz.rl.dyna_q import RULE
from qviz.rl.last_outcomes import PLANS_MADE, Model


def replayed(model: Model, how: str) -> Detail:
    """The real update, and then the moves that were replayed in some way."""
    planned, also = model.planned[: model.counts[PLANS_MADE]], np.zeros_like(model.reward)
    also[tuple(planned.T)] = 1
    sources = np.flatnonzero(model.was_best).tolist()
    if len(planned) == 0:
        return Detail(sources=sources)
    effect = f"the value {{moves}}, then it replays *{moves(len(planned))}* {how}"
    return Detail(effect, board_label="after planning", sources=sources, also=also)


ALGORITHM = Algorithm(
    name="dyna-q",
    title="Dyna-Q",
    summary="After each real move, learns again from moves that it remembers.",
    family=LEARNED_MODEL,
    order=1,
    own_settings=("planning_steps",),
    rule=RULE,
    captions=Captions(
        lambda model, move, settings: replayed(model, "from memory"), also_label="planned"
    ),
)
