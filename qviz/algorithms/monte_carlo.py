"""How the app offers and explains Monte Carlo. The rule is in qviz/rl/monte_carlo.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, moves
from qviz.algorithms.families import MANY_STEPS
from qviz.rl.monte_carlo import RULE, Episode
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings


def explain(memory: Episode, move: Transition, settings: Settings) -> Detail:
    length, ended = move.time + 1, move.done or move.timed_out
    states, actions = memory.states[:length], memory.actions[:length]
    also = np.zeros(memory.visits.shape)
    also[states, actions] = 1 if ended else 0.1
    if not ended:
        return Detail(f"*{moves(length)}* waiting for the end", sources=[], also=also)

    # If the first move was made again later, its value has already changed in this step.
    repeats = np.count_nonzero((states == states[0]) & (actions == actions[0])) - 1
    updates = "update" if repeats == 1 else "updates"
    return Detail(
        effect=f"*{moves(length)}* updated, working back to {{entry}}",
        brief="updating its *first move*",
        old_label=f"after {repeats:,} {updates} in this step" if repeats else "",
        sources=[],
        entry=(int(states[0]), int(actions[0])),
        also=also,
    )


ALGORITHM = Algorithm(
    name="monte-carlo",
    title="Monte Carlo",
    summary="Guesses nothing: waits for the episode's end, then learns from real returns.",
    family=MANY_STEPS,
    order=4,
    rule=RULE,
    captions=Captions(explain, next_symbol="", also_label="this episode"),
)
