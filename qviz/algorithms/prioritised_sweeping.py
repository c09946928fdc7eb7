"""How the app offers and explains prioritised sweeping. See qviz/rl/prioritised_sweeping.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, OwnTable
from qviz.algorithms.dyna_q import replayed
from qviz.algorithms.families import LEARNED_MODEL
from qviz.rl.prioritised_sweeping import RULE, Sweeping
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings


def explain(memory: Sweeping, move: Transition, settings: Settings) -> Detail:
    queued = int(memory.queue.size[0])
    detail = replayed(memory.model, f"by priority, leaving {f'{queued:,}' if queued else 'none'}")
    if detail.effect or not settings.planning_steps:
        return detail
    return detail._replace(effect="the value {moves}, and *nothing* is queued to replay")


ALGORITHM = Algorithm(
    name="prioritised-sweeping",
    title="Prioritised sweeping",
    summary="Replays first the moves that are most out of date, backward from each surprise.",
    family=LEARNED_MODEL,
    order=3,
    own_settings=("planning_steps", "threshold"),
    rule=RULE,
    captions=Captions(
        explain,
        also_label="planned",
        tables={
            "Queue": OwnTable(
                lambda memory: memory.queue.priority.reshape(memory.visits.shape),
                "errors",
                "each waiting move's priority",
            )
        },
    ),
)
