import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError, load_world, parse_world
from qviz.settings import check_settings
from qviz.worlds import BUILT_IN, GridWorld, world_text
from qviz.worlds.fields import clean_text
from qviz.worlds.grid import Grid, Tile
from tests.strategies import changeable_settings, maps, richer_worlds, worlds

CLEAN = parse_world("S.#\n..G").grid


@pytest.mark.parametrize(
    "text",
    [
        "S.#\r\n..G\r\n",
        "\ufeffS.#\n..G",
        "s.#\n..g",
        "\n\nS.#\n..G\n\n  \n",
        "    S.#\n    ..G",
        "\tS.#\n\t..G",
        "S.#   \n..G ",
        "S . #\n. . G",
        "S,.,#\n.,.,G",
        "S, ., #\n., ., G",
        "S;;#\n;;G",
        "S,.,#,\n.,.,G,",
        "S\t\t#\n\t\tG",
        ",,\nS,.,#\n.,.,G\n,,\n",
        ",,,,\n,S,.,#,\n,.,.,G,",
        "S,,#\n\n,,G",
        "sep=;\r\nS;.;#\r\n.;.;G",
        "```text\nS.#\n..G\n```\n",
        '```toml\nmap = ["S.#", "..G"]\n```',
        "S  .  #\n.  .  G",
        "  S    _    #\n\n  _    _    G  ",
        "S\u00a0.\u00a0#\n.\u00a0.\u00a0G",
        "S #\n  G",
        "    S #\n      G\n    ",
        "\tS #\n\t  G",
        "S #  \n  G\n\n",
        '"S",,"#"\n"",,"G"',
        '"S",".","#"\n".",".","G"',
        '["SF#", "FFG"]',
        "['SFW',\n 'FFG',]",
        '[["S", ".", "#"], [".", ".", "G"]]',
        'map = ["S.#", "..G"]',
        'maze = [\n    "S.#",  # The start\'s row.\n    "..G",\n]\n',
        'maze: list[str] = ["S #", "  G"]',
        'desc=("SF#", "FFG")',
        'map = ("SF#", "FFG")',
        '"SF#",\n"FFG"',
        "'SF#'\n'FFG'",
        "“SF#”, “FFG”",
        "'S', '.', '#',\n'.', '.', 'G'",
        "['S', '.', '#']\n['.', '.', 'G']",
        "# My maze\nimport numpy as np\n\nm = np.array(['S.#', '..G'],\n    dtype='c')",
        "array([[b'S', b'F', b'#'],\n       [b'F', b'F', b'G']], dtype='|S1')",
        "[[b'S' b'F' b'#']\n [b'F' b'F' b'G']]",
        "['SF#' 'FFG']",
        '[list("S.#"), list("..G")]',
        'env = gym.make("FrozenLake-v1", desc=["SF#", "FFG"], is_slippery=False)',
        'MAPS = {"2x3": ["SF#", "FFG"]}',
        '"2x3": ["SF#", "FFG"],',
        'String[] maze = {"S.#", "..G"};',
        'maze = """\n    S.#\n    ..G\n"""',
        'map = [[2, 0, 1], [0, 0, 3]]\n[tiles]\n0 = "floor"\n1 = "wall"\n2 = "start"\n'
        '3 = { reward = 1, then = "end" }',
        'map = """\nS o #\no o G\n"""\n[tiles]\no = "floor"',
        'map = """\nS #\n..G\n"""\n[tiles]\n" " = "floor"',
        ["S.#", "..G"],
        ("S.#\n", "..G\n"),
        [["S", "", "#"], ["", "", "G"]],
        np.array(["SF#", "FFG"], dtype="c"),
        np.array([list("SF#"), list("FFG")]),
        'format = 1\r\nmap = """\r\n  S.#\r\n  ..G\r\n  """\r\n',
    ],
)
def test_a_map_reads_the_same_however_it_is_written(text):
    assert parse_world(text).grid == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, encoding):
    file = tmp_path / "mine.toml"
    file.write_text('name = "Étang"\nmap = """\nS.#\n..G\n"""', encoding, newline="\r\n")
    assert load_world(file) == GridWorld("Étang", CLEAN)


