"""`qviz replay`."""

import json
import warnings

import click

from qviz.cli.options import json_flag, print_doubts
from qviz.cli.summary import summarise_run
from qviz.errors import InputWarning
from qviz.run.tables import as_json_rows
from qviz.saved import open_runs


@click.command()
@click.argument("file_or_link")
@json_flag
def replay(file_or_link: str, as_json: bool) -> None:
    """Make a saved run or a link again, up to its step. Put a link in quotes."""
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        runs = open_runs(file_or_link)
    print_doubts(warning.message for warning in caught)
    tables = [
        {"seed": run.settings.seed, "steps": run.steps, "q": as_json_rows(run.q)} for run in runs
    ]
    click.echo(json.dumps({"runs": tables}) if as_json else "\n\n".join(map(summarise_run, runs)))
