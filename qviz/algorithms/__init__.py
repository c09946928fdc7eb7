"""The algorithms on the menu. Each file that defines ALGORITHM, or ALGORITHMS, adds to them."""

from importlib import import_module
from pkgutil import iter_modules

from qviz.algorithms.algorithm import Algorithm
from qviz.algorithms.families import FAMILIES
from qviz.errors import InputError, unknown

DEFAULT_ALGORITHM = "q-learning"
AGENT = "agent"  # A student's code, if the command line has loaded any.
OWN_CODE_STAYS = (
    "This run uses a student's own code, which links and saved runs never hold. It can be "
    "saved, linked or opened only in a Lab that was started with qviz --agent FILE."
)

_modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
_found = [module.ALGORITHM for module in _modules if hasattr(module, "ALGORITHM")]
_found += [each for module in _modules for each in getattr(module, "ALGORITHMS", ())]
_found.sort(key=lambda algorithm: (FAMILIES.index(algorithm.family), algorithm.order))
ALGORITHMS: dict[str, Algorithm] = {algorithm.name: algorithm for algorithm in _found}


def add_algorithm(algorithm: Algorithm) -> None:
    ALGORITHMS[algorithm.name] = algorithm


def usual_algorithm() -> str:
    return AGENT if AGENT in ALGORITHMS else DEFAULT_ALGORITHM


def find_algorithm(name: str) -> Algorithm:
    if name == AGENT and name not in ALGORITHMS:
        raise InputError(OWN_CODE_STAYS)
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]
