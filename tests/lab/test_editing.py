import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError, load_world, parse_world, solve
from qviz.exact.reachability import goal_reachability
from qviz.figures.boards.arrangement import fit
from qviz.figures.boards.solved import solved_figure
from qviz.figures.colours import LIGHT
from qviz.figures.words.world_report import world_report
from qviz.worlds.draft import Draft
from qviz.worlds.editing import resized
from qviz.worlds.generate import random_lake, random_maze
from qviz.worlds.grid import FLOOR, START, WALL, Tile
from qviz.worlds.menu import MOST_OWN, WorldMenu, title_of
from tests.strategies import richer_worlds, worlds

tiles = st.sampled_from(
    [FLOOR, WALL, START, Tile("end", -1.0), Tile("exit", 2.0), Tile("jump", 1.0)]
)
sides = st.integers(1, 6)
edits = st.tuples(st.lists(st.integers(0, 35)), tiles) | st.tuples(sides, sides)


@given(worlds() | richer_worlds(), st.lists(edits, max_size=8))
def test_the_text_stays_in_step_and_every_edit_can_be_undone_and_redone(world, script):
    draft = Draft(world)
    for first, second in script:
        try:
            if isinstance(second, Tile):
                draft.paint(first, second)
            else:
                draft.resize(first, second)
        except InputError:
            pass
        assert parse_world(draft.text) == draft.world
    edited = draft.world
    while draft.can_undo:
        draft.undo()
    assert draft.world == world
    while draft.can_redo:
        draft.redo()
    assert draft.world == edited


def test_the_last_start_is_never_lost():
    draft = Draft(parse_world("..\n.S"))
    with pytest.raises(InputError, match="needs a start"):
        draft.paint([3], WALL)
    draft.paint([2, 3], WALL)
    assert draft.world.grid.tiles == (FLOOR, FLOOR, WALL, START)
    assert resized(draft.world, 1, 3).grid.tiles == (FLOOR, START, FLOOR)


def test_text_with_a_mistake_stays_until_it_is_mended_discarded_or_replaced():
    draft, typed = Draft(load_world("cliff")), '# mine\nmap = "S.G"'
    draft.type(typed)
    draft.type(".G")
    draft.type("..G")
    for change in (
        lambda: draft.paint([1], WALL),
        lambda: draft.paint([1], FLOOR),
        lambda: draft.rename("Mine"),
        lambda: draft.suggest(gamma=0.5),
        lambda: draft.adjust(slip=0.5),
    ):
        with pytest.raises(InputError, match=r"Mend or discard the text first.*no start"):
            change()
    assert (draft.text, draft.world) == ("..G", parse_world(typed))

    draft.discard_text()
    assert (draft.text, draft.mistake) == (typed, "")
    draft.undo()
    draft.become(load_world("maze"))
    draft.undo()
    assert draft.text == "..G"
    draft.type("S..G")
    assert (draft.world.grid.width, draft.mistake) == (4, "")


@pytest.mark.parametrize("pasted", ["S.G", 'map = "S.G"', '["S.", ".G"]'])
def test_a_pasted_map_takes_nothing_from_the_world_before(pasted):
    draft = Draft(load_world("cliff"))
    draft.type(pasted)
    assert draft.world == parse_world(pasted)


def test_a_built_in_world_is_renamed_when_its_map_is_typed_over_and_comments_stay():
    draft = Draft(load_world("starter"))
    name = draft.world.name
    draft.type(f"# mine\n{draft.text}")
    assert draft.world.name == name
    draft.type(draft.text.replace("S.#..", "S...."))
    assert (draft.world.name, draft.world.description) == (f"{name}, edited", "")
    assert draft.text.startswith("# mine")
    assert parse_world(draft.text) == draft.world


def test_a_visitors_worlds_are_listed_by_name_and_told_apart():
    menu, long = WorldMenu(), "A name that is too long for a menu"
    names = ["Mine", "Mine", "Mine (2)", "Cliff walk", "gym:Taxi-v4", "cliff", long, long]
    own = [parse_world("S" + "." * length + "G", name) for length, name in enumerate(names)]
    keys = list(map(menu.put, own))
    assert list(map(title_of, keys)) == [
        *("Mine", "Mine (2)", "Mine (2) (2)", "Cliff walk (2)", "gym:Taxi-v4 (2)", "cliff"),
        *(long, "A name that is too lon… (2)"),
    ]
    assert list(map(menu.take, keys)) == own
    assert list(map(menu.put, own)) == keys
    assert menu.put(load_world("cliff")) == "cliff"


