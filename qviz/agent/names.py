"""What tutorials call each argument. Case and underscores do not count."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

UNAVAILABLE = "unavailable"  # A recognised name for something that qviz cannot supply.

_SYNONYMS = {
    "Q": "q qtable qtab table qvalues qvals qs qmatrix qmat qdict qfunction qsa qarray",
    "action": "a action act at currentaction actiontaken chosenaction lastaction prevaction "
    "actionindex actionidx move",
    "reward": "r reward rew rwd rt rt1 immediatereward",
    "alpha": "alpha α lr learningrate learnrate lrate stepsize eta",
    "gamma": "g gamma γ discount discountfactor discountrate df",
    "done": "d done isdone terminal isterminal terminated isterminated terminalstate ended "
    "finished gameover episodeover episodedone",
    "truncated": "truncated istruncated timedout",
    "epsilon": "e epsilon ε eps epsi explorationrate explorerate explorationprob "
    "explorationprobability exploreprob",
    "n_actions": "nactions numactions numberofactions nbactions na nacts actioncount "
    "actionsize actiondim actionspacesize",
    "actions": "actions actionlist allactions possibleactions validactions legalactions "
    "availableactions",
    UNAVAILABLE: "self env environment agent nextaction newaction aprime anext a2 episode info "
    "rng verbose debug actionspace",
}
_MEANINGS = {name: meaning for meaning, names in _SYNONYMS.items() for name in names.split()}

_STATE = "(s|st|state|ob|obs|observation|pos|position|cell)(idx|index)?"
# Patterns for state names, from earlier in time to later. Of two such names, the later is the next
# state: `state` beside `old_state`, or `s1` beside `s`.
_STATES = (
    f"(prev|previous|old|last|from){_STATE}|{_STATE}(prev|old|0)",
    f"(current|curr|cur)?{_STATE}",
    f"{_STATE}1",
    f"(next|nxt|new|to){_STATE}|{_STATE}(next|new|prime|2|tp1|t1|')|ns|sp",
)


def meanings(names: Sequence[str]) -> dict[str, str]:
    """Map each recognised parameter name to the qviz argument that it stands for."""
    if "".join(names) in ascii_lowercase:  # In a, b, c, d the a is not the action.
        return {}
    found = {name: _MEANINGS[_plain(name)] for name in names if _plain(name) in _MEANINGS}
    if "a" in found and list(found.values()).count("action") > 1:
        found["a"] = "alpha"
    times = {name: time for name in names if (time := _time_of_state(name)) is not None}
    for name, time in times.items():
        is_next = time == len(_STATES) - 1 or time > min(times.values())
        found[name] = "next_state" if is_next else "state"
    return found


def _time_of_state(name: str) -> int | None:
    plain = _plain(name) + "'" * name.endswith("_")  # s_ is a common way to write s′.
    return next((time for time, form in enumerate(_STATES) if re.fullmatch(form, plain)), None)


def _plain(name: str) -> str:
    return name.lower().replace("_", "")
