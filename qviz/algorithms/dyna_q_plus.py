"""How the app offers and explains Dyna-Q+. The rule is in qviz/rl/dyna_q_plus.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, OwnTable
from qviz.algorithms.dyna_q import replayed
from qviz.algorithms.families import LEARNED_MODEL
from qviz.rl.dyna_q_plus import RULE
from qviz.rl.last_outcomes import PLANS_MADE, STEPS, Model
from qviz.rl.mdp import Ints
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings


def steps_untried(model: Model) -> Ints:
    steps: Ints = model.counts[STEPS] - model.last_tried
    return steps


def explain(model: Model, move: Transition, settings: Settings) -> Detail:
    planned = tuple(model.planned[: model.counts[PLANS_MADE]].T)
    longest = int(steps_untried(model)[planned].max(initial=0))
    bonus = settings.bonus * np.sqrt(longest)
    return replayed(model, f"with bonuses of up to κ√{longest:,} = *{bonus:.2g}*")


ALGORITHM = Algorithm(
    name="dyna-q-plus",
    title="Dyna-Q+",
    summary="Dyna-Q with a bonus for moves left long untried, so it notices a changing world.",
    family=LEARNED_MODEL,
    order=2,
    own_settings=("planning_steps", "bonus"),
    rule=RULE,
    captions=Captions(
        explain,
        also_label="planned",
        tables={"Steps untried": OwnTable(steps_untried, "counts", "the bonus is κ × its root")},
    ),
)
