"""How the app offers and explains Q-learning. The rule is in qviz/rl/q_learning.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.families import ONE_STEP
from qviz.rl.q_learning import RULE

ALGORITHM = Algorithm(
    name="q-learning",
    title="Q-learning",
    summary="Learns the value of the best path, whatever it does next.",
    family=ONE_STEP,
    order=1,
    predictable=True,
    rule=RULE,
)
