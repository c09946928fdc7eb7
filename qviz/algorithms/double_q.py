"""How the app offers and explains Double Q-learning. The rule is in qviz/rl/double_q.py."""

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, OwnTable
from qviz.algorithms.families import ONE_STEP
from qviz.rl.double_q import RULE, TwoTables
from qviz.rl.rule import Transition
from qviz.rl.settings import Settings


def explain(memory: TwoTables, move: Transition, settings: Settings) -> Detail:
    coin, best = memory.latest.tolist()
    this, other = "AB"[coin], "BA"[coin]
    return Detail(
        effect=f"the coin picks *table {this}*, whose value {{moves}}",
        table=this,
        updated_table=f"Table {this}",
        source_table=f"Table {other}",
        board_label="mean of A, B",
        next_label=f"{other} at {this}'s best",
        sources=[best],
    )


ALGORITHM = Algorithm(
    name="double-q",
    title="Double Q-learning",
    summary="Two tables check each other's hopes. The boards show their mean.",
    family=ONE_STEP,
    order=4,
    rule=RULE,
    captions=Captions(
        explain,
        next_symbol="B(s′,a*)",
        next_label="second opinion",
        q_label="mean of A and B",
        tables={
            "Table A": OwnTable(lambda memory: memory.tables[0]),
            "Table B": OwnTable(lambda memory: memory.tables[1]),
        },
    ),
)
