"""Decides which argument goes to which of a student's parameters."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any, NamedTuple

from qviz.agent.errors import AgentError
from qviz.agent.names import meanings


class FunctionSpec(NamedTuple):
    """A function that a student can write."""

    name: str
    usual: tuple[str, ...]  # Its arguments, in their usual order.
    optional: tuple[str, ...]  # Arguments that the function need not accept.

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.usual)})"


UPDATE_Q = FunctionSpec(
    "update_q",
    usual=("Q", "state", "action", "reward", "next_state", "alpha", "gamma"),
    optional=("done", "truncated", "n_actions", "actions"),
)
CHOOSE_ACTION = FunctionSpec(
    "choose_action",
    usual=("Q", "state", "n_actions", "epsilon"),
    optional=("state", "n_actions", "actions"),
)


class Binding(NamedTuple):
    parameters: Sequence[Parameter]
    gets: Mapping[str, str]  # The argument for each parameter's name. Others keep their defaults.

    def takes(self, argument: str) -> bool:
        return argument in self.gets.values()

    def requires(self, argument: str) -> bool:
        return any(self.gets[p.name] == argument for p in self.parameters if p.default is p.empty)

    def call(self, function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
        positional, named = [], {}
        for parameter in self.parameters:
            name = parameter.name
            value = arguments[self.gets[name]] if name in self.gets else parameter.default
            if parameter.kind is Parameter.KEYWORD_ONLY:
                named[name] = value
            else:
                positional.append(value)
        return function(*positional, **named)


def bind(function: Callable[..., Any], spec: FunctionSpec) -> Binding:
    """Match parameters to arguments by name, or by position if a name is not recognised."""
    parameters = _parameters(function, spec)
    names = [parameter.name for parameter in parameters]
    said, available = meanings(names), spec.usual + spec.optional
    known = _by_position(names, said, spec) | said
    gets = {name: known[name] for name in names if known.get(name) in available}
    if problem := _problem(parameters, gets, spec):
        raise AgentError(
            f"qviz cannot call {spec.name}({', '.join(names)}): {problem}. Write it as:\n"
            f"  def {spec}:"
        )
    return Binding(parameters, gets)


def _parameters(function: Callable[..., Any], spec: FunctionSpec) -> list[Parameter]:
    """The function's parameters, with any `*args` expanded into the remaining arguments."""
    try:
        declared = list(inspect.signature(function).parameters.values())
    except ValueError:
        raise AgentError(f"{spec.name} must be a Python function, like {spec}.") from None
    parameters = []
    for place, parameter in enumerate(declared):
        if parameter.kind is Parameter.VAR_POSITIONAL:
            taken = meanings([other.name for other in declared if other is not parameter]).values()
            left = [name for name in spec.usual[place:] if name not in taken]
            parameters += [Parameter(name, Parameter.POSITIONAL_ONLY) for name in left]
        elif parameter.kind is not Parameter.VAR_KEYWORD:
            parameters.append(parameter)
    return parameters


def _by_position(
    names: Sequence[str], said: Mapping[str, str], spec: FunctionSpec
) -> dict[str, str]:
    """Match unrecognised names by position.

    If the recognised names are out of their usual order, position is trusted for one name at most.
    """
    names = [name for name in names if said.get(name) not in ("done", "truncated")]
    places = dict(zip(names, spec.usual, strict=False))
    in_order = all(said.get(name, usual) == usual for name, usual in places.items())
    if not in_order and len(places.keys() - said.keys()) > 1:
        return {}
    return {name: usual for name, usual in places.items() if usual not in said.values()}


def _problem(parameters: Sequence[Parameter], gets: Mapping[str, str], spec: FunctionSpec) -> str:
    if unfilled := [p.name for p in parameters if p.name not in gets and p.default is p.empty]:
        return f"it does not know what to give as {', '.join(unfilled)}"
    given = list(gets.values())
    if twice := [name for name, argument in gets.items() if given.count(argument) > 1]:
        return f"{' and '.join(twice)} seem to be the same thing"
    if missing := [name for name in spec.usual if name not in (*given, *spec.optional)]:
        return f"there is no parameter for {', '.join(missing)}"
    return ""
