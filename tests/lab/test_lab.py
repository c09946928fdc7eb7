from base64 import b64encode
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qviz import InputError, Run, link_to, open_run, parse_world, solve
from qviz.algorithms import ALGORITHMS
from qviz.figures.boards.views import views_for
from qviz.lab import playback
from qviz.lab.commands import read_request
from qviz.lab.lab import Lab
from qviz.lab.playback import Playback
from qviz.run import Change
from qviz.saved.link import read_query
from qviz.saved.options import CHARTS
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
    viewer = Viewer(
        {"views": [values], "cell": cell, "chart": CHARTS[view % len(CHARTS)]},
        world=world,
        algorithm=algorithm,
    )
    viewer.go_to(40).slide("gamma", 0.5).ask("play", start=30, speed=speed)
    assert viewer.screen == viewer.reopened()
    viewer.go_to(35).slide("epsilon", 1.0).ask("steer", action=2).ask("paint", cell=1)
    viewer.slide("slip", 0.3).ask("jump", episode=2)
    assert viewer.screen == viewer.reopened()


def test_a_slider_acts_at_the_step_on_screen_though_python_is_ahead():
    viewer = Viewer().ask("frames", count=100)
    viewer.step = 30
    viewer.slide("alpha", 0.1)
    assert viewer.run.recipe.changes == (Change(30, {"alpha": 0.1}),)
    assert (viewer.step, viewer.answer["changes"]) == (30, [30])
    assert (viewer.run.q == Run().seek(30).q).all()


def test_a_change_is_marked_on_both_charts():
    viewer = Viewer().go_to(300).slide("alpha", 0.1).go_to(330)
    for chart in ("td", "chart"):
        (labels,) = viewer.channels[f"{chart}/change labels"].values()
        assert labels["text"] == ["α 0.1"]


def test_each_frame_holds_the_settings_of_its_step():
    viewer = Viewer().go_to(50).slide("alpha", 0.1)
    assert viewer.answer["note"] == "α 0.1 applies from the next step."
    assert [viewer.go_to(n).channels["run/settings"]["step"]["alpha"] for n in (10, 60)] == [
        0.5,
        0.1,
    ]
    assert viewer.go_to(500).channels["run/position"]["step"]["epsilon"] == viewer.run.epsilon


def test_a_paused_drag_is_one_change_or_none_and_q_star_follows_gamma():
    viewer = Viewer({"views": ["exact"]}).go_to(50).slide("gamma", 0.8).slide("gamma", 0.7)
    assert viewer.run.recipe.changes == (Change(50, {"gamma": 0.7}),)
    assert viewer.channels["table/rows"]["2"]["texts"][1] == f"{solve(gamma=0.7).q[2, 1]:.3f}"
    assert viewer.slide("gamma", 0.9).run.recipe.changes == ()


def test_reset_keeps_the_seed_the_sliders_and_the_epsilon_last_set():
    viewer = Viewer(seed=3).go_to(50).slide("epsilon", 0.8).slide("alpha", 0.1).go_to(900)
    assert viewer.ask("reset").step == 0
    assert viewer.run.recipe == Run(seed=3, epsilon=0.8, alpha=0.1).recipe


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa", "dyna-q"])
def test_relearning_gives_just_the_run_of_those_settings_beside_the_run_as_it_was(algorithm):
    viewer = Viewer(algorithm=algorithm, episodes=10).slide("gamma", 0.8).ask("jump", episode=20)
    as_it_was = viewer.finish_jump().run.episodes["return"].tolist()
    for compare, alpha in ((True, 0.4), (False, 0.3), (False, 0.1)):
        viewer.ask("relearn", settings={"alpha": alpha}, episodes=20, compare=compare)
        assert "scene" not in viewer.finish_jump().answer
    wanted = Run(algorithm=algorithm, alpha=0.1, gamma=0.8).train(20)
    assert (viewer.run.recipe, viewer.step) == (wanted.recipe, wanted.steps)
    assert (viewer.run.q == wanted.q).all()
    assert viewer.points("chart/before") == pytest.approx(as_it_was)
    assert viewer.screen == viewer.reopened()


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"settings": {"gamma": 0.5}}, "before: γ 0.9"),
        ({"algorithm": "sarsa"}, "before: Q-learning"),
        ({"settings": {"gamma": 0.5, "alpha": 0.1}}, "before"),
    ],
)
def test_the_grey_curve_is_named_after_the_one_thing_that_differs(change, name):
    viewer = Viewer(episodes=10).ask("relearn", **change, episodes=10, compare=True).finish_jump()
    assert viewer.channels["chart/caption"]["step"]["parts"][-1][0] == f"━ {name}"


