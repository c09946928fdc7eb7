"""A run at one step, holding all that the pictures of it need."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from qviz.exact import Solution, UnboundedError, solve
from qviz.run import Run, Step
from qviz.worlds import World

RECENT_STEPS = 60


@lru_cache(maxsize=64)
def truth(world: World, gamma: float) -> tuple[Solution | None, str]:
    """The exact solution, or None and the reason why there is none."""
    try:
        return solve(world, gamma), ""
    except UnboundedError as error:
        return None, str(error)


class Moment:
    def __init__(self, run: Run, recent: Sequence[Step]) -> None:
        """`recent` is up to RECENT_STEPS steps, ending with the one just taken."""
        self.run = run
        self.recent = recent
        self.last = run.last
        self.q = run.q
        self.visits = run.visits
        self.solution, self.unbounded = truth(run.world, run.settings.gamma)

    def greedy(self, state: int) -> list[int]:
        """The arrows to draw: every action tied for best, but none if they all tie."""
        return best_actions(self.q[state].tolist())

    def wrong(self, state: int) -> list[int]:
        """The arrows that are not optimal."""
        if not self.solution:
            return []
        return [action for action in self.greedy(state) if not self.solution.optimal[state, action]]

    @cached_property
    def sources(self) -> list[int]:
        """The actions of the next state whose value the last update drew on."""
        step = self.last
        if step is None or step.done:
            return []
        values = self.q[step.next_state].tolist()
        if step.next_state == step.state:
            values[step.action] = step.old
        return [action for action, value in enumerate(values) if value == step.next_value]


def best_actions(values: Sequence[float]) -> list[int]:
    highest = max(values)
    best = [action for action, value in enumerate(values) if value == highest]
    return best if len(best) < len(values) else []
