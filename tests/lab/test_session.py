from base64 import b64encode
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qviz import InputError, Run, link_to, parse_world
from qviz.algorithms import ALGORITHMS
from qviz.figures.boards.views import views_for
from qviz.lab.pace import Crowd
from qviz.lab.session import Lab, Move
from qviz.lab.take import Take
from qviz.run import Change
from qviz.saved.link import read_query
from qviz.worlds import BUILT_IN
from qviz.worlds.generate import random_maze
from tests.lab.viewer import Viewer


@settings(max_examples=40)
@given(
    world=st.sampled_from(BUILT_IN),
    algorithm=st.sampled_from(sorted(ALGORITHMS)),
    view=st.integers(0, 7),
    cell=st.none() | st.integers(0, 8),
    speed=st.sampled_from([15, 175, 2500]),
)
def test_playing_to_a_step_shows_just_what_opening_it_shows(world, algorithm, view, cell, speed):
    offered = list(views_for(ALGORITHMS[algorithm]))
    values = offered[view % len(offered)]
    viewer = Viewer({"values": values, "cell": cell}, world=world, algorithm=algorithm)
    viewer.go_to(40).slide("gamma", 0.5).ask("play", start=30, speed=speed)
    assert viewer.screen == viewer.reopened()
    viewer.go_to(35).slide("epsilon", 1.0).ask("steer", action=2).ask("jump", episode=2)
    assert viewer.screen == viewer.reopened()


def test_a_slider_acts_at_the_step_on_screen_though_python_is_ahead():
    viewer = Viewer().ask("frames", count=100)
    viewer.step = 30
    viewer.slide("alpha", 0.1)
    assert viewer.lab.run.recipe.changes == (Change(30, {"alpha": 0.1}),)
    assert (viewer.step, viewer.answer["changes"]) == (30, [30])
    assert (viewer.lab.run.q == Run().seek(30).q).all()


def test_a_change_is_marked_on_all_three_charts():
    viewer = Viewer().go_to(300).slide("alpha", 0.1).go_to(330)
    for chart in ("td", "returns", "progress"):
        (labels,) = viewer.channels[f"{chart}/change labels"].values()
        assert labels["text"] == ["α 0.1"]


def test_the_sliders_follow_a_seek():
    viewer = Viewer().go_to(50).slide("alpha", 0.1)
    assert viewer.go_to(10).ask("report").lab.controls().values["alpha"] == 0.5
    assert viewer.go_to(60).ask("report").lab.controls().values["alpha"] == 0.1


def test_dragging_epsilon_down_never_raises_it():
    viewer = Viewer(epsilon_decay=0.5).go_to(1000)
    decayed = viewer.lab.run.epsilon
    viewer.lab.controls([Move("epsilon", 0.2, was=0.3)])  # The slider was behind the decay.
    assert viewer.ask("apply").lab.run.epsilon == decayed < 0.2


def test_reset_keeps_the_seed_the_sliders_and_the_epsilon_last_set():
    viewer = Viewer(seed=3).go_to(50).slide("epsilon", 0.8).slide("alpha", 0.1).go_to(900)
    assert viewer.ask("reset").step == 0
    assert viewer.lab.run.recipe == Run(seed=3, epsilon=0.8, alpha=0.1).recipe


def test_replay_runs_to_the_same_episode_as_if_the_settings_had_always_been_so():
    viewer = Viewer().ask("jump", episode=20).finish_jump().slide("alpha", 0.1)
    viewer.ask("replay").finish_jump()
    assert (viewer.lab.run.q == Run(alpha=0.1).train(20).q).all()
    before = viewer.points("returns/before")
    assert before == pytest.approx(Run().train(20).episodes["return"].tolist(), rel=1e-3)


def test_a_new_world_starts_afresh_with_its_own_settings():
    viewer = Viewer(seed=3, alpha=0.9).go_to(50).slide("world", "cliff")
    assert (viewer.step, viewer.lab.run.recipe) == (0, Run("cliff", seed=3).recipe)


@pytest.mark.parametrize("name", ["seed", "initial_q"])
def test_a_new_seed_or_first_value_starts_afresh(name):
    viewer = Viewer(alpha=0.9).go_to(50).slide(name, 2)
    assert (viewer.step, viewer.lab.run.recipe) == (0, Run(alpha=0.9, **{name: 2}).recipe)


def test_a_request_heard_twice_or_late_is_carried_out_once():
    viewer = Viewer().ask("steer", action=0, id=10).ask("steer", action=0, id=10)
    viewer.ask("steer", action=1, id=11).ask("steer", action=0, id=10, shown=0)
    assert viewer.lab.run.recipe.changes == (Change(0, action=0), Change(1, action=1))


def test_a_command_meant_for_another_run_changes_nothing():
    viewer = Viewer().ask("steer", action=0, run="an earlier one")
    assert (viewer.step, viewer.lab.run.recipe.changes) == (0, ())


