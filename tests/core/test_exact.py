import json
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qviz
from benchmarks.worlds import large_world
from qviz.exact import greedy_value
from qviz.exact.evaluation import horizon, model_of
from qviz.rl.planning import chain, solver
from qviz.rl.planning.chain import MOST_STATES_DENSE, Chain
from qviz.worlds import BUILT_IN
from qviz.worlds.generate import random_maze
from tests.strategies import any_worlds, worlds

# From independent solvers. They agree with Russell and Norvig's figure 17.3, Berkeley's
# BookGrid, and Gymnasium's tables as solved by pymdptoolbox.
EXACT = json.loads((Path(__file__).parent / "exact_values.json").read_text("utf-8"))
CALM_LAKE = "SFFF\nFHFH\nFFFH\nHFFG"


def test_every_built_in_world_has_independent_values_to_be_checked_against():
    assert set(EXACT) == set(BUILT_IN)


@pytest.mark.parametrize(
    ("world", "case"), [(world, case) for world, cases in EXACT.items() for case in cases]
)
def test_values_match_an_independent_solver(world, case):
    solution = qviz.solve(world, gamma=case["gamma"])
    assert solution.start_value == pytest.approx(case["start_value"], abs=1e-8)
    expected = np.array(case["values"], dtype=float)
    np.testing.assert_allclose(solution.values, expected, rtol=0, atol=1e-8)


@given(any_worlds, st.sampled_from([0, 0.5, 0.9, 0.9999]))
def test_q_star_satisfies_the_bellman_equation(world, gamma):
    q, mdp = qviz.solve(world, gamma).q, world.mdp
    onward = np.where(mdp.done, 0, q.max(axis=1)[mdp.next_state])
    backed_up = (mdp.probability * (mdp.reward + gamma * onward)).sum(axis=2)
    np.testing.assert_allclose(q, np.where(world.offered, backed_up, -np.inf), rtol=1e-9, atol=1e-9)


@given(worlds(), st.integers(0, 100))
def test_no_policy_beats_the_best_and_the_best_is_worth_the_start_value(world, seed):
    solution = qviz.solve(world, 0.9)
    guess = np.random.default_rng(seed).integers(0, 3, solution.q.shape).astype(float)
    assert greedy_value(world, guess, 0.9) <= solution.start_value + 1e-9
    assert greedy_value(world, solution.q, 0.9) == pytest.approx(solution.start_value, abs=1e-9)


def value_of(world, actions, gamma):
    """By one dense solve, which shares no code with qviz's own."""
    mdp, policy = world.mdp, actions / actions.sum(axis=1, keepdims=True)
    onward = np.zeros((len(policy), len(policy)))
    chances = policy[..., None] * mdp.probability
    np.add.at(onward, (np.arange(len(policy))[:, None, None], mdp.next_state), chances * ~mdp.done)
    rewards = (chances * mdp.reward).sum(axis=(1, 2))
    return np.linalg.solve(np.eye(len(policy)) - gamma * onward, rewards)


@settings(max_examples=400)
@given(worlds("....###GHCSERNXP"))
def test_at_gamma_one_values_are_the_limit_and_the_policy_shown_earns_them(world):
    almost_one, huge = 1 - 1e-9, 1000
    near = qviz.solve(world, almost_one).values
    if (np.abs(near[world.grid.starts]) > huge).any():
        with pytest.raises(qviz.UnboundedError, match="row"):
            qviz.solve(world, 1)
        return
    solution = qviz.solve(world, 1)
    limit = np.where(np.abs(near) > huge, np.nan, near)
    np.testing.assert_allclose(solution.values, limit, atol=1e-3)
    earned, bounded = value_of(world, solution.policy, almost_one), np.isfinite(limit)
    np.testing.assert_allclose(earned[bounded], solution.values[bounded], atol=1e-3)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        # The only way out of A is to be blown into a pit, so it is best to wait.
        ('map = ["PPP", "PPP", "SAP"]\nwind = [0, 2, 0]', 0),
        # 0.8 to pass between the exits and 0.2 to slip into one.
        ('map = ["#S#", "#.#", "X.X", "#G#"]\nslip = 0.2', 0.6),
    ],
)
def test_at_gamma_one_a_reward_is_not_counted_without_the_cost_that_must_follow(text, value):
    tiles = '[tiles]\nA = { reward = 1 }\nP = { reward = -2, then = "end" }\n'
    tiles += 'X = { reward = -1, then = "exit" }'
    world = qviz.parse_world(f"{text}\n{tiles}")
    assert qviz.solve(world, 1).start_value == pytest.approx(value, abs=1e-12)


def test_a_sealed_cell_alone_has_no_value():
    solution = qviz.solve(qviz.parse_world('map = [".#G", "#..", "S.."]\nstep_reward = -1'), 1)
    assert solution.start_value == -2
    assert np.isnan(solution.values[solution.world.standable]).tolist() == [True, *[False] * 5]


def test_a_move_into_a_costly_trap_is_worth_minus_infinity_and_is_not_measured():
    world = qviz.parse_world('map = ["#.#", "S.#", "G##"]\nwind = [0, 2, 0]\nstep_reward = -1')
    solution = qviz.solve(world, 1)
    assert solution.q[3].tolist() == [0, -np.inf, 1, 0]
    assert solution.error(np.zeros((9, 4))) == 1


def test_a_long_slippery_maze_is_solved_at_gamma_one():
    maze = random_maze(41, 41, np.random.default_rng(0))
    world = replace(maze, grid=replace(maze.grid, slip=0.2))
    solution = qviz.solve(world, 1)
    assert solution.start_value == pytest.approx(value_of(world, solution.policy, 1)[0])
    assert solution.start_value == pytest.approx(qviz.solve(world, 1 - 1e-9).start_value, abs=1e-3)


