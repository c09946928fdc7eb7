"""Links to an experiment and to a race."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError
from qviz.experiment.classics import CLASSICS, ExperimentSpec
from qviz.ui.compare.link import read_spec, write_spec
from qviz.ui.network.spec import NetworkSpec, read_network_spec, write_network_spec
from tests.strategies import worlds

MAZE = ExperimentSpec("maze", ("dyna-q", "sarsa"), 30, 50, {"planning_steps": [0, 5], "alpha": 0.3})
shares = st.floats(0, 1)


@pytest.mark.parametrize(
    "query",
    [
        "world=maze&algorithm=dyna-q,sarsa&seeds=30&episodes=50&planning_steps=0,5&alpha=0.3",
        "World=Maze&algorithm=Dyna-Q&algorithm=SARSA&seeds=30&episodes=50&planning-steps=0,%205"
        "&alpha=.3&utm_source=mail",
    ],
)
def test_an_experiment_can_be_typed(query):
    assert read_spec(query) == MAZE


def test_what_a_link_leaves_out_is_as_the_page_opens():
    assert read_spec("seeds=3") == ExperimentSpec("cliff", ("q-learning", "sarsa"), 3, 500)
    assert read_network_spec("place=maze") == NetworkSpec(9, maze=True, seed=1)


@pytest.mark.parametrize("classic", CLASSICS.values(), ids=CLASSICS)
def test_a_classics_link_opens_as_that_classic(classic):
    assert read_spec(write_spec(classic.spec)) == classic.spec


@given(
    worlds() | st.sampled_from(["windy", "gym:Taxi-v4"]),
    shares | st.lists(shares, min_size=1, max_size=3),
    st.integers(0, 2) | st.lists(st.integers(0, 2), min_size=1, max_size=3),
)
def test_any_experiment_comes_back_from_its_link_to_the_last_digit(world, gamma, inputs):
    spec = ExperimentSpec(world, ("sarsa", "dqn"), 2, 5, {"gamma": gamma, "inputs": inputs})
    assert read_spec(write_spec(spec)) == spec


def test_the_choices_of_table_or_network_come_back_from_their_link():
    query = "place=maze&size=11&inputs=pixels&replay=off&target_network=on&seed=4"
    assert read_network_spec(query) == NetworkSpec(11, maze=True, seed=4, replay=0, inputs=2)
    assert write_network_spec(read_network_spec(query)) == query


@pytest.mark.parametrize(
    ("read", "query", "message"),
    [
        (read_spec, "world=/etc/hostname", "Unknown world '/etc/hostname'"),
        (read_spec, "world=gym:os:Env", "Unknown world 'gym:os:Env'"),
        (read_spec, "world=maze&map=x", "cannot also name a world"),
        (read_spec, "map=eNrLTSxQ", "damaged or cut short"),
        (read_spec, "algorithms=sarsa", "Did you mean algorithm?"),
        (read_spec, "algorithm=", "at least one algorithm"),
        (read_spec, "alpha=0,5", "could be one number or two"),
        (read_spec, "alpha=.1,.2&gamma=.1,.2&epsilon=.1,.2", "up to 2 settings"),
        (read_spec, "planning_steps=1,2", "None of these algorithms uses"),
        (read_spec, "episodes=0", "episodes must be a whole number from 1"),
        (read_network_spec, "size=8", "size must be odd"),
        (read_network_spec, "size=99", "from 5 to 31"),
        (read_network_spec, "place=cave", "Unknown place"),
        (read_network_spec, "alpha=1", "Unknown setting"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(read, query, message):
    with pytest.raises(InputError, match=message):
        read(query)
