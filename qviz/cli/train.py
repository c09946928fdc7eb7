"""`qviz train`."""

import json
from typing import Any

import click
import numpy as np
from tqdm import tqdm

from qviz.algorithms import AGENT, ALGORITHMS, DEFAULT_ALGORITHM
from qviz.cli.check import agent_flag
from qviz.cli.csv_file import check_csv, is_screen, write_csv
from qviz.cli.options import (
    WORLD_HELP,
    CommandWithSettings,
    json_flag,
    number_flag,
    print_doubts,
    setting_flags,
)
from qviz.cli.summary import summarise
from qviz.errors import InputError, quoted
from qviz.experiment import Results, plan, run_experiment
from qviz.experiment.plan import SEEDS, read_sweep
from qviz.run.run import EPISODES
from qviz.run.tables import as_json_rows, as_json_values
from qviz.settings import SETTINGS, written
from qviz.worlds import BUILT_IN


@click.command(cls=CommandWithSettings, epilog=WORLD_HELP)
@click.argument("world")
@click.option(
    "--algorithm",
    "algorithms",
    multiple=True,
    help=f"One of: {', '.join(ALGORITHMS)}. Repeat it to compare them.",
)
@agent_flag
@number_flag(EPISODES, "How many episodes to finish. [500]", default=500)
@number_flag(SEEDS, "How many runs, with seeds counting up from --seed. [1]", default=1)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="NAME=X,Y",
    help="Try each of these values of a setting, as in alpha=0.1,0.5.",
)
@setting_flags(SETTINGS.values())
@click.option(
    "--csv",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    help="Write a row for each episode to this file, or to the screen with -.",
)
@click.option("--exact", is_flag=True, help="Add measures against the truth to some CSV rows.")
@json_flag
def train(
    world: str,
    algorithms: tuple[str, ...],
    agent: bool,
    episodes: int,
    seeds: int,
    sweeps: tuple[str, ...],
    csv: str | None,
    exact: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Let agents learn, on every core, and report what they learned."""
    prints_csv = bool(csv and is_screen(csv))
    if prints_csv and as_json:
        raise InputError("--json and --csv - would both print. Give --csv a file name.")
    if exact and not csv:
        raise InputError("--exact adds columns to the CSV. Give --csv too.")
    algorithms = (*[AGENT] * agent, *algorithms) or (DEFAULT_ALGORITHM,)
    given = _settings(flags, sweeps)
    experiment = plan(world, algorithms, seeds, episodes, **given)
    if csv:
        check_csv(csv, experiment.rows, _files_read(world, agent))
    print_doubts(experiment.doubts)

    summary = not as_json and not prints_csv
    samples = experiment.samples if exact else (episodes,) if summary else ()
    with tqdm(total=experiment.rows, unit=" episodes", disable=None, leave=False) as progress:
        results = run_experiment(experiment, samples, seeds if as_json else 1, progress.update)

    if csv:
        write_csv(results.table(exact), csv)
    if as_json:
        click.echo(json.dumps({"runs": _runs(results)}))
    elif summary:
        click.echo(summarise(results))


def _files_read(world: str, agent: bool) -> list[str]:
    agent_file = [click.get_current_context().meta["typed"]["agent"]] if agent else []
    return agent_file if world in BUILT_IN else [world, *agent_file]


def _settings(flags: dict[str, Any], sweeps: tuple[str, ...]) -> dict[str, Any]:
    given = {name: value for name, value in flags.items() if value is not None}
    for sweep in sweeps:
        flag, equals, values = sweep.partition("=")
        name = flag.strip().replace("-", "_")
        if not equals:
            raise InputError(f"Write a sweep like alpha=0.1,0.5, not {quoted(sweep)}.")
        if name in given:
            raise InputError(f"{name} is given twice. Put all its values in one --sweep.")
        given[name] = read_sweep(name, values)
    return given


def _runs(results: Results) -> list[dict[str, Any]]:
    """Where there are several contenders, each run says which it is."""
    runs = []
    for trials in results.trials:
        which = {"algorithm": trials.contender.algorithm.name, **written(trials.contender.swept)}
        steps = trials.episodes["steps"].sum(axis=1).tolist()
        for n, seed in enumerate(results.experiment.seeds):
            run = {"seed": seed, "steps": steps[n], "q": as_json_rows(trials.q[n])}
            if trials.contender.algorithm.is_by_state:
                run["values"] = as_json_values(
                    np.where(trials.world.listed, trials.values[n], np.nan)
                )
            runs.append(which | run if len(results.trials) > 1 else run)
    return runs
