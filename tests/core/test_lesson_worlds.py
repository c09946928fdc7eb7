"""What the descriptions of qviz's own three worlds claim."""

from dataclasses import replace

import pytest

import qviz


def first_move(world, gamma=None):
    solution = qviz.solve(world, gamma)
    return solution.world.actions[solution.q[solution.world.grid.starts[0]].argmax()]


def test_gamma_decides_between_the_two_prizes():
    assert (first_move("two-prizes", 0.802), first_move("two-prizes", 0.803)) == ("left", "right")


def test_slip_decides_whether_to_cross_the_bridge():
    bridge = qviz.load_world("bridge")
    calm = replace(bridge, grid=replace(bridge.grid, slip=0))
    assert (first_move(bridge), first_move(calm)) == ("up", "right")


@pytest.mark.parametrize(("epsilon", "shares"), [(0.1, (0, 0.05)), (1, (0.95, 1))])
def test_exploration_decides_whether_the_hidden_prize_is_found(epsilon, shares):
    rows = qviz.compare("hidden-prize", seeds=100, episodes=500, exact=True, epsilon=epsilon)
    assert shares[0] <= (rows[rows["episode"] == 500]["greedy_value"] > 1).mean() <= shares[1]
