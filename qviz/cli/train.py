"""`qviz train`."""

import json
import sys
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from qviz.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from qviz.cli.options import WORLD_HELP, json_flag, number_flag, setting_flags
from qviz.cli.summary import summarise
from qviz.errors import InputError
from qviz.run import Run
from qviz.run.run import EPISODES
from qviz.settings import SETTINGS, Range, choose_settings
from qviz.worlds import load_world

SEEDS = Range("seeds", 1, 100_000, whole=True)
STEPS_BETWEEN_PROGRESS = 10_000


@click.command(epilog=WORLD_HELP)
@click.argument("world")
@click.option("--algorithm", default=DEFAULT_ALGORITHM, help=f"One of: {', '.join(ALGORITHMS)}.")
@number_flag(EPISODES, "How many episodes to finish. [500]", default=500)
@number_flag(SEEDS, "How many runs, with seeds counting up from --seed. [1]", default=1)
@setting_flags(SETTINGS.values())
@click.option(
    "--csv",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True),
    help="Write a row for each episode to this file, or to the screen with -.",
)
@json_flag
def train(
    world: str,
    algorithm: str,
    episodes: int,
    seeds: int,
    csv: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Let an agent learn, and report what it learned."""
    if csv == "-" and as_json:
        raise InputError("--json and --csv - would both print. Give --csv a file name.")
    if csv and not Path(csv).parent.is_dir():
        raise InputError(f"Cannot write {csv}: there is no folder {Path(csv).parent}.")
    loaded = load_world(world)
    given = {name: value for name, value in flags.items() if value is not None}
    first_seed = choose_settings(loaded.suggested, given).seed

    runs = []
    with tqdm(total=seeds * episodes, unit=" episodes", disable=None, leave=False) as progress:
        for index in range(seeds):
            run = Run(loaded, algorithm, **{**given, "seed": first_seed + index})
            while run.finished_episodes < episodes:
                run.advance(run.steps + STEPS_BETWEEN_PROGRESS, episodes)
                progress.update(index * episodes + run.finished_episodes - progress.n)
            runs.append(run)

    if as_json:
        tables = [{"seed": r.settings.seed, "steps": r.steps, "q": r.q.tolist()} for r in runs]
        click.echo(json.dumps({"runs": tables}))
    elif csv != "-":
        click.echo(summarise(runs))
    if csv:
        _write_csv(runs, csv)


def _write_csv(runs: list[Run], path: str) -> None:
    import pandas as pd

    rows = pd.concat([run.episodes for run in runs])
    try:
        rows.to_csv(sys.stdout if path == "-" else path, index=False, lineterminator="\n")
    except BrokenPipeError:
        raise  # Whoever was reading has had enough; click ends quietly.
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
