"""Reads the fields of a world's file that describe a graph."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import fsum
from typing import Any

import numpy as np

from qviz.errors import InputError, likeliest, quoted
from qviz.rl.mdp import Floats
from qviz.settings import LARGEST_REWARD, Range
from qviz.worlds.dynamics import MOST_OUTCOMES
from qviz.worlds.fields import Fields, check_keys, check_switch, clean_text
from qviz.worlds.graph import CHANCE_ROUNDING, Graph, Place, Transition

KEYS = ("transitions", "r_matrix", "start", "ends", "states", "actions", "places")
MOST_STATES, MOST_ACTIONS, MOST_ENTRIES = 10_000, 200, 100_000
LONGEST_LABEL = 40
NO_DOOR = -1
REWARD = Range("reward", -LARGEST_REWARD, LARGEST_REWARD)
CHANCE = Range("chance", 0, 1)
COORDINATE = Range("A place's x or y", -1_000_000, 1_000_000)


class Names:
    """States or actions, numbered as they first appear."""

    def __init__(self, kind: str, most: int) -> None:
        self._kind, self._most = kind, most
        self.numbers: dict[str, int] = {}

    def add(self, written: object) -> int:
        if (name := self._clean(written)) not in self.numbers:
            if len(self.numbers) == self._most:
                raise InputError(f"A graph can have at most {self._most:,} {self._kind}s.")
            self.numbers[name] = len(self.numbers)
        return self.numbers[name]

    def find(self, written: object) -> int:
        if (name := self._clean(written)) not in self.numbers:
            raise InputError(f"There is no {self._kind} {quoted(name)}.{self.hint(name)}")
        return self.numbers[name]

    def hint(self, name: str) -> str:
        others = {other.lower(): other for other in self.numbers if other != name}
        return f" Did you mean {others[meant]}?" if (meant := likeliest(name, others)) else ""

    def _clean(self, written: object) -> str:
        text = str(written) if type(written) is int else written
        if not (name := clean_text(f"The name of each {self._kind}", text, LONGEST_LABEL)):
            raise InputError(f"Each {self._kind} needs a name.")
        return name


class GraphReader:
    def __init__(self, fields: Fields) -> None:
        if "transitions" in fields and "r_matrix" in fields:
            with fields.at("r_matrix"):
                raise InputError("A graph has either transitions or an r_matrix, not both.")
        self._fields, self._key = fields, "r_matrix" if "r_matrix" in fields else "transitions"
        self._states, self._actions = Names("state", MOST_STATES), Names("action", MOST_ACTIONS)

    def read(self) -> Graph:
        fields, states = self._fields, self._states
        for key, names in (("states", states), ("actions", self._actions)):
            with fields.at(key):
                if len(set(map(names.add, listed := _listed(fields.get(key, []))))) < len(listed):
                    raise InputError(f"Two of the {key} have the same name.")
        # Each transition, with the item of the file that it came from.
        rows = list(self._matrix() if self._key == "r_matrix" else self._transitions())
        with fields.at(self._key):
            if not rows:
                raise InputError("This graph has no moves.")
        with fields.at("ends"):
            ends = frozenset(map(states.find, _listed(fields.get("ends", []))))
        if self._key == "r_matrix":  # Tutorials give their goal doors too, which are never used.
            rows = [(item, each) for item, each in rows if each.state not in ends]
        self._check(rows, ends)
        with fields.at("start"):
            start = self._start(ends)
        transitions = (each._replace(done=each.done or each.next_state in ends) for _, each in rows)
        labels = tuple(states.numbers), tuple(self._actions.numbers)
        return Graph.of(*labels, transitions, start, ends, self._places())

    def _transitions(self) -> Iterator[tuple[int, Transition]]:
        example = '[{ from = "A", action = "walk", to = "B" }]'
        for item, written in enumerate(self._fields.items_of("transitions", dict, example)):
            with self._fields.at("transitions", item):
                needed = ("from", "action", "to")
                check_keys("key of a transition,", written, (*needed, "reward", "chance", "ends"))
                if missing := [key for key in needed if key not in written]:
                    raise InputError(f"This transition has no {' and no '.join(missing)}.")
                state, next_state = (self._states.add(written[key]) for key in ("from", "to"))
                transition = Transition(
                    state, self._actions.add(written["action"]), _chance(written.get("chance", 1)),
                    next_state, REWARD.check(written.get("reward", 0)),
                    check_switch("ends", written.get("ends", False)),
                )  # fmt: skip
            yield item, transition

    def _matrix(self) -> Iterator[tuple[int, Transition]]:
        rows = self._fields.items_of("r_matrix", list, "[[-1, 0], [0, 100]]")
        with self._fields.at("r_matrix"):
            if len(rows) > MOST_ACTIONS:
                raise InputError(f"An r_matrix can have at most {MOST_ACTIONS} rows.")
            for state in range(0 if self._states.numbers else len(rows)):
                self._states.add(state)
            if len(self._states.numbers) != len(rows) or self._actions.numbers:
                raise InputError(
                    "An r_matrix takes one name in states for each row, and no actions."
                )
            self._actions.numbers = {f"to {name}": n for name, n in self._states.numbers.items()}
        for state, row in enumerate(rows):
            with self._fields.at("r_matrix", state):
                if len(row) != len(rows):
                    raise InputError(
                        f"This row of r_matrix has {len(row)} numbers. With {len(rows)} rows, each "
                        f"needs {len(rows)}."
                    )
                rewards = list(map(REWARD.check, row))
            for to, reward in enumerate(rewards):
                if reward != NO_DOOR:
                    yield state, Transition(state, to, 1.0, to, reward, False)

    def _check(self, rows: list[tuple[int, Transition]], ends: frozenset[int]) -> None:
        states, actions = list(self._states.numbers), list(self._actions.numbers)
        moves: dict[tuple[int, int], list[tuple[int, Transition]]] = defaultdict(list)
        for item, each in rows:
            moves[each.state, each.action].append((item, each))
        entries = len(states) * len(actions)
        if (
            entries > MOST_ENTRIES
            or entries * max(map(len, moves.values()), default=0) > MOST_OUTCOMES
        ):
            raise InputError(
                f"This graph is too large. States × actions can be up to {MOST_ENTRIES:,}, and "
                f"that × the most outcomes of one move up to {MOST_OUTCOMES:,}."
            )
        for (state, action), outcomes in moves.items():
            with self._fields.at(self._key, outcomes[0][0]):
                if state in ends:
                    raise InputError(f"{quoted(states[state])} is an end, so no move can leave it.")
                move = f"{quoted(actions[action])} from {quoted(states[state])}"
                _check_total(move, [each.chance for _, each in outcomes])
        for state in sorted(set(range(len(states))) - ends - {state for state, _ in moves}):
            arrivals = (item for item, each in rows if each.next_state == state)
            line = state if self._key == "r_matrix" else next(arrivals, None)
            with self._fields.at("states" if line is None else self._key, line):
                raise InputError(
                    f"There is no way on from {quoted(states[state])}. Give it a move, or list it "
                    f"in ends.{self._states.hint(states[state])}"
                )

    def _start(self, ends: frozenset[int]) -> Floats:
        start, written = np.zeros(len(self._states.numbers)), self._fields.get("start")
        if written is None and self._key == "r_matrix":  # As in the tutorials, it begins anywhere.
            written = [name for name, state in self._states.numbers.items() if state not in ends]
        if written in (None, [], {}):
            first = next(iter(self._states.numbers))
            raise InputError(f'This graph has no start. Add one at the top: start = "{first}"')
        if isinstance(written, dict):
            for name, chance in written.items():
                start[self._states.find(name)] += _chance(chance)
            _check_total("the starts", start.tolist())
        else:
            start[list(map(self._states.find, _listed(written)))] = 1
            start /= start.sum()
        for name, state in self._states.numbers.items():
            if start[state] and state in ends:
                raise InputError(f"{quoted(name)} cannot be both a start and an end.")
        return start

    def _places(self) -> dict[int, Place]:
        states: dict[Place, int] = {}
        table: Mapping[str, Any] = self._fields.table("places", set(KEYS) - {*self._states.numbers})
        for name, written in table.items():
            with self._fields.at("places", name):
                if not isinstance(written, list) or len(written) != 2:
                    raise InputError(f"A place is written [x, y], not {quoted(written)}.")
                x, y = (COORDINATE.check(each) + 0.0 for each in written)
                if states.setdefault((x, y), state := self._states.find(name)) != state:
                    raise InputError(f"{quoted(name)} has the same place as another state.")
        return {state: place for place, state in states.items()}


def _listed(written: object) -> list[object]:
    return written if isinstance(written, list) else [written]


def _chance(written: object) -> Any:
    """A number, or a fraction in quotes, since a third has no exact decimal."""
    if isinstance(written, str) and (
        parts := re.fullmatch(r"(\d{1,9}) */ *([1-9]\d{0,8})", written)
    ):
        written = int(parts[1]) / int(parts[2])
    return CHANCE.check(written)


def _check_total(what: str, chances: list[float]) -> None:
    if abs((total := fsum(chances)) - 1) > CHANCE_ROUNDING:
        advice = ' Write a fraction in quotes, as in chance = "1/3".' * (abs(total - 1) < 0.011)
        advice += " A transition with no chance has a chance of 1." * (total > 1 and 1 in chances)
        raise InputError(f"The chances of {what} add up to {total:.7g}, not 1.{advice}")
