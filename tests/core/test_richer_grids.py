"""King's moves, gusts, bumps, jumps, and exits with one action."""

import numpy as np
import pytest

import qviz
from qviz import InputError, Run, parse_world, solve
from qviz.algorithms import ALGORITHMS
from qviz.exact.evaluation import model_of

EXITS = 'map = ["SE"]\n[tiles]\nE = { reward = -1, then = "exit" }'


def random_policy_values(name, gamma):
    model = model_of(qviz.load_world(name))
    return model.chain(model.random_policy).totals(gamma)(model.rewards(model.random_policy))


def test_the_books_values_for_the_best_policy_and_for_a_random_one():
    best = [21.9775, 24.4194, 21.9775, 19.4194, 17.4775]
    assert solve("teleports").values[:5] == pytest.approx(best, abs=5e-5)
    random = [3.3090, 8.7893, 4.4276, 5.3224, 1.4922]
    assert random_policy_values("teleports", 0.9)[:5] == pytest.approx(random, abs=5e-5)
    assert random_policy_values("corners", 1)[1:4] == pytest.approx([-14, -20, -22])
    assert random_policy_values("random-walk", 1)[1:6] == pytest.approx(np.arange(1, 6) / 6)


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("windy-king", {}, -7),
        ("windy-gusts", {}, -10.9646),
        ("bridge-crossing", {}, -17.28),
        ("bridge-crossing", {"slip": 0}, 5.9049),
        ("discount-grid", {}, 2.9289),
    ],
)
def test_start_values_are_the_reference_ones(name, given, value):
    assert solve(name, **given).start_value == pytest.approx(value, abs=5e-5)


def test_staying_does_not_shorten_the_windy_way():
    text = qviz.world_text(qviz.load_world("windy-king")).replace('"king"', '"king+stay"')
    assert (solve(world := parse_world(text)).start_value, world.actions[8]) == (-7, "stay")


@pytest.mark.parametrize(("slip", "move"), [(0.016, "right"), (0.017, "left")])
def test_the_bridge_is_crossed_only_below_the_slip_that_its_description_gives(slip, move):
    solution = solve("bridge-crossing", slip=slip)
    assert solution.world.actions[solution.q[8].argmax()] == move


def test_an_exit_has_one_value_so_one_fall_shows():
    run = Run(parse_world(f"format = 2\n{EXITS}"))
    for action in ("right", "left", "right", "exit"):  # Any move takes an exit.
        run.step(action)
    assert run.q[1].tolist() == [-0.75, -np.inf, -np.inf, -np.inf]
    assert run.updates()["action"].tolist() == ["right", "exit", "right", "exit"]


@pytest.mark.parametrize("heading", ["", "format = 1\n"])
def test_an_exit_of_format_1_keeps_its_four_actions_when_it_is_written_again(heading):
    world = parse_world(qviz.world_text(parse_world(heading + EXITS)))
    assert Run(world).q[1].tolist() == [0, 0, 0, 0]


def test_a_jump_is_entered_as_floor_and_pays_on_leaving():
    text = (
        'map = ["SA", "a."]\nstep_reward = -1\n[tiles]\nA = { reward = 5, then = "jump", to = "a" }'
    )
    run = Run(parse_world(text))
    steps = run.step("right"), run.step()
    assert [(step.reward, step.next_state, step.done) for step in steps] == [(-1, 1, 0), (5, 2, 0)]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("world", ["discount-grid", "rooms", "max-bias"])
def test_an_action_that_is_not_offered_is_never_taken_and_never_gets_a_value(world, algorithm):
    run = Run(world, algorithm, epsilon=0.5).seek(600)
    offered = run.world.offered
    assert (run.q[~offered] == -np.inf).all()
    assert np.isfinite(run.q[offered]).all()
    assert run.visits[~offered].sum() == 0


def test_a_students_code_works_where_states_differ_in_their_actions(tmp_path):
    (file := tmp_path / "agent.py").write_text(
        "import random\n"
        "def update_q(Q, state, action, reward, next_state, alpha, gamma):\n"
        "    Q[state][action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state][action])\n"
        "def choose_action(Q, state, n_actions, epsilon):\n"
        "    return random.randrange(n_actions)\n"
    )
    assert solve("rooms").error(Run("rooms", agent=file).train(150).q) < 1e-3


JUMP = 'format = 2\nmap = ["SA", "{}"]\n[tiles]\nA = {{ then = "jump"{} }}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JUMP.format("..", ', to = "P"'), "Line 4: The jump A lands on P.*It has none"),
        (JUMP.format("PP", ', to = "P"'), "Line 4: .*exactly one P. It has 2"),
        (JUMP.format(".#", ', to = "#"'), "Line 4: The jump A cannot land on #"),
        (JUMP.format("..", ""), "Line 4: The jump A needs the letter"),
        ('map = "SA"\n[tiles]\nA = { to = "S" }', 'Line 3: .*needs then = "jump"'),
        ('map = "SG"\n\nmoves = "kings"', "Line 3: Unknown moves 'kings'. Did you mean king"),
        ('gusts = 1\nmap = "SG"', "Line 1: gusts must be true or false"),
        ('format = 1\nmap = "SG"\nbump_reward = -1', "Line 1: bump_reward needs format = 2"),
        ('map = "SG"\nstart = "A"', "Line 2: A world with a map has no start"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_world(text)
