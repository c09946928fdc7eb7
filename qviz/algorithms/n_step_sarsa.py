"""How the app offers and explains n-step SARSA. The rule is in qviz/rl/n_step_sarsa.py."""

import numpy as np

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.captions import Captions, Detail, moves
from qviz.algorithms.families import MANY_STEPS
from qviz.rl.n_step_sarsa import RULE, UPDATED, WAITING, LastMoves, discounted
from qviz.rl.rule import Transition
from qviz.rl.settings import MOST_N_STEPS, Settings

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def explain(memory: LastMoves, move: Transition, settings: Settings) -> Detail:
    waiting, updated = int(memory.counts[WAITING]), int(memory.counts[UPDATED])
    n = waiting + updated
    times = np.arange(move.time + 1 - n, move.time + 1) % MOST_N_STEPS
    states, actions = memory.states[times], memory.actions[times]
    also = np.zeros(memory.visits.shape)
    also[states, actions] = 0.1
    also[states[:updated], actions[:updated]] = 1
    if not updated:
        return Detail(f"*{moves(waiting)}* waiting for more rewards", sources=[], also=also)
    if n == 1:
        return Detail(next_label="value of {action}", sources=[move.next_action])

    effect = f"the value of {{entry}}, *{moves(n - 1)} back*, {{moves}}"
    is_repeated = np.any((states[1:updated] == states[0]) & (actions[1:updated] == actions[0]))
    return Detail(
        effect if updated == 1 else f"*{moves(updated)}* updated, the first being {{entry}}",
        next_label="value of {action}",
        brief=f"updating *{moves(n - 1)} back*",
        board_label="after the rest" if is_repeated else "",
        sources=[move.next_action],
        entry=(int(states[0]), int(actions[0])),
        also=also,
        terms={
            "reward": (discounted(memory, move.time, n, settings.gamma, 0.0), f"{n} rewards × γᵏ"),
            "gamma": (settings.gamma**n, "γ" + str(n).translate(SUPERSCRIPTS)),
        },
    )


ALGORITHM = Algorithm(
    name="n-step-sarsa",
    title="n-step SARSA",
    summary="Waits for n real rewards, so each update reaches n moves back.",
    family=MANY_STEPS,
    order=1,
    own_settings=("n_steps",),
    rule=RULE,
    captions=Captions(
        explain,
        next_symbol="Q(sₙ,aₙ)",
        next_label="value n moves on",
        symbols={"reward": ("Σγᵏr", "n rewards"), "gamma": ("γⁿ", "discount")},
        also_label="last n moves",
    ),
)
