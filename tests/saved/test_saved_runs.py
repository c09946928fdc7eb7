import json
import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz import InputError, Run, link_to, load_world, open_run, open_runs, save_run, settings
from qviz.algorithms import ALGORITHMS
from qviz.saved import Bookmark
from qviz.saved.file import read_run_file, write_run_file
from qviz.saved.link import read_query
from tests.kinds import step as take
from tests.strategies import changeable_settings, everything, worlds

# What users have stored looks like these. They are never edited, and must always open.
EXAMPLES = Path(__file__).parent / "examples"
FILE, LINK = EXAMPLES / "format-1-run.json", (EXAMPLES / "format-1-link.txt").read_text().strip()
TABLES = json.loads((EXAMPLES / "format-1-q-tables.json").read_text())


def assert_is_the_stored_table(run):
    # A power, for a fading α, may differ in its last bit from one maths library to another.
    np.testing.assert_allclose(run.q, TABLES[run.algorithm.name], rtol=1e-12)


@pytest.mark.parametrize("algorithm", TABLES)
def test_a_format_1_file_and_link_give_their_q_table(algorithm, tmp_path):
    (tmp_path / "run.json").write_text(FILE.read_text().replace("q-learning", algorithm))
    for source in (tmp_path / "run.json", LINK.replace("q-learning", algorithm)):
        run = open_run(source)
        assert (run.algorithm.name, run.world) == (
            algorithm,
            load_world(EXAMPLES / "format-1-world.toml"),
        )
        assert_is_the_stored_table(run)