def test_a_link_brings_back_the_grey_curve_and_the_steps_ahead():
    viewer = Viewer(episodes=10).slide("alpha", 0.2).ask("jump", episode=20).finish_jump()
    viewer.ask("relearn", algorithm="sarsa", settings={"gamma": 0.5}, episodes=20, compare=True)
    link = viewer.finish_jump().link
    opened = Viewer().ask("open", link=f"furthest=9000&{link}")
    assert opened.answer["furthest"] == 9000
    assert opened.finish_jump().screen == viewer.screen
    assert len(opened.points("chart/before")) == 20
    assert open_run(f"?{link}").recipe == viewer.run.recipe


@pytest.mark.parametrize("world", BUILT_IN)
def test_relearning_at_the_start_trains_enough_to_show_something(world):
    for viewer in (Viewer(world=world).ask("relearn"), Viewer(world=world, relearn="on")):
        run = viewer.finish_jump().run
        assert run.finished_episodes >= 100
        assert np.count_nonzero(run.q.max(axis=1)) >= min(5, run.world.standable.sum() - 1)


def test_a_run_too_long_to_relearn_at_once_comes_in_pieces_to_the_same_end(monkeypatch):
    for name in ("SECONDS_TO_RELEARN", "SECONDS_PER_ANSWER"):
        monkeypatch.setattr(playback, name, 0)
    viewer = Viewer(world="cliff", epsilon=1).ask("relearn", settings={"alpha": 0.2}, episodes=100)
    assert viewer.answer["goal"] == {"episode": 100, "until": 0}
    assert (viewer.finish_jump().run.q == Run("cliff", epsilon=1, alpha=0.2).train(100).q).all()


def test_relearning_gamma_turns_the_starts_arrow_at_the_true_threshold():
    viewer, right, left = Viewer(world="two-prizes"), 1, 3
    for gamma, arrow in ((0.82, right), (0.81, right), (0.8, left), (0.79, left)):
        viewer.ask("relearn", settings={"gamma": gamma}).finish_jump()
        assert viewer.run.q[2].argmax() == arrow


def test_a_new_world_starts_afresh_with_its_own_settings():
    viewer = Viewer(seed=3, alpha=0.9).go_to(50).choose_world("cliff")
    assert (viewer.step, viewer.run.recipe) == (0, Run("cliff", seed=3).recipe)


@pytest.mark.parametrize("name", ["seed", "initial_q"])
def test_a_new_seed_or_first_value_starts_afresh(name):
    viewer = Viewer(alpha=0.9).go_to(50).slide(name, 2)
    assert (viewer.step, viewer.run.recipe) == (0, Run(alpha=0.9, **{name: 2}).recipe)


def test_play_jumps_and_steering_all_stop_at_the_limit(monkeypatch):
    monkeypatch.setattr(Playback, "limit", 90)
    assert Viewer().ask("frames", count=200).step == 90
    assert Viewer().ask("jump", episode=1000).step == 90
    assert Viewer().go_to(90).ask("steer", action=0).step == 90


def test_a_network_has_a_lower_limit_in_the_lab_and_in_links():
    viewer = Viewer(algorithm="dqn")
    assert viewer.answer["limit"] == 40_000
    assert "stops at step 40,000" in viewer.go_to(40_001).answer["problem"]
    assert "can reach step 40,000" in read_query("algorithm=dqn&step=40001").problems[0]


