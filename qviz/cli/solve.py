"""`qviz solve`."""

import json
from typing import Any

import click
import numpy as np

from qviz import exact
from qviz.cli.options import WORLD_HELP, CommandWithSettings, json_flag, number_flag, setting_flags
from qviz.cli.text_map import text_map
from qviz.exact.reachability import goal_reachability, seeks_a_goal
from qviz.exact.sweeps import SWEEPS, after_sweeps
from qviz.figures.numbers import fixed
from qviz.figures.words.world_report import changes_in, goal_warning, size_of
from qviz.run.tables import as_json_values
from qviz.settings import SETTINGS, WORLD_SETTINGS
from qviz.worlds import load_world


@click.command(cls=CommandWithSettings, epilog=WORLD_HELP)
@click.argument("name", metavar="WORLD")
@number_flag(SWEEPS, "Stop after this many sweeps from zeros, before the values have settled.")
@number_flag(SETTINGS["policy"], "Evaluate this policy: random or optimal.")
@setting_flags(SETTINGS[name] for name in ("gamma", *WORLD_SETTINGS))
@json_flag
def solve(name: str, sweeps: int | None, policy: int | None, as_json: bool, **flags: Any) -> None:
    """Work out a world's exact values and its best policy."""
    given = {setting: value for setting, value in flags.items() if value is not None}
    world = load_world(name)
    settings = world.settings_with(given)
    world, gamma = world.changed(settings._asdict()), settings.gamma
    evaluated = None if policy is None else SETTINGS["policy"].written(policy)
    if sweeps is None:
        solution = exact.solve(world, gamma, policy=evaluated or "optimal")
        values, arrows, start = solution.values, solution.policy, solution.start_value
    else:
        values, arrows = after_sweeps(world, gamma, sweeps, evaluated)
        starts = world.mdp.start > 0
        start = float(values[starts] @ world.mdp.start[starts])

    reach = goal_reachability(world, settings.max_steps) if seeks_a_goal(world) else None
    if warning := reach and goal_warning(reach, settings.max_steps):
        click.echo(f"qviz: {warning}", err=True)
    if as_json:
        click.echo(json.dumps({"start_value": start, "values": as_json_values(values)}))
        return
    changed = "".join(f", {SETTINGS[n].symbol} {given[n]:g}" for n in WORLD_SETTINGS if n in given)
    about = f"{_what(sweeps, evaluated)} at γ {gamma}{changed}{'.' * bool(world.changes)}"
    click.echo(f"{world.name} ({size_of(world)}): {about}{changes_in(world)}\n")
    click.echo(text_map(world, values, arrows))
    if np.isnan(values[world.standable]).any():
        click.echo("\nA dot marks a state whose value has no bound at γ 1.")
    click.echo(f"\nStart value: {fixed(start, 4)}")


def _what(sweeps: int | None, policy: str | None) -> str:
    if sweeps is None and policy != "random":
        return "exact values and best moves"
    after = "" if sweeps is None else f" after {sweeps:,} sweep{'s' * (sweeps != 1)}"
    if policy is None:
        return f"value iteration's values and greedy moves{after},"
    return f"the {policy} policy's values{after}, and the moves that are greedy on them,"
