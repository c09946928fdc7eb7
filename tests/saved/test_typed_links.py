from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.protocol import LocalPlayer
from qviz import Run, open_run
from qviz.saved import Bookmark
from qviz.saved.link import query_to_type, read_query
from qviz.settings import SETTINGS


def test_a_typed_link_sets_the_world_the_settings_and_the_speed():
    link = read_query("world=Cliff&alpha=0.25&seed=3&speed=60")
    assert (link.bookmark.recipe, link.options.speed) == (
        Run("cliff", alpha=0.25, seed=3).recipe,
        60,
    )


def test_a_link_may_spell_a_setting_like_its_flag_and_carry_another_sites_tags():
    link = read_query("epsilon-decay=%20.9&utm_source=mail")
    assert (link.bookmark.recipe, link.problems) == (Run(epsilon_decay=0.9).recipe, [])


def test_a_typed_link_can_go_to_a_step_or_an_episode():
    assert open_run("?step=40").steps == 40
    assert open_run("localhost:8501/?world=cliff&episodes=7").steps == Run("cliff").train(7).steps


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("alpha", "2", "alpha must be a number from 0 to 1, not '2'"),
        ("gamma", "", "gamma must be a number from 0 to 1"),
        ("seed", "1.5", "seed must be a whole number"),
        ("speed", "0", "speed must be a number from 1 to 10,000"),
        ("alfa", "1", "Did you mean alpha"),
        ("world", __file__, "Unknown world"),  # A link never opens a file...
        ("world", "gym:this:Env-v0", "Unknown world"),  # ...or imports a module.
    ],
)
def test_a_bad_value_is_named_and_the_rest_of_the_link_holds(name, text, problem):
    link = read_query(urlencode({name: text, "epsilon": "1"}))
    assert link.bookmark.recipe == Run(epsilon=1).recipe
    assert [problem in reported for reported in link.problems] == [True]


names = st.sampled_from([*SETTINGS, "world", "algorithm", "speed", "format", "map"]) | st.text()


@given(st.dictionaries(names, st.text() | st.floats().map(str)))
def test_any_link_opens_a_lab(parameters):
    assert LocalPlayer(urlencode(parameters)).answer["show"] == 0


@pytest.mark.parametrize(
    "query", ["", "step=300", "world=cliff&algorithm=dqn&epsilon=0.25&replay=off&seed=3&step=7"]
)
def test_a_run_with_no_changes_can_be_typed_as_briefly_as_it_was_asked_for(query):
    bookmark = read_query(query).bookmark
    assert query_to_type(bookmark) == query
    changed = bookmark.open()[0].seek(5).set(gamma=0.1)
    assert query_to_type(Bookmark(changed.recipe, 5)) is None
