"""Builds plain_loop.c with the system's C compiler, and runs it on one of qviz's worlds."""

import ctypes
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

import numpy as np

from qviz.experiment.runner import CORES
from qviz.rl.mdp import Floats
from qviz.rl.settings import Settings
from qviz.worlds import World


@cache
def _learn() -> Callable[..., int]:
    with TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".c"), f"{folder}/plain_loop.so"
        flags = "-O2", "-ffp-contract=off", "-shared", "-fPIC"
        subprocess.run(["cc", *flags, "-o", built, source], check=True)
        learn = ctypes.CDLL(built).learn
    learn.restype = ctypes.c_long
    learn.argtypes = [*[ctypes.c_void_p] * 8, *[ctypes.c_long] * 4, *[ctypes.c_double] * 5]
    return learn


def plain_c(world: World, settings: Settings, seeds: int, episodes: int) -> tuple[float, Floats]:
    """Steps per CPU-second, counting only the time spent in C, and every seed's returns.

    It uses every core, as `qviz.compare` does, since cores may slow each other down.
    """
    learn, mdp, returns = _learn(), world.mdp, np.zeros((seeds, episodes))
    states, actions, outcomes = mdp.reward.shape
    tables = mdp.probability, mdp.next_state, mdp.reward, mdp.done, mdp.start
    numbers = states, outcomes, episodes, settings.max_steps, settings.alpha, settings.gamma
    exploring = settings.epsilon, settings.epsilon_decay, settings.epsilon_min

    def run(seed: int) -> tuple[int, float]:
        state = np.random.PCG64(settings.seed + seed).state["state"]
        words = np.array([*divmod(state["state"], 2**64), *divmod(state["inc"], 2**64)], np.uint64)
        arrays = *tables, np.full((states, actions), settings.initial_q), returns[seed], words
        arguments = *(array.ctypes.data for array in arrays), *numbers, *exploring
        started = thread_time()
        return learn(*arguments), thread_time() - started

    with ThreadPoolExecutor(CORES) as pool:
        steps, seconds = map(sum, zip(*pool.map(run, range(seeds)), strict=True))
    return steps / seconds, returns
