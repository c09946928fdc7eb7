"""A student's update_q and choose_action, as qviz calls them."""

import inspect
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from qviz.agent.binding import CHOOSE_ACTION, UPDATE_Q, FunctionSpec, bind
from qviz.agent.errors import AgentError, describe, locate
from qviz.agent.isolation import run_isolated
from qviz.agent.table import StudentTable
from qviz.agent.time_limit import OutOfTime
from qviz.errors import quoted
from qviz.rl.mdp import Floats

SECONDS_PER_CALL = 3.0


class UpdateArguments(NamedTuple):
    """The arguments for one call of update_q, apart from Q."""

    state: int
    action: int
    reward: float
    next_state: int
    alpha: float
    gamma: float
    done: bool = False
    truncated: bool = False


class StudentFunction:
    spec: FunctionSpec

    def __init__(self, function: Callable[..., Any], title: str) -> None:
        """`title` is the name of the file or function, for error messages."""
        self._function, self._title = function, title
        self.binding = bind(function, self.spec)

    def _call(self, seed: int, Q: Floats, **arguments: Any) -> Any:
        count = Q.shape[-1]
        arguments |= {"Q": Q.view(StudentTable), "n_actions": count, "actions": list(range(count))}
        work = partial(self.binding.call, self._function, arguments)
        try:
            return run_isolated(work, seed, SECONDS_PER_CALL)
        except OutOfTime as error:
            raise AgentError(
                f"{self._locate(error)}: {self.spec.name} was stopped, because one call took "
                f"over {SECONDS_PER_CALL:g} seconds. Is there a loop that never ends?"
            ) from None
        except (Exception, SystemExit) as error:
            raise AgentError(f"{self._locate(error)}: {describe(error)}") from None

    def _locate(self, error: BaseException) -> str:
        code = getattr(inspect.unwrap(self._function), "__code__", None)
        return locate(error, code.co_filename if code else "", self._title)


class UpdateQ(StudentFunction):
    spec = UPDATE_Q

    def __call__(self, seed: int, Q: Floats, move: UpdateArguments) -> Any:
        return self._call(seed, Q, **move._asdict())


class ChooseAction(StudentFunction):
    spec = CHOOSE_ACTION

    def __call__(self, seed: int, Q: Floats, state: int, epsilon: float) -> int:
        # With no `state` parameter, it expects just that state's row.
        values = Q if self.binding.takes("state") else Q[state]
        action = self._call(seed, values, state=state, epsilon=epsilon)
        with suppress(TypeError):
            if 0 <= (action := operator.index(action)) < Q.shape[1]:
                return action
        # So that the message shows 5.0, not np.float64(5.0).
        shown = action.tolist() if hasattr(action, "tolist") else action
        raise AgentError(
            f"choose_action must give an action, a whole number from 0 to {Q.shape[1] - 1}, "
            f"not {quoted(shown)}."
        )
