"""What the server does as it starts, and as visitors leave."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from qviz.experiment.classics import OPENING_CLASSIC
from qviz.serving.job_queue import stop_idle_workers
from qviz.serving.jobs import classic_job
from qviz.serving.lab_proxy import stop_unused_processes
from qviz.ui.visitor import SECONDS_BETWEEN_PRESENCE_CHECKS, drop_departed_visitors, has_visitors

SECONDS_TO_OPEN = 6


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    gc.freeze()  # What is loaded by now stays, so collections need not go through it.
    stop_unused_processes()
    # It is finished by the time anyone looks, but waits until the first board has had the cores.
    classic = asyncio.get_running_loop().call_later(SECONDS_TO_OPEN, classic_job, OPENING_CLASSIC)
    tidying = asyncio.create_task(_tidy_up())
    yield
    tidying.cancel()
    classic.cancel()


async def _tidy_up() -> None:
    """Free the memory of departed visitors, at the first check that finds no more leaving."""
    untidy = False
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_PRESENCE_CHECKS)
        if not (leaving := drop_departed_visitors()) and untidy:
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # It keeps freed memory unless it is asked.
                ctypes.CDLL(None).malloc_trim(0)
            stop_unused_processes()
            if not has_visitors():
                stop_idle_workers()
        untidy = leaving
