"""Two learners share a clock, and each is exactly the run that it would be alone."""

import json
from base64 import b64encode
from io import StringIO

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qviz import InputError, Run, open_run, open_runs
from qviz.algorithms import ALGORITHMS
from qviz.saved.file import read_run_file
from qviz.saved.link import read_query
from tests.kinds import AGENTS
from tests.kinds import step as take
from tests.lab.viewer import Viewer

PREFIXES = ("", "second ")


def shown(viewer):
    return viewer.lab.playback.at(viewer.step)


def assert_same(runs, alone):
    for run, other in zip(runs, alone, strict=True):
        assert (run.steps, run.last) == (
            other.steps,
            other.last,
        ) or run.algorithm.name in ("monte-carlo", "n-step-sarsa")
        assert (run.steps, run.q.tolist()) == (other.steps, other.q.tolist())


def of_each(viewer, channel, owner, field):
    return [viewer.channels[prefix + channel][owner][field] for prefix in PREFIXES]


COMMANDS = st.one_of(
    st.tuples(st.just("step"), st.integers(1, 40)),
    st.tuples(st.just("jump"), st.integers(1, 3)),
    st.tuples(st.just("steer"), st.integers(0, 3)),
    st.tuples(st.sampled_from([0, 1, None]), st.sampled_from([0.1, 0.3, 0.9])),
)


@settings(max_examples=25)
@given(
    st.sampled_from(sorted(ALGORITHMS.keys() - {"dqn"})), st.lists(COMMANDS, max_size=7), st.data()
)
def test_whatever_is_done_each_is_the_run_it_would_be_alone(second, commands, data):
    viewer = Viewer({"chart": "error", "views": ["world", "q"]}, versus=second, max_steps=30)
    alone, seen = [Run(max_steps=30), Run(algorithm=second, max_steps=30)], {}
    for what, amount in commands:
        if what == "step":
            viewer.ask("frames", start=viewer.step, count=amount)
            ticks = viewer.step - max(seen, default=0)
            alone = [run.seek(run.steps + ticks) for run in alone]
        elif what == "jump":
            episode = max(run.finished_episodes for run in alone) + amount
            viewer.ask("jump", episode=episode).finish_jump()
            alone = [run.train(episode - run.finished_episodes) for run in alone]
        elif what == "steer":
            viewer.ask("steer", action=amount)
            [take(run, amount) for run in alone]
        else:
            viewer.ask("set", settings={"alpha": amount}, learner=what)
            [
                run.set(alpha=amount)
                for n, run in enumerate(alone)
                if what in (n, None) and run.uses("alpha")
            ]
        assert_same(shown(viewer), alone)
        assert viewer.screen == viewer.reopened()
        seen[viewer.step] = [run.q.tolist() for run in alone]

    assert_same(open_runs(f"?{viewer.link}"), alone)
    saved = viewer.ask("export", kind="run").answer["export"]["text"]
    assert_same(read_run_file(saved.encode()).open(), alone)
    for step in data.draw(st.permutations(list(seen))):
        assert [run.q.tolist() for run in viewer.lab.playback.at(step)] == seen[step]


def test_the_cliff_shows_its_contrast():
    viewer = Viewer(world="cliff", versus="sarsa", episodes=500)
    assert_same(shown(viewer), [Run("cliff", name).train(500) for name in ("q-learning", "sarsa")])
    assert of_each(viewer, "story/about", "learner", "name") == ["Q-learning", "SARSA"]
    assert of_each(viewer, "story/path", "path", "words") == [
        "*13 steps* to the goal, the best possible",
        "*17 steps* to the goal; the best takes 13",
    ]
    for run, record in zip(
        shown(viewer), of_each(viewer, "story/about", "learner", "record"), strict=True
    ):
        falls = sum(step.reward == -100 for step in run.recent(run.steps))
        recent = f"{run.episodes['return'][-100:].mean():.3g}".replace("-", "−")
        assert record == f"Falls *{falls}* · recent return *{recent}*"
    viewer.go_to(viewer.step - 10)
    assert of_each(viewer, "story/told", "step", "sentence")[0].endswith("waits for the other.")


