"""`qviz replay`."""

import json

import click

from qviz.cli.options import json_flag
from qviz.cli.summary import summarise_run
from qviz.saved import open_run


@click.command()
@click.argument("file_or_link")
@json_flag
def replay(file_or_link: str, as_json: bool) -> None:
    """Make a saved run or a link again, up to its step. Put a link in quotes."""
    run = open_run(file_or_link)
    table = {"seed": run.settings.seed, "steps": run.steps, "q": run.q.tolist()}
    click.echo(json.dumps({"runs": [table]}) if as_json else summarise_run(run))
