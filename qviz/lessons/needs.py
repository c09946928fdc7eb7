"""What a challenge can ask of a student's run, and whether the run does it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil, inf
from typing import Annotated

import numpy as np

from qviz.errors import InputError
from qviz.exact.evaluation import greedy_actions
from qviz.exact.path import greedy_path, last_cell
from qviz.lessons.facts import Fact
from qviz.run import Run
from qviz.run.timeline import NO_LIMIT
from qviz.settings import Range

ROUNDING = 1e-9
SEEDS = Range("seeds", 0, 1000, whole=True)
# For repeating a run with other seeds. Never lower these: handed-in runs may reach them.
MOST_UPDATES, MOST_UPDATES_A_SEED = 2_000_000, 100_000
GOAL, NEVER = "goal", "never"


@dataclass(frozen=True)
class Need:
    """Bounds on a fact, or what the greedy path must do. All that is given must hold."""

    says: str = ""
    fact: Fact | None = None
    at_least: float = -inf
    at_most: float = inf
    ending: str = ""  # GOAL or NEVER.
    ends_at: tuple[int, ...] = ()  # Any one of these states.
    passes: tuple[int, ...] = ()
    avoids: tuple[int, ...] = ()
    seeds: Annotated[int, SEEDS] = 0  # If it is not 0, the run is repeated with so many,
    share: float = 1.0  # and this share of them must hold.

    @property
    def enough_seeds(self) -> int:
        return ceil(self.seeds * min(self.share, 1) - ROUNDING)

    def holds_in(self, run: Run) -> bool:
        low, high = self.at_least - ROUNDING, self.at_most + ROUNDING
        return (not self.fact or low <= self.fact.of(run) <= high) and self._path_holds(run)

    def is_met(self, run: Run) -> bool:
        """The same verdict as `judging`, but it stops as soon as too many seeds have failed."""
        if not self.seeds:
            return self.holds_in(run)
        failures = (twin for twin in repeats(run, self.seeds) if not self.holds_in(twin))
        return next(islice(failures, self.seeds - self.enough_seeds, None), None) is None

    def _path_holds(self, run: Run) -> bool:
        if not (self.ending or self.ends_at or self.passes or self.avoids):
            return True
        path = greedy_path(run.world, run.arrows)
        last, has_ended = last_cell(run.world, path), path.end in ("goal", "ending", "restart")
        passed = {last, *(move.state for move in path.moves)}
        return (
            (self.ending != GOAL or path.end == "goal")
            and (self.ending != NEVER or not (has_ended or _ties_lead_to_an_ending(run, last)))
            and (not self.ends_at or (has_ended and last in self.ends_at))
            and passed.issuperset(self.passes)
            # A path that stops short at a tie has not avoided anything yet.
            and (not self.avoids or (path.end != "tie" and passed.isdisjoint(self.avoids)))
        )


def _ties_lead_to_an_ending(run: Run, start: int) -> bool:
    """Whether any choice among the arrows ends the episode, by each move's likeliest outcome."""
    mdp, arrows, seen, waiting = run.world.mdp, greedy_actions(run.arrows), {start}, [start]
    while waiting:
        state = waiting.pop()
        for action in np.flatnonzero(arrows[state]).tolist():
            move = state, action, int(mdp.probability[state, action].argmax())
            if mdp.done[move]:
                return True
            if (landing := int(mdp.next_state[move])) not in seen:
                seen.add(landing)
                waiting.append(landing)
    return False


def longest_repeated(run: Run, seeds: int) -> int:
    """In steps."""
    return min(MOST_UPDATES // seeds, MOST_UPDATES_A_SEED) // run.updates_a_step


def repeats(run: Run, seeds: int) -> Iterator[Run]:
    """The run with seeds 0, 1, 2 and so on, and with no moves by hand.

    Each goes as far: to the same episode if the run has just finished one, else to the same step.
    """
    most = longest_repeated(run, seeds)
    if run.steps > most:
        raise InputError(
            f"To be repeated with {seeds:,} seeds, the run can have at most {most:,} steps. "
            "Reset it, and train for less."
        )
    recipe, has_finished = run.recipe, run.last and (run.last.done or run.last.timed_out)
    made = (each for each in recipe.changes if each.step <= run.steps and not each.is_only_a_move)
    changes = tuple(replace(change, action=None) for change in made)
    for seed in range(seeds):
        settings = recipe.settings._replace(seed=seed)
        twin = Run.from_recipe(replace(recipe, settings=settings, changes=changes)).branch()
        twin.advance(
            *((2 * most, run.finished_episodes) if has_finished else (run.steps, NO_LIMIT))
        )
        yield twin


@dataclass(frozen=True)
class Finding:
    met: bool = False
    seeds: int = 0  # Those in which it held.


def judging(needs: Sequence[Need], run: Run) -> Iterator[list[Finding] | None]:
    """Yields None after each piece of work, and then a finding for each need."""
    found = []
    for need in needs:
        held = 0
        for twin in repeats(run, need.seeds) if need.seeds else ():
            held += need.holds_in(twin)
            yield None
        found.append(Finding(held >= need.enough_seeds if need.seeds else need.holds_in(run), held))
    yield found
