"""What a planner's last step read and wrote, for the pictures and the words to share."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from qviz.exact.policies import fixed_policy
from qviz.rl.mdp import Floats
from qviz.rl.planning.planner import IMPROVING
from qviz.run import Run
from qviz.worlds import World


class Outcome(NamedTuple):
    chance: float
    reward: float
    next_state: int
    done: bool


class Backup(NamedTuple):
    state: int
    # Of each action that counts toward the new value, with the likeliest first.
    outcomes: dict[int, list[Outcome]]
    q: list[float]
    last_values: Floats  # Those of the last sweep, which are the ones that it read.
    takes_max: bool
    improving: bool
    gamma: float
    old: float
    new: float
    old_q: Floats
    old_arrows: Floats

    def next_value(self, outcome: Outcome) -> float:
        return 0.0 if outcome.done else float(self.last_values[outcome.next_state])

    def target(self, outcome: Outcome) -> float:
        return outcome.reward + self.gamma * self.next_value(outcome)

    @property
    def next_states(self) -> list[int]:
        """Where its outcomes lead. One that leaves by an exit leads nowhere."""
        everything = (outcome for each in self.outcomes.values() for outcome in each)
        return sorted(
            {o.next_state for o in everything if not (o.done and o.next_state == self.state)}
        )


def outcomes_of(world: World, state: int, action: int) -> list[Outcome]:
    """Those that are alike, such as two ways to hit a wall, are counted together."""
    mdp, chances = world.mdp, defaultdict[tuple[float, int, bool], float](float)
    columns = mdp.probability, mdp.reward, mdp.next_state, mdp.done
    for chance, *result in zip(
        *(column[state, action].tolist() for column in columns), strict=True
    ):
        if chance:
            chances[tuple(result)] += chance
    return sorted((Outcome(p, *result) for result, p in chances.items()), key=lambda o: -o.chance)


def last_backup(run: Run) -> Backup | None:
    if not run.algorithm.plans or not (step := run.last):
        return None
    memory, world, state = run.memory, run.last_world, step.state
    improving = bool(memory.counts[IMPROVING])
    takes_max = run.algorithm.takes_max or improving
    actions = world.choices[state] if takes_max else np.flatnonzero(_policy(run)[state]).tolist()
    return Backup(
        state,
        {action: outcomes_of(world, state, action) for action in actions},
        run.q[state].tolist(),
        memory.last_values,
        takes_max,
        improving,
        step.gamma,
        step.old,
        step.new,
        *memory.replaced,
    )


def _policy(run: Run) -> Floats:
    """The one that the last step followed. A change since then may have given it another."""
    algorithm, settings = run.algorithm, run.last_settings
    if algorithm.evaluates:
        return fixed_policy(run.last_world, settings.gamma, algorithm.policy(settings))
    policy: Floats = run.memory.policy
    return policy