@pytest.mark.parametrize(
    "sent",
    [
        *([], {}, {"command": "reset"}, {"command": {"name": "__class__"}}),
        *({"command": {"name": "frames", **f}} for f in ({"start": 10**9}, {"count": 10**6})),
        *({"command": {"name": "set", **f}} for f in ({"settings": []}, {"world": 1}, {"x": 1})),
        *({"command": {"name": "reset"}, **f} for f in ({"speed": "x"}, {"view": {"width": -1}})),
    ],
    ids=str,
)
def test_what_is_not_a_request_or_is_past_the_limits_is_refused(sent):
    with pytest.raises(InputError):
        read_request(sent)


@pytest.mark.parametrize(("world", "algorithm"), list(zip(BUILT_IN, cycle(ALGORITHMS))))
@pytest.mark.parametrize(
    "link",
    [{"gamma": 1}, {"gamma": 0}, {"alpha": 0, "epsilon": 0}, {"initial_q": -1e308, "max_steps": 1}],
    ids=str,
)
def test_extreme_settings_still_draw_finite_numbers(world, algorithm, link):
    viewer = Viewer({"views": ["error"]}, world=world, algorithm=algorithm, **link).go_to(300)
    assert viewer.step == 300
    assert not {"nan", "inf", "−inf"} & set(viewer.told["terms"])


def test_a_new_lab_asks_for_the_players_link_and_goes_on_from_it():
    viewer = Viewer(world="cliff").go_to(50).slide("alpha", 0.1).ask("steer", action=0)
    link, screen, viewer.lab = viewer.link, viewer.screen, Lab()
    assert viewer.ask("steer", action=0).answer == {"lost": True}
    assert viewer.ask("open", link=link, whole=True).finish_jump().screen == screen


def test_a_file_that_is_refused_leaves_the_run_as_it_was():
    viewer = Viewer().go_to(50).slide("alpha", 0.1)
    recipe = viewer.run.recipe
    viewer.ask("open", file=b64encode(b'{"format": 3}').decode())
    assert "needs a newer qviz" in viewer.answer["problem"]
    assert (viewer.run.recipe, "isNewRun" in viewer.answer) == (recipe, False)


def test_an_opened_link_keeps_the_changes_that_lie_ahead_of_its_step():
    run = Run().seek(80).set(alpha=0.1).seek(20)
    viewer = Viewer().ask("open", link=link_to(run).partition("?")[2])
    assert (viewer.step, viewer.answer["furthest"], viewer.answer["changes"]) == (20, 80, [80])


def test_a_world_comes_only_as_its_text_and_never_as_a_path(tmp_path):
    viewer, mine = Viewer(), parse_world("S.G")
    assert viewer.choose_world(mine).run.world == mine
    (tmp_path / "private").write_text("SG")
    for world in (str(tmp_path / "private"), "gym:this:Env-v0"):
        assert "damaged" in viewer.ask("set", world=world).answer["problem"]


def test_a_large_world_plays_the_same_as_it_opens_with_one_colour_a_cell():
    viewer = Viewer({"width": 1400, "height": 600})
    viewer.choose_world(random_maze(50, 50, np.random.default_rng(0)))
    played = viewer.ask("play", speed=200).screen
    assert viewer.reopened() == played
    coloured = np.array([row["z"][0] for row in played["values/cells"].values()]).ravel() != 0
    assert (
        coloured.tolist() == (Run(viewer.run.world).seek(viewer.step).q.max(axis=1) != 0).tolist()
    )


def test_a_seek_or_a_slider_sends_no_new_scene_even_if_the_colours_change():
    viewer = Viewer(world="cliff").go_to(500)
    legend = viewer.channels["values/legend"]
    assert "scene" not in viewer.go_to(100).answer
    assert "scene" not in viewer.slide("gamma", 0.1).answer
    assert viewer.channels["values/legend"] != legend
    assert viewer.screen == viewer.reopened()