@given(maps(), st.sampled_from(["", " ", "   ", ",", ";", "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_separators_and_line_ends_never_change_a_map_with_floor(rows, separator, line_end):
    rows = [*rows, "." * len(rows[0])]
    text = line_end.join(separator.join(row) for row in rows)
    assert parse_world(text).grid == parse_world(json.dumps(rows)).grid


def test_an_empty_last_column_is_floor_where_other_floor_is_empty_too():
    assert parse_world("S,,\n,G,").grid == parse_world("S..\n.G.").grid


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("S   #\n# # #\n    G", "S...#/#.#.#/....G"),
        ("S#G\n   \n", "S#G/..."),
        (" S\n G", ".S/.G"),
        ("     \n  S  \n  G  ", "...../..S../..G.."),
        (",,\nS,#,G\n,,\n\n", ".../S#G/..."),
        ("S\t\t\n\t\tG", "S../..G"),
        (["   ", "  S", "  G"], ".../..S/..G"),
    ],
)
def test_every_blank_is_floor_in_a_map_that_never_writes_its_floor_out(text, meant):
    assert parse_world(text).grid == parse_world(meant.split("/")).grid


def test_three_dots_that_a_word_processor_has_joined_are_three_cells():
    assert parse_world("S…G").grid.width == 5


def test_a_mark_that_tiles_defines_is_a_cell_and_not_code():
    text = 'map = "(S_G"\n[tiles]\n"(" = "wall"\n_ = "wall"'
    assert parse_world(text).grid == parse_world("#S#G").grid


def test_a_world_from_another_process_is_found_among_equal_ones():
    code = (
        "import pickle, sys, qviz; world = qviz.load_world('cliff'); hash(world);"
        "sys.stdout.buffer.write(pickle.dumps(world))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12"}
    sent = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert pickle.loads(sent) in {load_world("cliff")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S01\n002", "Line 1 .* a digit is a wall, floor or the goal"),
        ("[[0, 1], [0, 2]]", "Line 1 .* a digit is a wall"),
        ("S..\n.X.", "Line 2 .* a wall or a goal"),
        ("S.T", "Line 1 .* a target or a trap"),
        ("SO.", "Line 1 .* floor or a hole"),
        ("S..\n.G", "Line 2 of the map has 2 cells, but line 1 has 3"),
        ("My maze\nS.#\n..G", "Line 1 .* If that line is a title"),
        ("a1,b1,c1\nS,.,G", "Line 1 .* remove any title or header"),
        ("S  #\n#. G", "Line 2 .* has uneven blanks"),
        ("S . #\n.   G", "Line 2 .* is not spaced like line 1"),
        (" S.\n.G ", "Line 2 .* is not spaced like line 1"),
        ("S,.,#\n.,,G", "Line 2 .* a blank is not floor"),
        ("S..\n...\n\n..G", "Line 3 of the map is blank"),
        ("S\n  G", "Line 2 of the map has 3 cells, but line 1 has 1"),
        ("S# \n G   ", "Line 2 of the map has 5 cells, but line 1 has 3"),
        ("S,.\n,\n.,.\n.,G", "Line 2 of the map is blank"),
        ("Maze (easy)\nS.G", "Line 1 .* If that line is a title"),
        ("[[0, -1], [0, 2]]", "Line 1 .* '-1' in one cell"),
        ('maze = ["S.",\n "." * 2]', "cannot be read at line 2"),
        ('# Mine\nmaze = ["S.G"]\nstart = (0, 0)', "cannot be read at line 3"),
        ('np.array(["S.", ".G"]).T', "cannot be read at line 1"),
        ('maze = ["S.G"]\nslip = 0.2', "Unknown key 'maze'. Did you mean map"),
        ('map = ("S.", ".G")\nslip = 0.2', "not valid TOML"),
        ('map = "SG"\ndiscount = 0.5', r"Write it as gamma, under \[suggested\]"),
        (["S.", None], "Line 2 .* text or a list of cells"),
        (7, "must be text or a list of rows"),
        ([], "empty"),
        ("..G", "no start"),
        (" \n", "empty"),
        ("S" + "." * 100, "at most 100 rows and 100 columns"),
        pytest.param("S" * 1_000_001, "at most 1 MB", id="huge"),
        ('map = "SG"\nslipp = 0.1', "Unknown key 'slipp'. Did you mean slip"),
        ('map = "SG"\nslip = 2', "slip must be a number from 0 to 1, not 2"),
        ('map = "SG"\nstep_reward = nan', "step_reward must be .* not nan"),
        ('map = "SG"\nwind = [1]', "wind must be a list of 2 numbers"),
        ('map = "SG"\nformat = 3', "needs a newer qviz"),
        ('map = "SG"\n[suggested]\nalpha = 7', "alpha must be a number from 0 to 1"),
        ('map = "SG"\n[tiles]\nG = { then = "stop" }', "'stop'.* end, restart, exit"),
        ('[tiles]\nG = "wall"\nmap = "SG"', r"map is under \[tiles\]"),
        pytest.param("\n".join(["SC" * 50] * 100), "Use fewer starts", id="vast table"),
        ('map = "SG', "not valid TOML"),
        ('map = "SG"\nslip = .2', "That line is 'slip = .2'. Write a number like 0.25"),
        ('map = "SG"\r\nslip = 0,2\r\n', "That line is 'slip = 0,2'. Write a number like"),
        ('map = "SG"\nslip = 1/3', "Write a number like"),
        ('map = "SG"\nstep_reward = −1', "hyphen"),
        ('name = “Mine”\nmap = "SG"', "straight quotes"),
        ('name = My maze\nmap = "SG"', "Put text in quotes"),
        ('slip\xa0= 0\nmap\xa0= "SG"', "no-break spaces"),
        ("# # # # #\n# S   G #\n# # # # #", "Line 1 .* floor or only padding"),
        ('name = "Nothing"', "no map"),
    ],
)
def test_a_doubtful_world_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_world(text)


