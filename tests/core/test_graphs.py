"""Worlds of named states: from files, from arrays, and as R matrices."""

import numpy as np
import pytest
from hypothesis import given

import qviz
from qviz import InputError, Run, parse_world, solve, world_from_arrays, world_text
from qviz.run.tables import as_csv, q_columns
from tests.strategies import graphs

WALK = """format = 2
start = "A"
ends = ["home"]
transitions = [  # A comment with a { in it.
  { from = "A", action = "walk", to = "B", reward = -1 },
  { from = "B", action = "run", to = "home", reward = 5, chance = 0.8 },
  { from = "B", action = "run", to = "A", chance = 0.2 },
]
[places]
A = [0, 0]
"""
FOREST = [[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3], [[0, 0], [0, 1], [4, 2]]


def test_states_and_actions_are_numbered_as_they_first_appear():
    # By hand: B = 0.8 × 5 + 0.2 × A, and A = B − 1.
    expected = [[3.75, -np.inf], [-np.inf, 4.75], [0, 0]]
    np.testing.assert_allclose(solve(parse_world(WALK), 1).q, expected)
    assert list(Run(parse_world(WALK)).q_table()) == ["state", "name", "walk", "run"]


def test_transitions_can_be_tables_and_chances_fractions():
    row = '[[transitions]]\nfrom = 1\naction = "go"\nto = 1\nchance = "1/3"\nreward = {}\n'
    world = parse_world("start = 1\n" + "".join(map(row.format, (0, 3, 6))))
    assert solve(world, 0.5).start_value == pytest.approx(6)


def test_an_r_matrix_starts_anywhere_and_its_goal_can_end_it():
    world = parse_world("r_matrix = [[-1, 0, -1], [0, -1, 100], [-1, 0, 100]]\nends = [2]")
    assert solve(world, 0.8).values[:2].tolist() == [80, 100]
    assert world.mdp.start.tolist() == [0.5, 0.5, 0]


def test_moves_by_hand_are_by_name_and_must_be_offered():
    run = Run("rooms")
    assert run.step("to 3").next_state == 3
    with pytest.raises(InputError, match=r"no 'to 5' in state 3. Choose from: to 1, to 2, to 4"):
        run.step("to 5")


def test_exploring_is_even_over_the_offered_actions():
    visits = Run("rooms", epsilon=1, epsilon_decay=1).seek(30_000).visits[3]
    assert visits / visits.sum() == pytest.approx([0, 1 / 3, 1 / 3, 0, 1 / 3, 0], abs=0.02)


def test_expected_sarsa_learns_the_random_walks_values_as_its_description_says():
    q = Run("random-walk", "expected-sarsa", alpha=1, alpha_power=0.5).train(2000).q
    assert q[1:6].mean(axis=1) == pytest.approx(np.arange(1, 6) / 6, abs=0.01)


def test_the_forest_is_worth_what_pymdptoolbox_says():
    assert solve(world_from_arrays(*FOREST), 0.9).values == pytest.approx([26.244, 29.484, 33.484])


def test_arrays_can_leave_out_an_action_and_end_in_an_absorbing_state():
    world = world_from_arrays([[[0, 1], [0, 1]], [[0, 0], [0, 1]]], [[2, 9], [0, 0]])
    assert solve(world, 1).q[0].tolist() == [2, -np.inf]
    assert Run(world).train(3).steps == 3


@pytest.mark.parametrize(
    ("P", "R", "cause"),
    [
        (np.ones((2, 2)), [0, 0], "actions × states × states, not 2 × 2"),
        ([[[0.5, 0.4], [0, 1]]], [0, 0], r"P\[0\]\[0\] .* add up to 0.9"),
        ([[[1.5, -0.5], [0, 1]]], [0, 0], "the least is -0.5"),
        ([[[0, 1], [0, 0]]], [0, 0], "no way on from state 1"),
        (FOREST[0], np.zeros((2, 3)), "states × actions, 3 × 2, not 2 × 3"),
        (FOREST[0], [0, np.nan, 0], "R must hold only numbers"),
    ],
)
def test_bad_arrays_are_refused_with_their_cause(P, R, cause):
    with pytest.raises(InputError, match=cause):
        world_from_arrays(P, R)


def test_a_graph_too_large_for_a_file_can_be_solved_but_not_linked():
    world = world_from_arrays(np.full((1, 160, 160), 1 / 160), np.ones(160))
    assert solve(world, 0.5).start_value == pytest.approx(2)
    with pytest.raises(InputError, match="cannot be saved, linked or shown"):
        qviz.link_to(Run(world))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.2", "0.1", "Line 6: The chances of 'run' from 'B' add up to 0.9, not 1"),
        (", chance = 0.8", "", "Line 6: .*add up to 1.2.*no chance has a chance of 1"),
        ('to = "A"', 'to = "a"', "Line 7: There is no way on from 'a'.*Did you mean A"),
        ('ends = ["home"]', "", "Line 6: There is no way on from 'home'"),
        ('["home"]', '["home", "B"]', "Line 6: 'B' is an end, so no move can leave it"),
        ('["home"]', '["Home"]', "Line 3: There is no state 'Home'. Did you mean home"),
        ('start = "A"', 'start = "home"', "Line 2: 'home' cannot be both a start and an end"),
        ('start = "A"', "", 'no start. Add one at the top: start = "A"'),
        ('action = "walk", ', "", "Line 5: This transition has no action"),
        ("chance = 0.2", "prob = 0.2", "Line 7: Unknown key .* Did you mean chance"),
        ('"walk"', f'"{"w" * 41}"', "Line 5: .*at most 40 characters"),
        ("A = [0, 0]", "A = [0, 0]\nB = [0, 0]", "Line 11: 'B' has the same place"),
        ("format = 2", "slip = 0.1", "Line 1: A world with a graph has no slip"),
        ("format = 2", "format = 1", "Line 1: A graph needs format = 2"),
        (WALK, "r_matrix = [\n[0, 0],\n[0],\n]", "Line 3: This row of r_matrix has 1 numbers"),
        (WALK, "r_matrix = [\n[0, 0],\n[-1, -1],\n]", "Line 3: There is no way on from '1'"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_world(WALK.replace(old, new))


def test_a_graph_has_no_slip_to_set():
    for attempt in (lambda: Run("rooms", slip=0.1), lambda: Run("rooms").seek(3).set(slip=0.1)):
        with pytest.raises(InputError, match="is a graph, so it has no slip"):
            attempt()


@given(graphs())
def test_a_graph_to_text_and_back_is_the_same_graph(world):
    assert parse_world(world_text(world)) == world


def test_names_stay_text_in_a_csv_even_if_they_clash_with_its_headings():
    world = parse_world(WALK.replace('"B"', '"=1+1"').replace('"run"', '"state"'))
    assert as_csv(q_columns(world, Run(world).q)).splitlines() == [
        "state,name,walk,state (action)",
        "0,A,0.0,",
        "1,'=1+1,,0.0",
    ]


def test_a_number_is_not_guessed_at_where_actions_are_named_by_other_numbers():
    run = Run(parse_world(WALK.replace('"walk"', "1").replace('"run"', "2")))
    with pytest.raises(InputError, match="Give the name as text"):
        run.step(1)
    assert run.step("1").action == 0
