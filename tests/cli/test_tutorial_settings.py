"""Settings as tutorials name and mean them, by every way in."""

import warnings

import pytest

import qviz
from qviz.cli import main
from qviz.errors import InputWarning
from qviz.saved import Bookmark
from qviz.saved.link import query_to_type, read_query
from qviz.ui.compare.link import read_spec

DECAY = "0.001 keeps only 0.1% of it. 0.999 is probably meant"


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("min_epsilon", "epsilon_min"),
        ("decay_rate", "epsilon_decay"),
        ("lr", "alpha"),
        ("discount", "gamma"),
        ("discount_facter", "gamma"),
        ("exploration_rate", "epsilon"),
    ],
)
def test_a_tutorials_name_for_a_setting_gets_the_right_hint(name, meant, capsys):
    hint = f"Did you mean {meant}?"
    for attempt in (
        lambda: qviz.Run(**{name: 0.5}),
        lambda: qviz.Run().set(**{name: 0.5}),
        lambda: qviz.compare(**{name: [0.5, 1]}),
        lambda: qviz.open_run(f"?{name}=0.5"),
        lambda: read_spec(f"{name}=0.5"),
        lambda: qviz.parse_world(f'map = "SG"\n[suggested]\n{name} = 0.5'),
    ):
        with pytest.raises(qviz.InputError) as refusal:
            attempt()
        assert hint in str(refusal.value)
    assert main(["train", "cliff", "--sweep", f"{name}=0.5,1"]) == 2
    assert hint in capsys.readouterr().err
    assert main(["train", "cliff", f"--{name.replace('_', '-')}=0.5"]) == 2
    assert f"Did you mean --{meant.replace('_', '-')}?" in capsys.readouterr().err


def test_a_decay_rate_is_used_as_it_stands_with_word_of_what_was_probably_meant(capsys):
    link = "?epsilon_decay=0.001&episodes=1"
    with pytest.warns(InputWarning, match=DECAY):
        assert qviz.open_run(link).epsilon == pytest.approx(qviz.Run().epsilon / 1000)
    with pytest.warns(InputWarning, match=DECAY):
        qviz.compare(seeds=1, episodes=1, epsilon_decay=0.001)
    with pytest.warns(InputWarning, match=DECAY):
        qviz.Run(epsilon_decay=0.001)
    with pytest.warns(InputWarning, match=DECAY):
        qviz.Run().seek(3).set(epsilon_decay=0.001)
    assert DECAY in read_query(link[1:]).problems[0]
    for line in ("train starter --episodes 1 --epsilon-decay 0.001", f"replay {link}"):
        assert main(line.split()) == 0
        (said,) = capsys.readouterr().err.splitlines()
        assert DECAY in said


@pytest.mark.parametrize(
    ("suggestion", "word"), [("epsilon_decay = 0.001", DECAY), ("learning_rate = 0.7", "Use alpha")]
)
def test_a_worlds_doubtful_suggestion_gets_word_but_its_shared_runs_open_quietly(suggestion, word):
    world = qviz.parse_world(f'map = "SG"\n[suggested]\n{suggestion}')
    with pytest.warns(InputWarning, match=word):
        qviz.compare(world, seeds=1, episodes=1)
    with warnings.catch_warnings(action="ignore"):
        run = qviz.Run(world)
    with warnings.catch_warnings(action="error"):
        assert qviz.open_run(qviz.link_to(run)).recipe == run.recipe


@pytest.mark.parametrize("decay", [0, 0.5, [0.001, 0.999]])
def test_a_decay_that_is_likely_to_be_meant_gets_no_word(decay):
    with warnings.catch_warnings(action="error"):
        assert len(qviz.compare(seeds=1, episodes=1, epsilon_decay=decay))


def test_a_networks_step_size_is_refused_where_there_are_only_tables():
    for rate in (0.7, [0.1, 0.7]):
        with pytest.raises(qviz.InputError, match="Use alpha"):
            qviz.compare(algorithms=["sarsa", "q-learning"], learning_rate=rate)
    assert read_spec("algorithm=sarsa,dqn&learning_rate=0.01").plan().doubts == ()


def test_a_typed_link_with_a_networks_step_size_for_a_table_opens_and_names_alpha():
    link = read_query("learning_rate=0.7&step=3")
    assert (link.errors, link.bookmark.step) == ([], 3)
    assert "Use alpha" in link.problems[0]
    assert query_to_type(Bookmark(link.bookmark.recipe, 3)) == "step=3"


@pytest.mark.parametrize("name", ["episodes", "n_episodes", "num_episodes", "max_episodes"])
def test_a_number_of_episodes_is_not_taken_for_the_time_limit(name):
    with pytest.raises(qviz.InputError, match=r"run\.train\(episodes=500\)"):
        qviz.Run(**{name: 100})


@pytest.mark.parametrize(
    ("algorithm", "name", "words"),
    [
        ("dqn", "alpha", "alpha does nothing for Deep Q-Network. A network's step size is"),
        ("q-learning", "planning_steps", "planning_steps does nothing for Q-learning."),
    ],
)
def test_a_setting_that_nothing_uses_is_questioned(algorithm, name, words, capsys):
    with pytest.warns(InputWarning, match=words):
        qviz.Run(algorithm=algorithm, **{name: 1})
    flag = name.replace("_", "-")
    assert main(f"train starter --algorithm {algorithm} --{flag} 1 --episodes 1".split()) == 0
    assert words in capsys.readouterr().err
    with warnings.catch_warnings(action="error"):
        qviz.compare("starter", [algorithm, "dyna-q"], seeds=1, episodes=1, **{name: 1})


def test_csv_is_not_written_under_another_formats_name(tmp_path, capsys):
    assert main(["train", "starter", "--csv", str(tmp_path / "rows.xlsx")]) != 0
    assert ("not .xlsx" in capsys.readouterr().err, list(tmp_path.iterdir())) == (True, [])
