"""`qviz solve`."""

import json
import math

import click
import numpy as np

from qviz import exact
from qviz.cli.options import WORLD_HELP, CommandWithSettings, json_flag, setting_flags
from qviz.cli.text_map import text_map
from qviz.exact.reachability import goal_reachability
from qviz.figures.numbers import fixed
from qviz.figures.words.world_report import goal_warning, size_of
from qviz.settings import SETTINGS, choose_settings


@click.command(cls=CommandWithSettings, epilog=WORLD_HELP)
@click.argument("world")
@setting_flags([SETTINGS["gamma"]])
@json_flag
def solve(world: str, gamma: float | None, as_json: bool) -> None:
    """Work out a world's exact values and its best policy."""
    solution = exact.solve(world, gamma)
    limit = choose_settings(solution.world.suggested, {}).max_steps
    if warning := goal_warning(goal_reachability(solution.world, limit), limit):
        click.echo(f"qviz: {warning}", err=True)
    if as_json:
        values = [None if math.isnan(value) else value for value in solution.values.tolist()]
        click.echo(json.dumps({"start_value": solution.start_value, "values": values}))
        return
    name = f"{solution.world.name} ({size_of(solution.world)})"
    click.echo(f"{name}: exact values and best moves at γ {solution.gamma}\n")
    click.echo(text_map(solution.world, solution.values, solution.policy))
    if np.isnan(solution.values[solution.world.standable]).any():
        click.echo("\nA dot marks a state whose value has no bound at γ 1.")
    click.echo(f"\nStart value: {fixed(solution.start_value, 4)}")
