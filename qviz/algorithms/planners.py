"""How the app offers the three planners. They are in qviz/rl/planning."""

from collections.abc import Callable
from inspect import getsource
from typing import Any

from numpy.random import Generator

from qviz.algorithms.algorithm import Algorithm, blank_table
from qviz.algorithms.captions import Captions
from qviz.algorithms.families import KNOWN_MODEL
from qviz.rl.mdp import Floats
from qviz.rl.planning import policy_evaluation, policy_iteration, value_iteration
from qviz.rl.planning.model import KnownModel
from qviz.rl.settings import Settings
from qviz.settings import SETTINGS, WORLD_SETTINGS
from qviz.worlds import World

FOR_AN_AGENT = tuple(name for name in SETTINGS if name not in ("gamma", *WORLD_SETTINGS))


def zeros(world: World, settings: Settings, rng: Generator) -> Floats:
    return blank_table(world, settings._replace(initial_q=0.0), rng)


def planner(code: list[Callable[..., Any]], **fields: Any) -> Algorithm:
    captions = Captions(
        next_symbol="V(s′)",
        q_label="averages",
        source=lambda: "\n\n".join(map(getsource, code)) + "\n\n" + _backup_source(),
    )
    return Algorithm(
        family=KNOWN_MODEL, captions=captions, begin=zeros, without=FOR_AN_AGENT, compiles=False,
        predictable=True, **fields,
    )  # fmt: skip


def _backup_source() -> str:
    methods: list[Callable[..., Any]] = [KnownModel.backup, KnownModel.expected_next]
    return "class KnownModel:\n" + "\n".join(map(getsource, methods))


ALGORITHMS = (
    planner(
        [value_iteration.sweep],
        name="value-iteration",
        title="Value iteration",
        summary="Knows the rules, so it averages over every outcome where Q-learning samples one.",
        order=1,
        rule=value_iteration.PLANNER,
    ),
    planner(
        [policy_evaluation.sweep, policy_evaluation.mean_under],
        name="policy-evaluation",
        title="Policy evaluation",
        summary="Works out what a fixed policy is worth. The arrows are each backup's best moves.",
        order=2,
        own_settings=("policy",),
        rule=policy_evaluation.PLANNER,
    ),
    planner(
        [policy_iteration.sweep, policy_iteration.choose_phase],
        name="policy-iteration",
        title="Policy iteration",
        summary="Evaluates its arrows until the values settle, makes them greedy, and repeats.",
        order=3,
        own_settings=("tolerance",),
        rule=policy_iteration.PLANNER,
    ),
)
