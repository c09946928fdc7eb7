"""Why isn't it learning? Verdicts are held to walks that share no code with the diagnosis."""

import re
from itertools import cycle

import numpy as np
import pytest

from qviz import Run, parse_world, solve
from qviz.algorithms import ALGORITHMS
from qviz.cli import main
from qviz.diagnosis import Permitted, diagnose, remedies
from qviz.lessons.library import read_library
from qviz.worlds import BUILT_IN, GridWorld
from tests.kinds import SEEKERS
from tests.lab.viewer import Viewer

TABULAR = [name for name in SEEKERS if ALGORITHMS[name].tabular]
BAD_SETTINGS = [
    *({}, {"gamma": 0}, {"gamma": 0.5}, {"gamma": 1}, {"alpha": 0}, {"alpha": 1}, {"epsilon": 0}),
    *({"epsilon": 1, "epsilon_decay": 1}, {"epsilon_decay": 0.5}, {"alpha_power": 5}),
    *(
        {"initial_q": -5},
        {"initial_q": 50},
        {"max_steps": 3},
        {"explore": "softmax", "temperature": 5},
    ),
]


def is_a_goal(world, state):
    return world.grid.is_goal(state) if isinstance(world, GridWorld) else True


def goal_chance(run):
    """Of arriving within 3,000 steps along the first of each cell's best moves."""
    mdp, cells = run.world.mdp, np.arange(len(run.q))
    chance, landing, _, done = (table[cells, run.arrows.argmax(axis=1)] for table in mdp[:4])
    is_goal = np.array([is_a_goal(run.world, cell) for cell in cells])
    arrives = np.zeros(len(cells))
    for _ in range(3000):
        arrives = (chance * np.where(done, is_goal[landing], arrives[landing])).sum(axis=1)
    return arrives @ mdp.start


def follow(run, verdict):
    if verdict.reset:
        run = Run(run.recipe.world, run.algorithm.name, **run.settings._asdict() | verdict.settings)
    return run.set(**verdict.settings).train(verdict.episodes)


def check_what_it_says(run, verdict):
    text, chance = verdict.finding, goal_chance(run)
    if verdict.healthy:
        best = solve(run.world, run.settings.gamma).start_value
        assert chance > 0.4 or "reach" not in text
        assert run.greedy_value() >= best - 0.1 * abs(best) - 1e-9 or "on-policy" in text
    if "they lead" in text or "they go round" in text:
        assert chance == 0
    if steps := re.search(r"reach a goal in (\d+) step", text):
        by_an_exit = run.world.standable[run.greedy_path()[-1]]
        assert (chance, len(run.greedy_path()) - 1 + by_an_exit) == (1, int(steps[1]))
    if "has not found a goal" in text:
        endings = run.updates().query("done")["next_state"]
        assert not any(is_a_goal(run.world, state) for state in endings)


# Two algorithms in each world, and so each algorithm in about four.
@pytest.mark.parametrize(("world", "algorithm"), list(zip(sorted(BUILT_IN * 2), cycle(TABULAR))))
def test_a_verdict_is_true_and_its_advice_works(world, algorithm):
    check_a_verdict_and_its_advice(world, algorithm)


@pytest.mark.parametrize("world", BUILT_IN)
def test_so_is_one_from_a_browsers_shorter_search(world, monkeypatch):
    monkeypatch.setattr(remedies, "EFFORT", remedies.IN_A_BROWSER)
    check_a_verdict_and_its_advice(world, "q-learning")


def check_a_verdict_and_its_advice(world, algorithm):
    rng = np.random.default_rng([BUILT_IN.index(world), TABULAR.index(algorithm)])
    one, other = rng.choice(BAD_SETTINGS, 2)
    run = Run(world, algorithm, seed=int(rng.integers(100)), **one | other)
    run.advance(20_000, rng.choice([0, 10, 200, 1000]))
    before, verdict = (run.steps, run.recipe, run.q.tobytes()), run.diagnose()
    assert (run.steps, run.recipe, run.q.tobytes()) == before
    check_what_it_says(run, verdict)

    if not verdict.episodes:
        assert verdict.healthy or "did not learn the way" in verdict.text
        return
    assert f"{verdict.episodes:,} " in verdict.advice
    cured = follow(run, verdict)
    after = diagnose(cured, Permitted((), reset=False))
    assert after.healthy
    check_what_it_says(cured, after)


@pytest.mark.parametrize(
    ("run", "episodes"),
    [
        (Run("cliff", "sarsa", gamma=0.5), 200),
        (Run("cliff", gamma=0.7), 10),
        (Run(parse_world("S.G"), gamma=1), 0),  # A random walk arrives, but that is no arrow.
    ],
)
def test_arrows_that_reach_no_goal_are_never_healthy(run, episodes):
    verdict = run.train(episodes).diagnose()
    assert not verdict.healthy
    assert re.search("into a wall|no arrows", verdict.text)


