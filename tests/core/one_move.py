"""The manual's rules for one move on a grid, written plainly, and apart from qviz's own."""

from collections import Counter

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1), (0, 0)]


def expected_outcomes(grid, state, action):
    """The chance of each (next state, reward, done)."""
    here, (down, right) = grid.tiles[state], STEPS[action]
    if here.kind in ("exit", "jump") and action and not grid.has_format_1_exits:
        return {}
    if here.kind == "exit":
        return {(state, here.reward, True): 1}
    if here.kind == "jump":
        there = grid.tiles[here.to]
        bonus = there.reward if there.kind in ("end", "reward") else 0
        return {(here.to, here.reward + bonus, there.kind == "end"): 1}

    (row, column), chances = divmod(state, grid.width), Counter()
    wind = grid.wind[column]
    pushes = [wind - 1, wind, wind + 1] if wind and grid.gusts else [wind]
    sideways = grid.slip / 2
    for dy, dx, chance in (
        (down, right, 1 - grid.slip),
        (right, -down, sideways),
        (-right, down, sideways),
    ):
        for push in pushes:
            y = min(max(row + dy - push, 0), grid.height - 1)
            cell = y * grid.width + min(max(column + dx, 0), grid.width - 1)
            cell = state if grid.tiles[cell].kind == "wall" else cell
            results = _arriving(grid, cell, bumps=cell == state and (down, right) != (0, 0))
            for result in results:
                chances[result] += chance / len(pushes) / len(results)
    return +chances


def _arriving(grid, cell, bumps):
    kind, reward, _ = grid.tiles[cell]
    if bumps and grid.bump_reward is not None:
        return [(cell, grid.bump_reward, False)]
    if kind == "restart":
        return [(start, reward, False) for start in grid.starts]
    if kind in ("end", "reward"):
        return [(cell, reward, kind == "end")]
    return [(cell, grid.step_reward + sign * grid.step_noise, False) for sign in (1, -1)]