def test_a_usual_letter_with_no_then_is_a_plain_reward_as_in_format_1():
    tiles = parse_world('map = "SG"\n[tiles]\nG = { reward = 10 }').grid.tiles
    assert tiles[1] == Tile("reward", 10)


def test_pillars_among_spaces_are_not_taken_for_a_spaced_frame():
    assert parse_world("S    \n# # #\n    G").grid == parse_world("S....\n#.#.#\n....G").grid


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_world_file_may_have_any_line_ends(end):
    assert parse_world(end.join(["slip = 0", 'map = """', "S.#", "..G", '"""'])).grid == CLEAN


def test_tiles_can_define_a_doubtful_letter():
    assert parse_world('map = ["S.X", "..G"]\n[tiles]\nX = "wall"').grid == CLEAN


@given(st.text() | st.text("SG.#X ,;\t\n[]()\"'=map01"))
def test_any_text_gives_a_world_or_a_clear_error(text):
    try:
        outcome = parse_world(text).mdp.start.sum() == pytest.approx(1)
    except InputError as error:
        outcome = str(error).endswith(".")
    assert outcome


def test_a_missing_file_lists_the_built_in_worlds():
    with pytest.raises(InputError, match=r"Did you mean cliff\? Choose from: starter, "):
        load_world("clif")


def test_a_file_that_is_not_unicode_is_named(tmp_path):
    file = tmp_path / "old.toml"
    file.write_text('name = "Étang"\nmap = "SG"', "cp1252")
    with pytest.raises(InputError, match=r"old\.toml: This is not UTF-8"):
        load_world(file)


rewards = st.floats(-1e9, 1e9)
tiles = st.builds(Tile, st.sampled_from(["reward", "end", "restart", "exit"]), rewards, st.just(0))


@given(richer_worlds())
def test_a_richer_world_to_text_and_back_is_the_same_world(world):
    assert parse_world(world_text(world)) == world


@given(worlds(), st.text(max_size=100), st.text(), st.lists(tiles), rewards, changeable_settings)
def test_a_world_to_text_and_back_is_the_same_world(world, name, about, extra, step, suggested):
    mixed = (*world.grid.tiles, *(tile for tile in extra for _ in range(world.grid.width)))
    grid = replace(world.grid, tiles=mixed[: world.grid.width * 100], step_reward=step)
    grid = replace(grid, has_format_1_exits=False)
    name, about = clean_text("name", name) or "Mine", clean_text("description", about, 2000)
    world = GridWorld(name, grid, about, check_settings(suggested))
    assert parse_world(world_text(world)) == world


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_world_to_text_and_back_is_the_same_world(name):
    assert parse_world(world_text(load_world(name))) == load_world(name)


def test_the_largest_map_can_have_a_different_reward_on_every_cell():
    cells = (Tile("start"), *(Tile("reward", n / 7) for n in range(9999)))
    world = GridWorld("Varied", Grid(100, cells, (0,) * 100))
    assert parse_world(world_text(world)) == world


def test_a_name_keeps_its_markup_but_cannot_give_orders_to_a_terminal():
    assert parse_world('name = "<b>\\u001b[2J =1+1"\nmap = "SG"').name == "<b>[2J =1+1"
