"""How the app offers and explains TD(0). The rule is in qviz/rl/td_zero.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions
from qviz.algorithms.families import PREDICTION
from qviz.rl.td_zero import RULE
from qviz.settings import EXPLORATION

ALGORITHM = Algorithm(
    name="td-0",
    title="TD(0)",
    summary="Follows a fixed policy, and learns what each state is worth under it.",
    family=PREDICTION,
    order=1,
    own_settings=("policy",),
    without=EXPLORATION,
    has_action_values=False,
    predictable=True,
    rule=RULE,
    captions=Captions(
        next_symbol="V(s′)",
        next_label="next state's value",
    ),
)