def test_play_jumps_and_steering_all_stop_at_the_limit(monkeypatch):
    monkeypatch.setattr(Take, "limit", 90)
    assert Viewer().ask("frames", count=200).step == 90
    assert Viewer().ask("jump", episode=1000).step == 90
    assert Viewer().go_to(90).ask("steer", action=0).step == 90


def test_a_network_has_a_lower_limit_in_the_lab_and_in_links():
    viewer = Viewer(algorithm="dqn")
    assert viewer.answer["limit"] == 40_000
    assert "stops at step 40,000" in viewer.go_to(40_001).answer["problem"]
    assert "can reach step 40,000" in read_query("algorithm=dqn&step=40001").problems[0]


@pytest.mark.parametrize(
    "fields",
    [{"start": 10**9}, {"count": 10**6}, {"speed": "x"}, {"view": []}, {"view": {"width": -1}}],
)
def test_a_request_past_the_limits_is_refused(fields):
    with pytest.raises(InputError):
        Viewer().ask("frames", **fields)


@pytest.mark.parametrize(("world", "algorithm"), list(zip(BUILT_IN, cycle(ALGORITHMS))))
@pytest.mark.parametrize(
    "link",
    [{"gamma": 1}, {"gamma": 0}, {"alpha": 0, "epsilon": 0}, {"initial_q": -1e308, "max_steps": 1}],
    ids=str,
)
def test_extreme_settings_still_draw_finite_numbers(world, algorithm, link):
    viewer = Viewer({"values": "error"}, world=world, algorithm=algorithm, **link).go_to(300)
    assert viewer.step == 300
    assert not {"nan", "inf", "−inf"} & set(viewer.told["terms"])


def test_after_a_restart_the_lab_asks_for_the_players_link_and_goes_on_from_it():
    before = Viewer(world="cliff").go_to(50).slide("alpha", 0.1).ask("steer", action=0)
    link = before.answer["address"][1:].replace("step=0", "step=51")
    screen, before.lab = before.screen, Lab(read_query(""))
    assert before.ask("report").answer["lost"]
    assert before.ask("open", link=link, run="gone").finish_jump().screen == screen


def test_a_file_that_is_refused_leaves_the_run_as_it_was():
    viewer = Viewer().go_to(50).slide("alpha", 0.1)
    recipe, run = viewer.lab.run.recipe, viewer.answer["run"]
    viewer.ask("open", file=b64encode(b'{"format": 2}').decode())
    assert "needs a newer qviz" in viewer.answer["problem"]
    assert (viewer.lab.run.recipe, viewer.answer["run"]) == (recipe, run)


def test_an_opened_link_keeps_the_changes_that_lie_ahead_of_its_step():
    run = Run().seek(80).set(alpha=0.1).seek(20)
    viewer = Viewer().ask("open", link=link_to(run).partition("?")[2]).finish_jump()
    assert (viewer.step, viewer.answer["furthest"], viewer.answer["changes"]) == (20, 80, [80])


def test_the_visitors_own_world_stays_on_the_menu_and_nothing_else_can_be_chosen(tmp_path):
    viewer, mine = Viewer(), parse_world("S.G")
    viewer.lab.open_world(mine)
    viewer.ask("report").slide("world", "cliff")
    assert viewer.slide("world", "own:Untitled").lab.run.world == mine
    (tmp_path / "private").write_text("SG")
    for key in (str(tmp_path / "private"), "gym:this:Env-v0"):
        assert "Unknown world" in viewer.slide("world", key).answer["problem"]


def test_a_large_world_plays_the_same_as_it_opens_with_one_colour_a_cell():
    viewer = Viewer({"width": 1400, "height": 600})
    viewer.lab.open_world(random_maze(50, 50, np.random.default_rng(0)))
    played = viewer.ask("report").ask("play", speed=200).screen
    assert viewer.reopened() == played
    coloured = np.array([row["z"][0] for row in played["values/cells"].values()]).ravel() != 0
    assert (
        coloured.tolist()
        == (Run(viewer.lab.run.world).seek(viewer.step).q.max(axis=1) != 0).tolist()
    )


def test_a_seek_or_a_slider_sends_no_new_scene_unless_the_colours_change():
    viewer = Viewer(world="cliff").go_to(500)
    assert "scene" not in viewer.go_to(100).answer
    assert "scene" not in viewer.slide("alpha", 0.1).answer
    assert "scene" in viewer.slide("gamma", 0.1).answer


def test_the_page_is_redrawn_when_its_sliders_are_out_of_date_but_in_a_class_not_for_decay():
    viewer, crowd = Viewer(), Crowd(players=60)
    viewer.lab.controls()
    assert not viewer.go_to(2).ask("report").answer["stale"]
    assert viewer.go_to(500).ask("play", start=500, speed=30).answer["stale"]
    assert not viewer.ask("play", crowd, start=viewer.step, speed=30).answer["stale"]
    assert viewer.ask("report", crowd).answer["stale"]
    viewer.lab.controls()
    assert not viewer.ask("report").answer["stale"]
