"""What a policy is worth at γ = 1, where it may go round a loop for ever.

As γ nears 1, a policy's value nears gain / (1 − γ) + bias − (1 − γ) × delay. So a value has a bound
where the gain is 0, and is then the bias (Puterman, Markov Decision Processes, chapters 8 and 10).
"""

import numpy as np

from qviz.rl.mdp import Floats
from qviz.rl.planning.chain import TooHardError
from qviz.rl.planning.model import KnownModel

MOST_STEPS = 1e10  # To an ending or a loop, on average. Past this, rounding swamps the values.
TOO_SLOW = (
    "At γ = 1 the values cannot be worked out: some episodes would take billions of steps to end. "
    "Use a γ below 1."
)


class LongRun:
    """A policy's chain, followed for ever."""

    def __init__(self, model: KnownModel, policy: Floats) -> None:
        chain = model.chain(policy)
        self.loop_states = chain.loop_states(np.any((policy > 0) & model.can_end, axis=1))
        # Stopping on arrival at one state of each loop makes every sum finite.
        arrives = np.isin(chain.target, self.loop_states)
        self._arrivals = chain.only(arrives)
        try:
            self.until_loop = chain.only(~arrives).totals()
        except np.linalg.LinAlgError:
            raise TooHardError(TOO_SLOW) from None
        steps = self.until_loop(np.ones(model.states))
        if not np.all((steps > 0) & (steps < MOST_STEPS)):
            raise TooHardError(TOO_SLOW)
        self._lap_steps = steps[self.loop_states]

    def gain(self, rewards: Floats) -> Floats:
        """From each state, the mean reward of a step in the far future."""
        in_loop = np.zeros(len(rewards))
        in_loop[self.loop_states] = self.until_loop(rewards)[self.loop_states] / self._lap_steps
        return self.until_loop(self._arrivals.expected_next(in_loop))

    def bias(self, rewards: Floats) -> Floats:
        """From each state, the total of all rewards, each less the gain."""
        total = self.until_loop(rewards - self.gain(rewards))
        return total - self.gain(total)
