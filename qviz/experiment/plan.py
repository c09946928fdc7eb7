"""What an experiment is to run, checked before any work begins."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

import numpy as np

from qviz.algorithms import find_algorithm
from qviz.algorithms.algorithm import Algorithm
from qviz.doubts import NOT_FOR_A_TABLE, doubts, unused, without_effect
from qviz.errors import InputError, quoted
from qviz.rl.settings import Settings
from qviz.run.run import EPISODES
from qviz.settings import SETTINGS, Range, find_setting
from qviz.worlds import World, WorldLike, load_world

SEEDS = Range("seeds", 1, 100_000, whole=True)
MOST_CONTENDERS = 10_000
MOST_ROWS = 100_000_000  # Each takes about 100 bytes on its way into a DataFrame.
SAMPLES = 40
_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DECIMAL_COMMA = re.compile(r"[-−+]?\d+,\d+")


@dataclass(frozen=True)
class Contender:
    """One algorithm with one value of every setting. Its seed is the first of the experiment's."""

    world: World  # With its slip and its step reward.
    algorithm: Algorithm
    settings: Settings
    swept: Mapping[str, float] = field(hash=False)  # Its value of each swept setting it uses.


@dataclass(frozen=True)
class Experiment:
    world: World
    contenders: tuple[Contender, ...]
    seeds: range
    episodes: int
    sweeps: Mapping[str, list[float]] = field(hash=False)
    doubts: tuple[str, ...] = ()  # About settings that are probably not what was meant.

    @property
    def algorithms(self) -> list[Algorithm]:
        return list(dict.fromkeys(contender.algorithm for contender in self.contenders))

    @property
    def rows(self) -> int:
        """How many episodes there are in all."""
        return len(self.contenders) * len(self.seeds) * self.episodes

    @property
    def samples(self) -> tuple[int, ...]:
        """The first episode, the last, and some evenly spaced between."""
        spaced = np.linspace(0, self.episodes, SAMPLES + 1).round().clip(1, self.episodes)
        return tuple(np.unique(spaced).astype(int).tolist())


def plan(
    world: WorldLike, algorithms: str | Iterable[str], seeds: int, episodes: int, **given: Any
) -> Experiment:
    """Every algorithm with every combination of the swept settings that it uses."""
    world = load_world(world)
    seeds, episodes = SEEDS.check(seeds), EPISODES.check(episodes)
    names = dict.fromkeys([algorithms] if isinstance(algorithms, str) else algorithms)
    chosen = [find_algorithm(name) for name in names]
    if not chosen:
        raise InputError("Choose at least one algorithm.")
    only_tables = all(algorithm.tabular for algorithm in chosen)
    if only_tables and "learning_rate" in given:
        raise InputError(NOT_FOR_A_TABLE)
    sweeps = {name: _sweep(name, value, chosen) for name, value in given.items() if _is_list(value)}
    world.check_uses(sweeps)
    fixed = world.settings_with({n: v for n, v in given.items() if n not in sweeps})
    SETTINGS["seed"].check(fixed.seed + seeds - 1)
    if len(chosen) * prod(map(len, sweeps.values())) > MOST_CONTENDERS:
        raise InputError(f"An experiment can have at most {MOST_CONTENDERS:,} contenders.")

    contenders = []
    for algorithm in chosen:
        used = {name: values for name, values in sweeps.items() if algorithm.uses(name)}
        for values in product(*used.values()):
            swept: dict[str, Any] = dict(zip(used, values, strict=True))
            settings = fixed._replace(**swept)
            own_world = world.changed(settings._asdict())
            contenders.append(Contender(own_world, algorithm, settings, swept))
    seed_range = range(fixed.seed, fixed.seed + seeds)
    # A sweep may include an extreme value on purpose, so warn only if its highest is suspicious.
    highest = {name: max(sweeps.get(name, [getattr(fixed, name)])) for name in given}
    in_use = [name for name in given if any(algorithm.uses(name) for algorithm in chosen)]
    idle = unused(given, in_use, [algorithm.title for algorithm in chosen])
    idle += without_effect(in_use, [contender.settings for contender in contenders])
    doubted = (*doubts(world.suggested, highest, only_tables), *idle)
    experiment = Experiment(world, tuple(contenders), seed_range, episodes, sweeps, doubted)
    if experiment.rows > MOST_ROWS:
        raise InputError(
            f"That is {experiment.rows:,} episodes in all, and an experiment can hold "
            f"{MOST_ROWS:,}. Split it up by seed."
        )
    return experiment


def read_sweep(name: str, text: str) -> list[float]:
    """The values that someone typed for a setting, such as "0.1, 0.2, 0.5" or "0,1,5"."""
    setting = find_setting(name)
    groups = [group for part in re.split(r"[;\s]", text) if (group := part.strip(","))]
    for group in groups:
        if re.search(r",0\d", group):
            raise InputError(
                f"{quoted(group)} has a comma inside a number. Write numbers like 1000 or 0.05."
            )
        # A comma is ambiguous if other separators are used too, or if it follows a lone 0.
        if len(groups) > 1 and _THOUSANDS.fullmatch(group):
            one, more = group.replace(",", ""), group.replace(",", ", ")
            raise InputError(f"{group} could be one number or more. Write {one} or {more}.")
        may_be_decimal = not setting.whole and _DECIMAL_COMMA.fullmatch(group)
        if may_be_decimal and (len(groups) > 1 or re.search(r"\b0,", group)):
            one, two = group.replace(",", "."), group.replace(",", ".0,")
            raise InputError(f"{group} could be one number or two. Write {one} or {two}.")
    return [setting.parse(word) for group in groups for word in group.split(",") if word]


def write_sweep(name: str, values: Iterable[float], between: str = ",") -> str:
    """The values as text that `read_sweep` reads back exactly."""
    setting = SETTINGS[name]
    return between.join(str(setting.written(setting.check(value))) for value in values)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _sweep(name: str, values: Iterable[object], algorithms: list[Algorithm]) -> list[float]:
    setting = find_setting(name)
    checked = list(dict.fromkeys(map(setting.check, values)))
    if name == "seed":
        raise InputError("The seed cannot be swept. Give the first seed, and how many seeds.")
    if not checked:
        raise InputError(f"The sweep of {name} has no values.")
    if not any(algorithm.uses(name) for algorithm in algorithms):
        raise InputError(
            f"None of these algorithms uses {name}, so sweeping it would show nothing."
        )
    return checked
