"""`qviz solve`."""

import json
import math

import click

from qviz import exact
from qviz.cli.options import WORLD_HELP, json_flag, setting_flags
from qviz.cli.text_map import text_map
from qviz.figures.numbers import fixed
from qviz.settings import SETTINGS


@click.command(epilog=WORLD_HELP)
@click.argument("world")
@setting_flags([SETTINGS["gamma"]])
@json_flag
def solve(world: str, gamma: float | None, as_json: bool) -> None:
    """Work out a world's exact values and its best policy."""
    solution = exact.solve(world, gamma)
    if as_json:
        values = [None if math.isnan(value) else value for value in solution.values.tolist()]
        click.echo(json.dumps({"start_value": solution.start_value, "values": values}))
        return
    click.echo(f"{solution.world.name}: exact values and best moves at γ {solution.gamma}\n")
    click.echo(text_map(solution.world, solution.values, solution.policy))
    click.echo(f"\nStart value: {fixed(solution.start_value, 4)}")
