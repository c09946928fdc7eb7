"""`qviz solve`."""

import json
import math

import click
import numpy as np

from qviz import exact
from qviz.cli.options import WORLD_HELP, CommandWithSettings, json_flag, setting_flags
from qviz.cli.text_map import text_map
from qviz.exact.reachability import goal_reachability, seeks_a_goal
from qviz.figures.numbers import fixed
from qviz.figures.words.world_report import changes_in, goal_warning, size_of
from qviz.settings import SETTINGS, WORLD_SETTINGS


@click.command(cls=CommandWithSettings, epilog=WORLD_HELP)
@click.argument("world")
@setting_flags(SETTINGS[name] for name in ("gamma", *WORLD_SETTINGS))
@json_flag
def solve(world: str, as_json: bool, **settings: float | None) -> None:
    """Work out a world's exact values and its best policy."""
    solution = exact.solve(world, **settings)
    limit = solution.world.settings_with().max_steps
    reach = goal_reachability(solution.world, limit) if seeks_a_goal(solution.world) else None
    if warning := reach and goal_warning(reach, limit):
        click.echo(f"qviz: {warning}", err=True)
    if as_json:
        values = [None if math.isnan(value) else value for value in solution.values.tolist()]
        click.echo(json.dumps({"start_value": solution.start_value, "values": values}))
        return
    name = f"{solution.world.name} ({size_of(solution.world)})"
    given = "".join(
        f", {SETTINGS[n].symbol} {settings[n]:g}" for n in WORLD_SETTINGS if settings[n] is not None
    )
    about = f"exact values and best moves at γ {solution.gamma}{given}"
    click.echo(f"{name}: {about}{'.' * bool(solution.world.changes)}{changes_in(solution.world)}\n")
    click.echo(text_map(solution.world, solution.values, solution.policy))
    if np.isnan(solution.values[solution.world.standable]).any():
        click.echo("\nA dot marks a state whose value has no bound at γ 1.")
    click.echo(f"\nStart value: {fixed(solution.start_value, 4)}")
