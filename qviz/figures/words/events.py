"""What came of a move, in words. Words between stars are shown in bold."""

from qviz.figures.words.stress import unstarred
from qviz.run import Step
from qviz.worlds import GridWorld, TaxiWorld, World
from qviz.worlds.grid import DIRECTION_NAMES, STAY
from qviz.worlds.taxi import ABOARD, PICKUP, STAND_NAMES, Ride
from qviz.worlds.world import Travel

SIDES = ("upward", "to the right", "downward", "to the left", *DIRECTION_NAMES[4:])
ENDS = "which *ends* the episode"


def events(world: World, step: Step, travel: Travel) -> list[str]:
    if isinstance(world, GridWorld):
        told = _on_a_grid(world, step, travel)
    elif isinstance(world, TaxiWorld):
        told = _in_a_taxi(world, step, travel)
    else:
        told = _on_a_graph(world, step)
    return told + ["*ran out of time*"] * step.timed_out


def _slip(world: World, travel: Travel) -> list[str]:
    meant = world.directions[travel.action]
    return (
        [] if travel.direction in (None, meant) else [f"*slipped* {SIDES[travel.direction or 0]}"]
    )


def _on_a_grid(world: GridWorld, step: Step, travel: Travel) -> list[str]:
    grid, name = world.grid, world.grid.name(travel.landing)
    if (kind := grid.tiles[step.state].kind) == "exit":
        return [f"took the exit, {ENDS}"]
    told = (
        [f"*jumped* to {world.place(travel.landing)}"] if kind == "jump" else _slip(world, travel)
    )
    if travel.wind:
        told.append(f"met an upward *wind* of {travel.wind}")
    elif kind != "jump" and grid.wind[step.state % grid.width]:
        told.append("found the *wind* had dropped")
    if step.done:
        told.append(f"{'reached' if name == 'goal' else 'fell into'} the {name}, {ENDS}")
    elif grid.tiles[travel.landing].kind == "restart":
        told.append(f"was sent back to the start by the *{name}*")
    elif travel.landing == step.state and kind != "jump":
        told.append("stayed put" if travel.wind or travel.direction == STAY else "hit a wall")
    return told


def _in_a_taxi(world: TaxiWorld, step: Step, travel: Travel) -> list[str]:
    before, after = Ride.of(step.state), Ride.of(step.next_state)
    if travel.direction is not None:
        return _slip(world, travel) + ["hit a wall"] * (before == after)
    if step.done:
        return [f"delivered them, {ENDS}"]
    if step.action == PICKUP:
        return ["found *nobody* waiting" if before == after else "took them *aboard*"]
    if before != after:
        return [f"left them at {STAND_NAMES[after.passenger]}, the *wrong stand*"]
    return ["was at *no stand*" if before.passenger == ABOARD else "had *nobody* aboard"]


def _on_a_graph(world: World, step: Step) -> list[str]:
    place = unstarred(world.place(step.next_state))
    if step.next_state == step.state:
        return ["that *ended* the episode" if step.done else "stayed there"]
    return [f"reached *{place}*, {ENDS}" if step.done else f"went to *{place}*"]
