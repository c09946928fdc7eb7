"""An experiment as a link, such as ?world=maze&algorithm=dyna-q&planning_steps=0,5,50."""

from typing import Any
from urllib.parse import urlencode

from qviz.algorithms import find_algorithm
from qviz.errors import InputError, unknown
from qviz.experiment.classics import CLASSICS, OPENING_CLASSIC, ExperimentSpec
from qviz.experiment.plan import SEEDS, read_sweep, write_sweep
from qviz.saved.link import check_one_world, pack_world, read_lists, unpack_world
from qviz.settings import LARGEST_WHOLE, OTHER_NAMES, SETTINGS, Range
from qviz.worlds import World
from qviz.worlds.named import find_built_in

MOST_SWEEPS = 2
EPISODES = Range("episodes", 1, LARGEST_WHOLE, whole=True)
_NAMES = ("world", "map", "algorithm", "seeds", "episodes", *SETTINGS)


def write_spec(spec: ExperimentSpec) -> str:
    fields: dict[str, Any] = {"world": spec.world} if isinstance(spec.world, str) else {}
    fields["algorithm"] = ",".join(spec.algorithms)
    fields |= {"seeds": spec.seeds, "episodes": spec.episodes}
    for name, value in spec.settings.items():
        if isinstance(value, list):  # A comma is what makes it a sweep, even of one value.
            fields[name] = write_sweep(name, value) + "," * (len(value) == 1)
        else:
            fields[name] = SETTINGS[name].written(value)
    if isinstance(spec.world, World):  # Last, so that its checksum shows a link cut short.
        fields["map"] = pack_world(spec.world)
    return urlencode(fields, safe=",:")


def read_spec(query: str) -> ExperimentSpec:
    """The experiment in a query. Anything left out comes from the opening classic."""
    given, usual = read_lists(query), CLASSICS[OPENING_CLASSIC].spec
    for name in given:
        if name not in _NAMES:
            raise unknown("setting", name, _NAMES, OTHER_NAMES)
    settings = {
        name: read_sweep(name, text) if "," in text else SETTINGS[name].parse(text)
        for name, text in given.items()
        if name in SETTINGS
    }
    if sum(isinstance(value, list) for value in settings.values()) > MOST_SWEEPS:
        raise InputError(f"This page sweeps up to {MOST_SWEEPS} settings at once.")
    names = given.get("algorithm", ",".join(usual.algorithms)).lower().replace(",", " ").split()
    for planner in (each for each in map(find_algorithm, names) if each.plans):
        raise InputError(f"{planner.title} has no luck to compare over seeds. See it in the Lab.")
    spec = ExperimentSpec(
        _world(given) or usual.world,
        tuple(dict.fromkeys(find_algorithm(name).name for name in names)),
        SEEDS.parse(given.get("seeds", str(usual.seeds))),
        EPISODES.parse(given.get("episodes", str(usual.episodes))),
        settings,
    )
    spec.plan()  # Raises InputError if the parts do not make a valid experiment.
    return spec


def _world(given: dict[str, str]) -> str | World | None:
    """The link's world. Only listed names are allowed, so it cannot open a file or a module."""
    check_one_world(given)
    if "map" in given:
        return unpack_world(given["map"])
    return find_built_in(given["world"]) if "world" in given else None