@pytest.mark.parametrize(
    ("world", "algorithm", "settings", "words"),
    [
        ("cliff", "sarsa", {}, "SARSA is on-policy"),
        ("cliff", "monte-carlo", {"max_steps": 500}, "Monte Carlo is on-policy"),
        ("noisy", "q-learning", {}, "Outcomes here are random"),
        ("hidden-prize", "q-learning", {"epsilon": 0.5}, "At ε 1 it finds the larger prize"),
        ("starter", "q-learning", {"initial_q": -5}, "finds a way of 7 steps"),
        ("starter", "q-learning", {"max_steps": 6}, "7 steps away, but episodes stop after 6"),
        ("starter", "q-learning", {"alpha": 0}, "step size is 0"),
        ("two-prizes", "q-learning", {"gamma": 0.7}, "At γ 0.9 it finds the larger prize"),
    ],
)
def test_where_more_episodes_never_help_it_advises_a_change(world, algorithm, settings, words):
    verdict = Run(world, algorithm, **settings).train(500).diagnose()
    assert words in verdict.text
    assert verdict.settings


def test_at_the_step_limit_the_advice_is_to_start_again():
    run = Run("cliff", alpha=0).branch()
    run.advance(run.algorithm.step_limit)
    verdict = run.diagnose()
    assert (verdict.reset, verdict.settings) == (True, {"alpha": 0.5})


@pytest.mark.parametrize("world", sorted(set(BUILT_IN) - {"hidden-prize", "noisy"}))
def test_a_new_run_is_told_to_go_on_and_a_trained_one_gets_no_alarm(world):
    verdict = Run(world).diagnose()
    assert (verdict.healthy, verdict.settings, verdict.episodes > 0) == (False, {}, True)
    assert Run(world).train(verdict.episodes).diagnose().healthy


@pytest.mark.parametrize(("text", "words"), [("S#G", "no path"), ("S.H", "no goal")])
def test_where_no_goal_can_be_reached_there_is_no_advice(text, words):
    verdict = Run(parse_world(text)).diagnose()
    assert (verdict.healthy, verdict.episodes, words in verdict.text) == (False, 0, True)


@pytest.mark.parametrize("key", ["alpha", "explore", "convergence"])
def test_in_a_lesson_it_advises_only_the_controls_on_the_page(key):
    lesson = read_library().lessons[key]
    run = Run.from_recipe(lesson.recipe).train(500)
    verdict = diagnose(run, Permitted(lesson.controls))
    assert verdict.settings.keys() <= set(lesson.controls)
    assert verdict.healthy or verdict.settings


def test_if_nothing_permitted_works_it_says_so():
    verdict = diagnose(Run(max_steps=3).train(10), Permitted(["alpha"]))
    assert (verdict.episodes, "did not learn the way" in verdict.advice) == (0, True)


@pytest.mark.parametrize("link", [{"world": "hidden-prize"}, {"world": "noisy"}])
def test_the_labs_button_does_just_what_was_advised(link):
    viewer, run = Viewer(**link, episodes=500), Run(**link).train(500)
    assert viewer.ask("diagnose").answer["verdict"]["advice"] == run.diagnose().advice
    viewer.ask("follow", **viewer.answer["verdict"]["remedy"]).finish_jump()
    assert (viewer.run.q == follow(run, run.diagnose()).q).all()


def test_train_prints_a_verdict_only_for_a_run_that_went_wrong(capsys):
    main(["train", "hidden-prize"])
    assert "finds the larger prize" in " ".join(capsys.readouterr().out.split())
    main(["train", "cliff", "--algorithm", "sarsa"])
    assert "Why isn't" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("world", "episodes", "path"),
    [
        ("cliff", 500, [36, *range(24, 36), 47]),
        ("cliff", 0, [36, 24, 12, 0, 0]),
        ("exits", 2000, [8, 4, 0, 1, 2, 3]),
        ("gym:CliffWalking-v1", 500, [36, *range(24, 36), 47]),
    ],
)
def test_the_greedy_path_runs_to_an_ending_or_a_repeat(world, episodes, path):
    assert Run(world).train(episodes).greedy_path() == path


def test_where_a_hole_pays_better_than_the_goal_it_blames_the_rewards():
    world = parse_world('step_reward = -1\nmap = ["SH...", "....G"]')
    verdict = Run(world).train(200).diagnose()
    assert not verdict.healthy
    assert "rewards make it better not to reach a goal" in verdict.advice


def test_a_goal_that_costs_counts_as_found():
    run = Run("corners", step_reward=0).train(200)
    assert "has not found a goal" not in run.diagnose().text


def test_advice_never_leads_to_a_longer_way_than_the_one_that_it_calls_trouble():
    for seed in range(5):
        run = Run("cliff", "sarsa", explore="softmax", temperature=50, seed=seed).train(150)
        before, verdict = run.greedy_value(), run.diagnose()
        if verdict.reset:
            run = Run.from_recipe(run.recipe)
        assert run.set(**verdict.settings).train(verdict.episodes).greedy_value() >= before