@pytest.mark.parametrize(
    ("link", "names", "marked"),
    [
        ({"versus": "sarsa"}, ["Q-learning", "SARSA"], ["best next value"]),
        ({"versus.alpha": 0.1}, ["Q-learning, α 0.5", "Q-learning, α 0.1"], ["α"]),
        ({"versus.gamma": 0.5}, ["Q-learning, γ 0.9", "Q-learning, γ 0.5"], ["γ"]),
        ({"versus.epsilon": 1}, ["Q-learning, ε 0.3", "Q-learning, ε 1"], []),
        ({"versus": "dqn"}, ["Q-learning", "Deep Q-Network"], ["best next value"]),
        ({"versus": "dyna-q"}, ["Q-learning", "Dyna-Q"], []),
        ({"versus": "q-learning"}, ["Q-learning (first)", "Q-learning (second)"], []),
    ],
)
def test_names_and_marks_say_how_they_differ(link, names, marked):
    viewer = Viewer(step=3, **link)
    form = viewer.channels["story/form"]["step"]
    assert of_each(viewer, "story/about", "learner", "name") == names
    assert [
        n for n, role in zip(form["labels"], form["roles"], strict=True) if "differs" in role
    ] == marked
    assert viewer.channels["story/about"]["learner"]["chooses"] == ("versus.epsilon" in link)


@pytest.mark.parametrize("algorithm", AGENTS)
def test_both_rows_of_the_short_equation_add_up_as_written(algorithm):
    viewer = Viewer(world="four-by-three", algorithm=algorithm, versus="sarsa")
    for episode in range(1, 8):
        viewer.ask("jump", episode=episode).finish_jump()
        if algorithm != "monte-carlo":  # An ending draws on nothing, so take a step that does.
            viewer.go_to(viewer.step + 4)
        terms, (first, _) = viewer.told["terms"], viewer.channels["story/form"]["step"]["rows"]
        for row in (terms[:first], terms[first:]):
            result, working = " ".join(row).translate(str.maketrans("−×←", "-*=")).split("=")
            assert float(result) == pytest.approx(eval(working), abs=0.002)


def test_a_learner_that_is_added_or_changed_catches_up_and_the_other_stays_as_it_was():
    viewer = Viewer(step=50).slide("alpha", 0.2).go_to(333)

    def alone(algorithm, **first):
        return Run(algorithm=algorithm, **first).seek(50).set(alpha=0.2).seek(333)

    for command, fields, others in [
        ("learners", {"two": True}, [alone("sarsa")]),
        ("set", {"algorithm": "dyna-q", "learner": 1}, [alone("dyna-q")]),
        ("set", {"settings": {"seed": 4}, "learner": 1}, [alone("dyna-q", seed=4)]),
        ("learners", {"two": False}, []),
    ]:
        runs = shown(viewer.ask(command, **fields).finish_jump())
        assert_same(runs, [alone("q-learning"), *others])


def test_a_network_that_could_not_catch_up_is_refused_and_nothing_is_lost():
    viewer = Viewer(versus="sarsa", step=40_001)
    link = viewer.link
    assert "cannot catch up" in viewer.ask("set", algorithm="dqn", learner=1).answer["problem"]
    assert viewer.link == link


def test_at_an_ending_each_still_names_its_own_term_and_monte_carlo_says_which_move_it_shows():
    viewer = Viewer(world="cliff", versus="sarsa", episodes=3)
    labels = [each[6] for each in of_each(viewer, "story/form", "step", "labels")]
    assert labels == ["best next value", "next move's value"]
    viewer = Viewer(versus="monte-carlo", episodes=1)
    assert of_each(viewer, "story/told", "step", "sentence")[1].endswith("its *first move*.")
    second = shown(viewer)[1]
    first_move = second.recent(second.steps)[0]
    assert second.detail.entry == (first_move.state, first_move.action)


@pytest.mark.parametrize(
    ("learner", "alphas"), [(0, [0.2, 0.9]), (1, [0.5, 0.2]), (None, [0.2, 0.2])]
)
def test_relearning_acts_on_one_or_both(learner, alphas):
    viewer = Viewer(episodes=10, **{"versus.alpha": 0.9})
    viewer.ask("relearn", settings={"alpha": 0.2}, learner=learner, episodes=10, compare=True)
    assert_same(shown(viewer.finish_jump()), [Run(alpha=alpha).train(10) for alpha in alphas])
    assert [viewer.channels["run/settings"][n]["alpha"] for n in "01"] == alphas


