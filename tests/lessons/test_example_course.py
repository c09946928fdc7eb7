"""Every question of docs/course can be passed and failed, and what it says is true."""

from dataclasses import replace
from itertools import product

import pytest

import qviz
from qviz import Run
from qviz.lessons.needs import Need, judging
from tests.lessons.student import LESSONS, Student, lesson_with

FIVE_POLICIES = [(0.3, 0, 0), (0.3, 0.1, 0), (0.9, 0, 0), (0.9, 0.2, 0), (0.99, 0.2, 1)]


def meets(lesson, question, run):
    return all(need.is_met(run) for need in LESSONS[lesson].questions[question - 1].needs)


@pytest.mark.parametrize(
    ("lesson", "question", "right", "wrong"),
    [
        ("by-hand", 1, 0.4 + 0.5 * (-0.04 + 0.9 * 0.8 - 0.4), 0.58),
        ("by-hand", 2, round(0.4 + 0.5 * (-0.04 + 0.9 * -0.2 - 0.4), 3), 0.54),
        ("by-hand", 3, "1/4", 0.125),
        ("by-hand", 4, "That of the move that was made", "Those of every move from that cell"),
        ("sweeps", 1, "0,72", 0.8),
        ("sweeps", 2, ".78", 0.72),  # 0.72 + 0.1 × 0.9 × 0.72
        ("sweeps", 3, 6, 5),
        ("bridge", 3, 5.90, 5.31),
    ],
)
def test_an_answer_worked_by_hand_passes_and_a_usual_mistake_fails(lesson, question, right, wrong):
    student = Student(f"teacher/{lesson}")
    assert "feedback wrong" in student.answer(question, wrong).result(question)
    assert student.answer(question, right).is_right(question)


def test_the_fixed_answers_are_those_of_the_worlds():
    assert [Run("exits", "value-iteration").train(k).values[8] > 0 for k in (5, 6)] == [False, True]
    assert qviz.solve("bridge-crossing", slip=0).start_value == pytest.approx(5.9049)


def test_what_students_read_off_their_own_boards_passes_and_a_neighbours_seldom_does():
    read, copied = (0, 0), 0
    for number in range(30):
        student = Student("teacher/by-hand", name=f"Student {number}")
        copied += sum(student.answer(n, each).is_right(n) for n, each in enumerate(read, 5))
        steps, board = student.jump(3).board.step, student.jump(10).board
        read = steps, board.channels["table/rows"]["15"]["texts"][0]
        assert all(student.answer(n, each).is_right(n) for n, each in enumerate(read, 5))
    assert copied <= 6


@pytest.mark.parametrize("question", range(1, 6))
def test_each_of_the_five_policies_passes_its_own_question_and_no_other(question):
    student = Student("teacher/five-policies")
    assert not student.check(question).is_right(question)
    gamma, slip, step_reward = FIVE_POLICIES[question - 1]
    student.drag(gamma=gamma, slip=slip, step_reward=step_reward)
    assert [n for n in range(1, 6) if student.check(n).is_right(n)] == [question]
    assert "It cannot be done" not in student.sees


def test_the_bridge_is_crossed_by_less_slip_and_by_no_gamma():
    student = Student("teacher/bridge")
    assert not student.drag(slip=0.02).check(1).is_right(1)
    assert not student.drag(slip=0.01, gamma=0.95).check(1).is_right(1)
    assert "2 of 2" in student.drag(gamma=0.9).check(1).result(1)
    assert not student.check(2).is_right(2)
    assert "2 of 2" in student.do(question=2, impossible=True).result(2)
    assert "It can be done" in Student("teacher/bridge").do(question=1, impossible=True).result(1)
    for gamma in range(101):
        run = Run("bridge-crossing", "value-iteration", gamma=gamma / 100)
        assert not any(meets("teacher/bridge", 2, run.train(k)) for k in (1, 2, 3, 4, 90))


def test_fifty_episodes_find_the_near_exit_and_never_the_far_one_in_enough_seeds():
    student = Student("teacher/luck")
    assert not student.jump(1).check(1).is_right(1)
    assert "(in 18 of 20 seeds; yours did in 0)" in student.check(2).sees
    assert student.jump(50).check(1).is_right(1)
    assert student.do(question=2, impossible=True).is_right(2)
    assert not Student("teacher/luck").jump(51).check(1).is_right(1)

    lesson = LESSONS["teacher/luck"]
    for alpha, epsilon in product((0.01, 0.5, 1), (0, 0.05, 0.3, 0.6, 1)):
        settings = lesson.recipe.settings._replace(alpha=alpha, epsilon=epsilon)
        run = Run.from_recipe(replace(lesson.recipe, settings=settings)).train(50)
        *_, (_, far) = judging(lesson.questions[1].needs, run)
        assert far.seeds <= 4
        assert meets(lesson.key, 1, run) or epsilon < 0.3


@pytest.mark.parametrize("share", [0.05, 0.3, 0.5, 0.7, 1])
def test_a_share_of_seeds_is_counted_from_whole_runs_of_those_seeds(share):
    def trained(seed):
        run = Run(seed=seed).seek(20).set(alpha=0.9)
        return run.train(9 - run.finished_episodes)

    own, arrived = trained(99), sum(Need(ending="goal").is_met(trained(n)) for n in range(20))
    need = Need(ending="goal", seeds=20, share=share)
    *_, (found,) = judging([need], own)
    assert 0 < found.seeds == arrived < 20
    assert found.met == need.is_met(own) == (found.seeds >= 20 * share)


def test_a_run_that_is_too_long_to_repeat_says_so_and_costs_nothing():
    student = Student("teacher/luck").jump(60_000).check(1)
    assert "can have at most 100,000 steps" in student.result(1)
    assert "attempts" not in student.panel["progress"]


def test_a_path_with_no_arrows_yet_meets_nothing_and_a_graphs_states_go_by_name():
    paths = ('ends_at = "win"', 'ends_at = "lose"', 'passes = ["K", "S"]', 'avoids = "A"')
    needs = ", ".join(f'{{ says = "", {each} }}' for each in (*paths, 'ends_at = "never"'))
    lesson = lesson_with(f'world = "long-walk"\n[[questions]]\nquestion = ""\nneeds = [{needs}]')
    run, (question,) = Run("long-walk", "value-iteration", gamma=0.9), lesson.questions
    assert not any(need.is_met(run) for need in question.needs)
    run.train(50)
    assert [need.is_met(run) for need in question.needs] == [True, False, True, True, False]