def test_the_world_unused_for_longest_makes_way_and_its_key_is_never_given_to_another():
    menu, favourite = WorldMenu(), parse_world("S#G")
    keys = []
    for length in range(3 * MOST_OWN):
        keys.append(menu.put(parse_world("S" + "." * length + "G")))
        kept = menu.put(favourite)
    assert len(set(keys)) == len(keys)
    assert menu.keys[len(WorldMenu().keys) :] == (*keys[1 - MOST_OWN :], kept)
    with pytest.raises(InputError, match="Unknown world"):
        menu.take(keys[0])


def test_an_edited_built_in_world_no_longer_claims_to_be_the_original():
    draft = Draft(load_world("bridge"))
    draft.adjust(slip=0.0)
    assert (draft.world.name, draft.world.description) == ("Narrow bridge, edited", "")


@given(st.integers(1, 25), st.integers(3, 25), st.integers(0, 99))
@pytest.mark.parametrize("make", [random_maze, random_lake])
def test_a_random_world_is_solvable(make, height, width, seed):
    world = make(height, width, np.random.default_rng(seed))
    assert (world.grid.height, world.grid.width) == (height, width)
    assert world_report(world, world.suggested["gamma"]).warnings == ()


@pytest.mark.parametrize(
    ("text", "gamma", "warning"),
    [
        ("S#G", 0.9, "cannot be reached"),
        ("S.H", 0.9, "no goal"),
        ('map = ["HHHHHH", "S....G", "HHHHHH"]\nslip = 0.6667', 0.9, "almost never reached"),
        ('map = "S...G"\n[suggested]\nmax_steps = 3', 0.9, "4 steps away, past the time limit"),
        ('map = "SRG"\n[tiles]\nR = { reward = 1 }', 1, "values are unbounded"),
    ],
)
def test_the_editor_warns_of_a_world_that_will_not_teach(text, gamma, warning):
    assert [warning in said for said in world_report(parse_world(text), gamma).warnings] == [True]


def test_the_same_corridor_between_walls_is_fine():
    world = parse_world('map = ["######", "S....G", "######"]\nslip = 0.6667')
    assert world_report(world, 0.9).warnings == ()


def test_where_steps_cost_the_best_ending_is_the_goal_even_if_it_pays_nothing():
    tiles = 'G = { then = "end" }\nH = { reward = -9, then = "end" }'
    world = parse_world(f'map = "HSG"\nstep_reward = -1\n[tiles]\n{tiles}')
    assert [world.grid.name(state) for state in (0, 2)] == ["pit", "goal"]


def test_the_best_chance_on_the_frozen_lake_is_its_undiscounted_value():
    assert goal_reachability(load_world("frozen-lake"), 1000) == (
        1,
        6,
        pytest.approx(14 / 17, abs=1e-6),
    )


def test_a_path_longer_than_the_usual_number_of_sweeps_is_still_solved():
    rows = [["." * 70, "#" * 69 + ".", "." * 70, "." + "#" * 69][row % 4] for row in range(97)]
    rows[0], rows[-1] = "S" + rows[0][1:], rows[-1][:-1] + "G"
    world = parse_world(f"map = {rows}\nstep_reward = -1")
    assert solve(world, gamma=1).start_value == 1 - (49 * 69 + 96 - 1)


@pytest.mark.parametrize("size", [5, 30])
def test_the_editors_picture_is_a_valid_figure_of_the_best_policy(size):
    world = random_maze(size, size, np.random.default_rng(0))
    figure = go.Figure(solved_figure(world, 1, fit(world, 600, 400), LIGHT))
    arrows = sum(trace.x.count(None) for trace in figure.data if trace.name.startswith("arrows"))
    assert arrows == world.standable.sum()  # A maze has one best move from each cell.
