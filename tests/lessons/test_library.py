"""A teacher's folder: its order, its pictures, and what `qviz check` says of it."""

from base64 import b64encode
from pathlib import Path

import pytest

from qviz.cli import main
from qviz.lessons import author, library
from qviz.publish.course import course_files
from qviz.publish.files import unzipped
from tests.lessons.student import COURSE, Student

STORED = (Path(__file__).parent / "format-2-lesson.md").read_text("utf-8")
PICTURE = b"\x89PNG any bytes will do"


def test_a_folder_of_lessons_that_has_gone_costs_only_its_own(tmp_path):
    found = library.read_library(tmp_path / "renamed")
    assert len(found.lessons) == 13
    assert found.problems[0].startswith("renamed: Cannot read this folder")


def test_a_teachers_lessons_follow_in_order_and_only_the_teacher_hears_of_a_faulty_one(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(library, "teachers_folders", [tmp_path])
    (tmp_path / "10 later.md").write_text(STORED, "utf-16", newline="\r\n")
    (tmp_path / "2 sooner.MD").write_text(STORED, "utf-8-sig")
    (tmp_path / "3 faulty.md").write_text("Just words.")
    (tmp_path / "README.md").write_text("About this course.")
    for _ in range(2):
        lessons = author.tell_the_teacher().lessons
    assert list(lessons)[13:] == ["teacher/2 sooner", "teacher/10 later"]
    (told,) = capsys.readouterr().err.splitlines()
    assert told.startswith("qviz: left out 3 faulty.md: A lesson must start")
    assert "faulty" not in str(Student("teacher/2 sooner", lessons).panel)


@pytest.mark.parametrize(
    ("order", "keys"),
    [
        ("[]", ["teacher/a", "teacher/gamma"]),
        ('["alpha", "gamma.md", "table"]', ["alpha", "teacher/gamma", "table", "teacher/a"]),
    ],
)
def test_a_course_orders_and_hides_the_built_in_lessons(tmp_path, order, keys):
    for name in ("a", "gamma"):
        (tmp_path / f"{name}.md").write_text(STORED)
    (tmp_path / "course.toml").write_text(f"order = {order}")
    assert list(library.read_library(tmp_path).lessons) == keys


def test_a_picture_beside_the_file_is_shown_and_published_and_no_other_file_is(tmp_path):
    (folder := tmp_path / "lessons").joinpath("art").mkdir(parents=True)
    (folder / "art" / "my map.png").write_bytes(PICTURE)
    for private in (folder / "answers.png", tmp_path / "outside.png"):
        private.write_bytes(b"private")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    sources = ("<./art/my map.png>", "../outside.png", "link.png", tmp_path / "outside.png")
    (folder / "a.md").write_text(STORED + "".join(f"![a map]({each})\n" for each in sources))

    seen = Student("teacher/a", library.read_library(folder).lessons).sees
    assert seen.count("<img") == seen.count(f"image/png;base64,{b64encode(PICTURE).decode()}") == 1
    said = []
    published = unzipped(course_files(folder, None, said.append)["course.zip"])
    assert (sorted(published), len(said)) == (["lessons/a.md", "lessons/art/my map.png"], 3)


def test_check_passes_the_example_course_and_the_built_in_lessons(capsys):
    assert [main(["check", str(path)]) for path in (COURSE, COURSE / "bridge.md")] == [0, 0]
    assert "the bridge”, with 3 questions for 5 points.\nNothing" in capsys.readouterr().out
    assert main(["check", str(library.BUILT_IN)]) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", "a.md: The lesson has no title"),
        ('["epsilon"]', '["trace_decay"]', "trace_decay will not show: it means nothing to Q-lea"),
        ('["epsilon"]', '["temperature"]', "it needs explore to be softmax"),
        ("first.", "![](gone.png)", "The picture 'gone.png' is not in the lesson's folder"),
        ("within = 0.01", "within = 99", "Question 3: One answer was right for 20 of 20 names"),
        ("episode = 5", "episode = 9000", "Episode 9,000 can end after step 50,000"),
        ("first.", "![](my map.png)", "'my map.png' will show as text"),
        ("A number?", r"$2 \times \frac12$", "TOML has eaten a backslash"),
        ("within = 0.01", "", "Question 3: Its answer has over four decimals"),
        (
            "controls =",
            "buttons = []\ncontrols =",
            "Question 4: It is about the run, but no button",
        ),
        ("[1, 6], ", "[3, 6], ", "Nobody can meet 'By the edge': it must reach a cell that it"),
        ("passes = [3, 6]", 'fact = "gamma", at_most = 0.5', "gamma has no control"),
        ("passes = [3, 6]", 'fact = "optimal_arrows", at_least = 90', "goes only from 0 to 1"),
        ("passes = [3, 6]", 'fact = "bonus", at_least = 0', "its algorithm has no bonus"),
        ("passes = [3, 6]", 'fact = "episodes", at_least = 9000', "can have 100,000 steps"),
        ("controls =", "relearn = 500\ncontrols =", "Question 4: The board meets this challenge"),
    ],
)
def test_check_names_what_is_wrong(old, new, message, tmp_path, capsys):
    (tmp_path / "a.md").write_text(STORED.replace(old, new), "utf-8")
    for path in (tmp_path, tmp_path / "a.md"):
        assert main(["check", str(path)]) == 1
        assert message in capsys.readouterr().out


def test_check_names_a_lesson_that_the_course_misspells(tmp_path, capsys):
    (tmp_path / "course.toml").write_text('order = ["gama"]')
    assert main(["check", str(tmp_path)]) == 1
    assert "course.toml: Unknown lesson 'gama'. Did you mean gamma?" in capsys.readouterr().out
