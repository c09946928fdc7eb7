"""Runs a student's code with seeded randomness, a time limit, and its output sent to stderr."""

import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from threading import RLock
from typing import TypeVar

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from qviz.agent.time_limit import within

STDOUT, STDERR = 1, 2

Result = TypeVar("Result")

_lock = RLock()  # The random generators and stdout are process-wide: one call at a time.
_students_generator = np.random.MT19937()


def run_isolated(work: Callable[[], Result], seed: int, seconds: float) -> Result:
    with _lock, _seeded(seed), _stdout_to_stderr():
        return within(seconds, work)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the global generators, which tutorials use, and restore the caller's afterwards."""
    pythons, numpys = random.getstate(), get_bit_generator()
    try:
        set_bit_generator(_students_generator)
        np.random.seed(seed)  # noqa: NPY002
        random.seed(seed)
        yield
    finally:
        random.setstate(pythons)
        set_bit_generator(numpys)


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Redirect stdout, even a subprocess's, so that it cannot corrupt JSON or CSV output."""
    with redirect_stdout(sys.stderr):
        if not sys.__stdout__ or not sys.__stderr__:  # As under pythonw.
            yield
            return
        sys.__stdout__.flush()
        real = os.dup(STDOUT)
        try:
            os.dup2(STDERR, STDOUT)
            yield
        finally:
            sys.__stdout__.flush()
            os.dup2(real, STDOUT)
            os.close(real)