@pytest.mark.parametrize("kind", ["grid", "graph", "taxi", "lake"])
def test_a_format_2_file_and_link_give_their_q_tables(kind, tmp_path):
    tables = json.loads((EXAMPLES / "format-2-q-tables.json").read_text())[kind]
    text, link = (
        (EXAMPLES / f"format-2-{kind}{end}").read_text() for end in (".json", "-link.txt")
    )
    for algorithm, learned in tables.items():
        (tmp_path / "run.json").write_text(text.replace("q-learning", algorithm))
        for source in (tmp_path / "run.json", link.replace("q-learning", algorithm)):
            run = open_run(source)
            assert run.recipe.world == load_world(EXAMPLES / f"format-2-{kind}.toml")
            # The entries that were tried, in order. Taxi's whole table would be long.
            np.testing.assert_allclose(run.q[run.visits > 0], learned, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("stored", json.loads((EXAMPLES / "format-2-methods.json").read_text()))
def test_a_link_to_a_planner_a_later_learner_or_a_way_of_exploring_gives_its_table(stored):
    run = open_run(stored["link"])
    np.testing.assert_allclose(run.q[run.visits > 0], stored["q"], rtol=1e-9, atol=1e-12)


def test_a_stored_file_and_link_of_two_learners_give_both_runs():
    link = (EXAMPLES / "format-1-two-learners-link.txt").read_text()
    for source in (EXAMPLES / "format-1-two-learners.json", link):
        first, second = open_runs(source)
        assert (first.steps, second.steps) == (298, 358)
        alone = [Run.from_recipe(replace(run.recipe, changes=())) for run in (first, second)]
        assert (first.q == alone[0].train(9).q).all()
        assert (second.q == alone[1].train(5).set(alpha=0.1).train(4).q).all()
        assert second.algorithm.name == "sarsa"


def test_a_later_change_of_defaults_cannot_alter_a_shared_link(monkeypatch):
    changed = {name: replace(setting, default=1) for name, setting in settings.SETTINGS.items()}
    monkeypatch.setattr(settings, "SETTINGS", changed)
    assert Run(load_world(EXAMPLES / "format-1-world.toml")).settings.alpha == 1
    assert_is_the_stored_table(open_run(LINK))


part = st.tuples(st.integers(0, 60), changeable_settings, st.none() | st.integers(0, 3))


@given(
    worlds(), st.sampled_from(sorted(ALGORITHMS)), st.floats(0, 1), st.integers(0, 2**53 - 1),
    st.lists(part, max_size=5), st.integers(0, 200),
)  # fmt: skip
def test_a_run_to_a_link_or_a_file_and_back_is_the_same_run(world, name, alpha, seed, script, step):
    run = Run(world, name, alpha=alpha, seed=seed, initial_q=-alpha / 3)
    for steps, changed, action in script:
        take(run.seek(run.steps + steps).set(**changed), action)
    run.seek(step)
    from_file = read_run_file(write_run_file(Bookmark(run.recipe, step)).encode()).open()[0]
    for opened in (open_run(link_to(run)), from_file):
        assert (opened.recipe, everything(opened)) == (run.recipe, everything(run))


def test_a_recipe_too_long_for_a_query_goes_after_the_hash_and_still_opens():
    run, rng = Run(), np.random.default_rng(0)
    for _ in range(700):
        run.set(alpha=rng.random()).step()
    assert "/#format=2" in link_to(run)
    assert open_run(link_to(run)).recipe == run.recipe


def test_a_link_cut_short_anywhere_is_refused():
    query = LINK.partition("?")[2]
    assert all(read_query(query[:length]).problems for length in range(1, len(query)))


def packed(data):
    return urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format=1", "format=3", "needs a newer qviz"),
        ("step=300", "step=1000000000", "step must be a whole number from 0 to 1,000,000"),
        ("&seed=5", "", "it has no seed"),
        ("seed=5", "seed=5&world=cliff", "cannot also name a world"),
        ("map=eN", "map=eX", "damaged or cut short"),
        ("map=", f"map={packed(b' ' * 50_000_000)}&utm_rest=", "can be at most 1 MB"),
        ("changes=", f"changes={packed(b'[' * 100_000)}&utm_rest=", "damaged"),
        ("map=", f"map={packed(b'gym:this:Env-v0')}&utm_rest=", "not a tile"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_newer_or_oversized_link_is_refused_with_the_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        open_run(LINK.replace(old, new))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 3}, "needs a newer qviz"),
        ({"step": 10**9}, "step must be a whole number from 0 to 1,000,000"),
        ({"steps": 1}, "Unknown key 'steps'"),
        ({"algorithm": None}, "Unknown algorithm"),
        ({"settings": {"alpha": float("nan")}}, "alpha must be a number from 0 to 1, not nan"),
        ({"world": "cliff"}, "list of the lines"),
        ({"changes": [{"step": 5}, {"step": 5}]}, "step 5 is out of order"),
        ({"changes": [{"step": 5, "seed": 1}]}, "seed cannot change in the middle"),
        ({"changes": [{"step": 5, "move": 9}]}, "Unknown move 9"),
        ({"changes": [{"step": 5, "paint": {"99": "wall"}}]}, "cells 0 to 11, not 99"),
        ({"changes": [{"step": 5, "paint": {"0": "wall", "8": "wall"}}]}, "needs a start"),
        ({"changes": [{"step": 5, "paint": {"7": "floor"}}]}, "cannot change during a run"),
        ({"world": [" " * 5_000_000]}, "at most 5 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_newer_or_oversized_file_is_refused_with_the_cause(fields, message):
    with pytest.raises(InputError, match=message):
        read_run_file(json.dumps(json.loads(FILE.read_text()) | fields).encode())


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["step", "move", "x"]), inner),
    max_leaves=5,
)


@given(st.sampled_from(sorted(json.loads(FILE.read_text()))), anything)
def test_anything_in_any_field_gives_a_run_or_a_clear_error(key, value):
    try:
        outcome = read_run_file(json.dumps(json.loads(FILE.read_text()) | {key: value}).encode())
    except InputError as error:
        outcome = str(error).endswith(".")
    assert outcome


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_opens(encoding, tmp_path):
    (tmp_path / "run.json").write_text(FILE.read_text(), encoding, newline="\r\n")
    assert_is_the_stored_table(open_run(tmp_path / "run.json"))


def test_what_could_not_be_opened_again_is_not_saved(tmp_path):
    with pytest.raises(InputError, match="can reach step"):
        save_run(Run().seek(1_000_001), tmp_path / "run.json")
    assert not list(tmp_path.iterdir())
