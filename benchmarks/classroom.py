"""A class against one real server: everyone plays, moves sliders and sometimes rewinds.

python benchmarks/classroom.py --students 60 --seconds 60 [--heavy] [--replicas] [--json]
"""

import argparse
import asyncio
import gc
import json
import os
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic, process_time
from typing import IO, Any

import numpy as np
import psutil

if not __package__:
    sys.path[0] = str(Path(__file__).parent.parent)

from benchmarks.harness import QVIZ, running, unused_port
from benchmarks.replicas import PREFIX, behind_nginx
from benchmarks.student import SPEED, WORLDS, Tally, compare, study, train_a_network
from benchmarks.tab import Tab, opened_lab
from qviz.serving import worker

ARRIVALS_A_SECOND = 15
# Long enough for sessions to expire, since main() lowers their timeout to 6 s.
SECONDS_TO_FORGET = 15
MEGABYTE = 1e6


class Server:
    """Measures the servers' CPU and memory, summed over replicas.

    A figure covers the main and Lab processes or, with `workers`, the workers for heavy jobs.
    """

    def __init__(self, site: str, pids: dict[str, int]) -> None:
        """`pids` maps each replica's address to its process id."""
        self.site, self.replicas = site, list(pids)
        self._own = list(map(psutil.Process, pids.values()))

    def _processes(self, workers: bool) -> list[psutil.Process]:
        helpers = (helper for own in self._own for helper in own.children())
        chosen = [helper for helper in helpers if (worker.__name__ in helper.cmdline()) == workers]
        return chosen if workers else [*self._own, *chosen]

    def cpu_seconds(self, workers: bool = False) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._processes(workers))

    def megabytes(self, workers: bool = False) -> int:
        return round(sum(each.memory_info().rss for each in self._processes(workers)) / MEGABYTE)


@contextmanager
def started(replicas: bool, log: IO[str]) -> Iterator[Server]:
    if replicas:
        with behind_nginx(log) as (front, processes):
            pids = {f"ws://127.0.0.1:{port}{PREFIX}": each.pid for port, each in processes.items()}
            yield Server(f"ws://127.0.0.1:{front}{PREFIX}", pids)
    else:
        site = f"ws://127.0.0.1:{(port := unused_port())}"
        with running([*QVIZ, "--no-browser", f"--port={port}"], port, output=log) as process:
            yield Server(site, {site: process.pid})


async def warm_up(site: str, server: Server) -> None:
    """Visit the pages once, so that compiling and importing are not measured."""
    async with Tab.opened(site, "compare") as tab:
        await tab.poll_until_settled()
    for world in WORLDS:
        async with opened_lab(site, f"world={world}") as (_, player):
            await player.ask("play", speed=SPEED)
    while await cores_used(server, seconds=0.5) > 0.1:
        pass


async def cores_used(server: Server, seconds: float) -> float:
    before = server.cpu_seconds() + server.cpu_seconds(workers=True)
    await asyncio.sleep(seconds)
    return (server.cpu_seconds() + server.cpu_seconds(workers=True) - before) / seconds


async def noting_errors(visit: Coroutine[None, None, None], tally: Tally) -> None:
    try:
        await visit
    except Exception as error:
        tally.errors.append(repr(error))


async def simulate_class(
    server: Server, students: int, seconds: float, heavy: bool
) -> dict[str, Any]:
    for replica in server.replicas:
        await warm_up(replica, server)
    site, tally, empty = server.site, Tally(), server.megabytes()

    def counters() -> np.ndarray:
        cpu = server.cpu_seconds(), server.cpu_seconds(workers=True), process_time()
        return np.array([monotonic(), *cpu, sum(tab.bytes_received for tab in tally.tabs)])

    visits = [study(site, number, tally) for number in range(students)]
    if heavy:
        visits += [compare(site, tally), compare(site, tally)]
        visits.append(train_a_network(site, tally))
    tasks = []
    for visit in visits:
        tasks.append(asyncio.create_task(noting_errors(visit, tally)))
        await asyncio.sleep(1 / ARRIVALS_A_SECOND)

    before, peak, worker_peak = counters(), 0, 0
    while monotonic() < before[0] + seconds:
        await asyncio.sleep(min(0.5, seconds))
        peak = max(peak, server.megabytes())
        worker_peak = max(worker_peak, server.megabytes(workers=True))
    spent, server_cpu, worker_cpu, client_cpu, received = (counters() - before).tolist()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    await asyncio.sleep(SECONDS_TO_FORGET)

    frames = sum(player.frames_received for player in tally.players)
    steps = sum(player.steps_received for player in tally.players)
    return {
        "students": students,
        "seconds": seconds,
        "stalls": tally.stalls,
        "errors": len(tally.errors),
        "error_messages": sorted(set(tally.errors)),
        "p95_wait_ms": p95_ms(tally.waits),
        "p95_slider_or_rewind_ms": p95_ms(tally.freezes),
        "p95_opening_ms": p95_ms(tally.openings),
        "frames_a_second": round(SPEED * frames / max(steps, 1), 1),
        "kilobytes_a_second_each": round(received / spent / students / 1000, 1),
        "heavy_jobs_finished": tally.heavy_jobs,
        "cpu_cores": {
            "server": round(server_cpu / spent, 2),
            "worker": round(worker_cpu / spent, 2),
            "clients": round(client_cpu / spent, 2),
            "after_leaving": round(await cores_used(server, seconds=2), 2),
        },
        "memory_mb": {
            "before": empty,
            "peak": peak,
            "each": round((peak - empty) / students, 1),
            "after_leaving": server.megabytes(),
            "worker_peak": worker_peak,
        },
    }


def p95_ms(seconds: list[float]) -> int | None:
    return round(1000 * float(np.percentile(seconds, 95))) if seconds else None


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=positive, default=60)
    parser.add_argument("--seconds", type=positive, default=60, help="Once all have arrived.")
    parser.add_argument("--heavy", action="store_true", help="Add two on Compare, and one on DQN.")
    parser.add_argument("--replicas", action="store_true", help="Serve from two, behind nginx.")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()

    gc.set_threshold(200_000)  # Otherwise garbage collection costs these clients half a core.
    os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "6"
    with TemporaryFile("a+") as log, started(given.replicas, log) as server:
        found = asyncio.run(simulate_class(server, given.students, given.seconds, given.heavy))
        log.seek(0)
        if tracebacks := (printed := log.read()).count("Traceback"):
            found["errors"] += tracebacks
            print(printed, file=sys.stderr)

    lines = (f"{name.replace('_', ' '):26}{value}" for name, value in found.items())
    print(json.dumps(found) if given.json else "\n".join(lines))
    return 1 if found["stalls"] or found["errors"] else 0


if __name__ == "__main__":
    sys.exit(main())