def test_a_change_to_one_drops_what_lay_ahead_of_both():
    viewer = (
        Viewer(versus="sarsa", step=50).slide("gamma", 0.5).ask("jump", episode=9).finish_jump()
    )
    viewer.go_to(20).ask("set", settings={"alpha": 0.1}, learner=1)
    assert (viewer.answer["changes"], viewer.answer["furthest"]) == ([20], 20)
    alone = [Run().seek(99), Run(algorithm="sarsa").seek(20).set(alpha=0.1).seek(99)]
    assert_same(shown(viewer.go_to(99)), alone)


def test_in_a_new_world_they_still_differ():
    viewer = Viewer(versus="sarsa", **{"versus.alpha": 0.1}).choose_world("cliff")
    alone = [Run("cliff"), Run("cliff", "sarsa", alpha=0.1)]
    assert [run.recipe for run in shown(viewer)] == [run.recipe for run in alone]


def test_the_diagnosis_is_about_the_one_in_trouble_and_its_advice_changes_only_that_one():
    viewer = Viewer(episodes=150, **{"versus.gamma": 0})
    verdict = viewer.ask("diagnose").answer["verdict"]
    assert verdict["finding"].startswith("Q-learning, γ 0: ")
    first, second = shown(viewer.ask("follow", **verdict["remedy"]).finish_jump())
    assert (first.recipe, second.diagnose().healthy) == (Run().recipe, True)


def test_exports_carry_both():
    viewer = Viewer({"views": ["world", "q"]}, versus="sarsa", episodes=5)
    alone = [Run(algorithm=name).train(5) for name in ("q-learning", "sarsa")]
    for kind, table in (
        ("q-table", Run.q_table),
        ("updates", Run.updates),
        ("episodes", lambda r: r.episodes),
    ):
        rows = pd.read_csv(StringIO(viewer.ask("export", kind=kind).answer["export"]["text"]))
        for learner, run in enumerate(alone, 1):
            own = rows[rows["learner"] == learner].drop(columns="learner").reset_index(drop=True)
            pd.testing.assert_frame_equal(own, table(run).reset_index(drop=True), check_dtype=False)
    traces = viewer.ask("export", kind="svg").answer["export"]["figure"]["data"]
    first, second = (trace["text"][0] for trace in traces if trace["name"] == "heading")
    assert first.startswith(f"<b>Q-learning</b> after {alone[0].steps} steps")
    assert second.startswith(f"<b>SARSA</b> after {alone[1].steps} steps: <b>Q-values</b>")
    animation = viewer.ask("export", kind="animation", until=9).answer["export"]
    assert len(animation["recording"]["scene"]["learners"]) == 2
    text = viewer.ask("export", kind="run").answer["export"]["text"]
    assert_same(
        shown(Viewer().ask("open", file=b64encode(text.encode()).decode()).finish_jump()), alone
    )


def test_a_typed_link_names_only_what_differs():
    query = "world=cliff&alpha=0.3&step=7&versus=sarsa&versus.gamma=0.5"
    alone = [Run("cliff", alpha=0.3).seek(7), Run("cliff", "sarsa", alpha=0.3, gamma=0.5).seek(7)]
    assert_same(open_runs(f"?{query}"), alone)
    assert_same([open_run(f"?{query}")], alone[:1])
    assert (
        Viewer().ask("open", link=query).ask("export", kind="qr").answer["export"]["typed"] == query
    )


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("versus=sarza", "Did you mean sarsa?"),
        ("versus.alhpa=0.1", "Did you mean alpha?"),
        ("versus.alpha=2", "alpha must be a number from 0 to 1"),
        ("versus.world=cliff", "Unknown setting of the second learner"),
        ("versus=dqn&step=50000", "can reach step 40,000"),
        ("show=wrold", "Did you mean world?"),
        ("show=", "Unknown part"),
        ("view=q,q,q", "two learners at most"),
        ("chart=loss", "Unknown chart"),
    ],
)
def test_a_bad_link_names_its_fault(query, message):
    assert message in " ".join(read_query(query).errors)


@pytest.mark.parametrize(
    ("sync", "message"),
    [([[5, 9], [4, 12]], "out of order"), ([5, 9], "pairs of steps"), ([[1, -1]], "step must be")],
)
def test_a_file_with_bad_sync_points_is_refused(sync, message):
    saved = json.loads(Viewer(versus="sarsa").ask("export", kind="run").answer["export"]["text"])
    saved["versus"]["sync"] = sync
    with pytest.raises(InputError, match=message):
        read_run_file(json.dumps(saved).encode())


def test_the_shorter_step_limit_holds_for_both():
    assert Viewer(versus="dqn").answer["limit"] == ALGORITHMS["dqn"].step_limit