@given(worlds(), st.sampled_from([0.5, 0.99]), st.sampled_from([0, 0.01, 0.3, 1]))
def test_the_best_soft_values_satisfy_their_bellman_equation(world, gamma, epsilon):
    q, mdp = qviz.solve(world, gamma).soft_q(epsilon), world.mdp
    values = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
    onward = np.where(mdp.done, 0, values[mdp.next_state])
    backed_up = (mdp.probability * (mdp.reward + gamma * onward)).sum(axis=2)
    np.testing.assert_allclose(q, backed_up, rtol=1e-8, atol=1e-8)


@given(worlds(), st.sampled_from([0.9, 1]))
def test_a_stack_of_tables_is_evaluated_as_each_would_be_alone(world, gamma):
    tables = np.random.default_rng(0).integers(0, 3, (2, 2, len(world.standable), 4)).astype(float)
    alone = [[greedy_value(world, q, gamma) for q in row] for row in tables]
    np.testing.assert_allclose(greedy_value(world, tables, gamma), alone, atol=1e-9)


@pytest.mark.parametrize("states", [1, 7, MOST_STATES_DENSE + 1])
@pytest.mark.parametrize("steps", [1, 2, 37, 1000])
def test_the_total_over_some_steps_is_the_sum_of_each_steps_reward(states, steps):
    rng = np.random.default_rng(steps)
    source = np.repeat(np.arange(states), 2)
    chain = Chain(states, source, rng.permutation(source), rng.choice([0.49, 0.5], 2 * states))
    each = [rewards := rng.normal(size=states)]
    while len(each) < steps:
        each.append(chain.expected_next(each[-1]))
    np.testing.assert_allclose(chain.total_over(steps, rewards), sum(each), atol=1e-11)


def test_policy_iteration_does_not_go_on_swapping_near_ties(monkeypatch):
    ranked = Mock(wraps=solver._rank_undiscounted)
    monkeypatch.setattr(solver, "_rank_undiscounted", ranked)
    solution = qviz.solve(world := large_world("slippery room"), 1)
    assert ranked.call_count < 10
    backed_up = model_of(world).backup(np.nan_to_num(solution.values), 1)
    np.testing.assert_allclose(backed_up, solution.q, atol=1e-8)


def test_the_greedy_policy_splits_ties_evenly():
    # From S, right ends with +1 and the other three stay: V = 1/4 + 3/4 × 0.9 V.
    world = qviz.parse_world("SG")
    assert greedy_value(world, np.zeros((2, 4)), 0.9) == pytest.approx(0.25 / (1 - 0.675))


def test_at_gamma_one_a_looping_policy_has_a_finite_value():
    world = qviz.load_world("cliff")
    always_left = np.tile([0.0, 0, 0, 1], (48, 1))
    assert greedy_value(world, always_left, 1) == -horizon(world) == -1000


def test_at_gamma_zero_a_move_is_worth_its_reward():
    q = qviz.solve("cliff", gamma=0).q
    assert q[36].tolist() == [-1, -100, -1, -1]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('map = "SRG"\n[tiles]\nR = { reward = 1 }', "a loop through row 1, column 2 collects"),
        ('map = "S#G"\nstep_reward = -1', "from row 1, column 1 no ending can be reached"),
    ],
)
def test_unbounded_values_are_reported_with_their_cause(text, why):
    with pytest.raises(qviz.UnboundedError, match=why):
        qviz.solve(qviz.parse_world(text), gamma=1)


@pytest.mark.parametrize(
    ("text", "gamma", "value"),
    [("S#G", 1, 0), ("S#G", 0.9, 0), ('map = "S#G"\nstep_reward = -1', 0.9, -10)],
)
def test_an_unreachable_goal_is_worth_only_the_steps(text, gamma, value):
    assert qviz.solve(qviz.parse_world(text), gamma).start_value == pytest.approx(value)


def test_at_gamma_one_every_best_arrow_shown_leads_to_the_goal():
    world = qviz.parse_world(CALM_LAKE)
    policy = qviz.solve(world, gamma=1).policy
    here = {0}
    for _ in range(6):
        moves = [(s, a) for s in here for a in np.flatnonzero(policy[s])]
        here = {int(world.mdp.next_state[s, a, 0]) for s, a in moves}
    assert here == {15}


def test_measures_count_reachable_states_and_share_ties():
    solution = qviz.solve(qviz.parse_world(".#SG"), gamma=0.9)
    q = np.zeros((4, 4))
    q[0] = 99  # Walled off.
    q[2] = [0.5, 0.5, 0, 0]  # Up and right tie, and only right is optimal.
    assert solution.optimal_arrows(q) == 0.5
    assert solution.error(q) == pytest.approx(0.9)


@pytest.mark.parametrize("slip", [0, 0.3])
def test_a_large_world_has_the_same_values_without_scipy(monkeypatch, slip):
    rows = "\n".join(["S" + "." * 14, *["..#..C...H....."] * 12, "." * 14 + "G"])
    world = qviz.parse_world(f'slip = {slip}\nstep_reward = -1\nmap = """\n{rows}\n"""')
    with_scipy = qviz.solve(world, 1).q
    monkeypatch.setitem(sys.modules, "scipy.sparse", None)
    np.testing.assert_allclose(
        qviz.solve(replace(world, name="Again"), 1).q, with_scipy, rtol=1e-10
    )
    monkeypatch.setattr(chain, "MOST_STATES_WITHOUT_SCIPY", 100)
    with pytest.raises(qviz.InputError, match="In a browser, exact values for over 100 cells"):
        qviz.solve(replace(world, name="Too large"), 1)
