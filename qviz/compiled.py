"""The loop and a rule, compiled by numba from the very functions that Python runs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from inspect import isfunction
from types import FunctionType
from typing import Any, cast

from numba import njit, typeof
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from qviz.rl.loop import learn
from qviz.rl.rule import Rule

_registered: set[FunctionType] = set()


def compile_loop(method: Rule, example: tuple[Any, ...]) -> Callable[..., Any]:
    """`learn` for one rule, taking arguments of the same types as the example's."""
    rule, choose, chooses_ahead = method.update, method.choose, method.chooses_ahead
    used = [*_all_used_by(learn), *_all_used_by(rule), *_all_used_by(choose)]
    for function in set(filter(isfunction, used)) - _registered:
        register_jitable(forceinline=True)(function)
        _registered.add(function)

    def loop(mdp, Q, memory, settings, rng, at, episodes, steps, last_step, last_episode, by_hand):  # type: ignore[no-untyped-def]
        return learn(
            rule, choose, chooses_ahead, mdp, Q, memory, settings, rng, at,
            episodes, steps, last_step, last_episode, by_hand,
        )  # fmt: skip

    # numba's cache is keyed by function name, and notices edits only to this file. Putting a hash
    # of the code in the name makes an edited rule compile again.
    described = [_describe(part) for part in (*used, *map(type, example), chooses_ahead)]
    loop.__qualname__ = f"loop_{sha256(repr(described).encode()).hexdigest()[:16]}"

    signature = tuple(map(typeof, example))
    try:
        # Counting references would take most of the loop's time. The option that turns it off is
        # private, so requirements.txt caps numba at the tested version.
        return _compile(loop, signature, _nrt=False)
    except NumbaError:  # An added rule makes arrays, which need their references counted.
        return _compile(loop, signature)


def _compile(loop: Callable[..., Any], signature: object, **options: Any) -> Callable[..., Any]:
    compiled: Any = njit(nogil=True, **options)(loop)
    with suppress(RuntimeError):  # With no folder to write to, it compiles afresh each time.
        compiled.enable_caching()
    compiled.compile(signature)
    compiled.disable_compile()
    return cast(Callable[..., Any], compiled)


def _all_used_by(function: Any, *callers: object) -> Iterator[object]:
    """A function and every global that it uses, recursing into those that are functions."""
    yield function
    for name in function.__code__.co_names:
        used = function.__globals__.get(name)
        if not isfunction(used):
            yield used
        elif used not in (function, *callers):  # An attribute can have the name of a function.
            yield from _all_used_by(used, function, *callers)


def _describe(part: object) -> object:
    """A fingerprint of the loaded code or constant. The file on disk may have changed since."""
    if isfunction(part):
        code = part.__code__
        return code.co_code, code.co_consts, code.co_names, part.__defaults__
    if isinstance(part, int | float | tuple):
        return part
    return [getattr(part, name, None) for name in ("__name__", "_fields", "_field_defaults")]
