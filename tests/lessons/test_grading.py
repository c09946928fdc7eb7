"""`qviz grade`, on files that the Lessons page has made."""

import csv
import json
import os
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qviz.cli import main
from qviz.lessons.grading import grade
from tests.lessons.student import COURSE, LESSONS, Student

# A file as a student may have handed it in. It is never edited, and must always get this mark.
STORED = Path(__file__).parent / "format-1-hand-in.json"


@pytest.fixture
def marked(tmp_path, capsys):
    def rows():
        assert main(["grade", str(tmp_path), "--lessons", str(COURSE), "--csv", "-"]) == 0
        return list(csv.DictReader(StringIO(capsys.readouterr().out)))

    return rows


def on_the_bridge(name="Student 1"):
    return Student("teacher/bridge", name=name).check(1).drag(slip=0.01).check(1)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_a_stored_hand_in_gets_its_mark(tmp_path, capsys):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "a.json").write_bytes(STORED.read_bytes())
    (tmp_path / "mine.md").write_bytes(STORED.with_name("format-2-lesson.md").read_bytes())
    assert main(["grade", f"{tmp_path}/work/a.json", "--lessons", str(tmp_path), "--csv", "-"]) == 0
    assert capsys.readouterr().out == (
        "file,name,lesson,score,out_of,problem\na.json,Student É,teacher/mine,3.5,5,\n"
    )


def test_each_lesson_of_each_file_gets_the_score_that_the_page_showed(tmp_path, marked):
    student = on_the_bridge().answer(3, 6).answer(3, "5,9")
    assert "Points so far: 2.67 of 5" in student.sees
    student.do(lesson="table").do(prediction="One").do(explain=True)
    for action in [0, 1, 1] * 3:
        student.board.ask("steer", action=action)
    (tmp_path / "group 2").mkdir()
    student.check(1).hand_in(tmp_path / "group 2")
    guesser = Student("update", name="Student 2").do(prediction="1").do(explain=True)
    guesser.answer(1, "0.6").answer(1, "0.55").hand_in(tmp_path)
    assert [list(row.values()) for row in marked()] == [
        ["group 2/qviz-Student-1.json", "Student 1", "table", "1", "1", ""],
        ["group 2/qviz-Student-1.json", "Student 1", "teacher/bridge", "2.67", "5", ""],
        ["qviz-Student-2.json", "Student 2", "update", "0", "1", ""],
    ]


def test_it_says_which_questions_the_class_found_hard_and_writes_a_file_for_excel(tmp_path, capsys):
    for name, wrong in (("É", 0.8), ("Student 2", 0.8), ("Student 3", 0.72)):
        Student("teacher/sweeps", name=name).answer(1, wrong).answer(2, 0.78).hand_in(tmp_path)
    command = ["grade", str(tmp_path), f"--lessons={COURSE}", f"--csv={tmp_path}/marks.csv"]
    assert (main(command), capsys.readouterr().out[:20], main(command)) == (
        0,
        "Marked 3 of 3 files.",
        0,
    )
    out = capsys.readouterr().out
    assert out.startswith("Marked 3 of 3 files.\n")
    assert "nobody tried: teacher/sweeps 3\n" in out
    assert "question 2" not in out
    assert "1 of 3 right with no wrong answer, 2 tried and missed.\n" in out
    assert "Commonest wrong answer (2): 0.8" in out
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbffile,name")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"slip":0.01', '"slip":0.1', "accepted fails on replay"),
        ('"slip":0.01', '"slip":0.01,"step_reward":1', "no control for step_reward"),
        ('"changes":[]', '"changes":[{"step":1,"paint":{"0":"floor"}}]', "map cannot be changed"),
        ('"changes":[]', '"changes":[{"step":1,"move":"up"}]', "A run was not counted"),
        ("value-iteration", "agent", "does not offer the algorithm 'agent'"),
        ('"step":1700', '"step":1000000000', "step must be"),
    ],
)
def test_a_run_is_replayed_and_must_be_one_that_the_lesson_allows(
    old, new, problem, tmp_path, marked
):
    edit(on_the_bridge().hand_in(tmp_path), old, new)
    (row,) = marked()
    assert (row["score"], problem in row["problem"]) == ("0", True), row


def test_a_run_that_the_page_refused_counts_if_the_lesson_now_accepts_it(tmp_path, marked):
    edit(on_the_bridge().hand_in(tmp_path), '"met":true', "")
    assert [row["score"] for row in marked()] == ["2"]


def test_a_file_with_endless_runs_is_cut_short(tmp_path, marked):
    file = Student("teacher/luck", name="A").jump(1).check(1).hand_in(tmp_path)
    stored = json.loads(file.read_text())
    stored["lessons"]["teacher/luck"]["questions"][0]["attempts"] *= 5000
    stored["lessons"]["teacher/luck"]["questions"][0]["attempts"][0]["found"] = [{"met": True}]
    file.write_text(json.dumps(stored))
    assert "too many runs" in marked()[0]["problem"]


def test_a_copy_under_another_name_loses_the_answers_about_its_own_run(tmp_path, marked):
    student = Student("teacher/by-hand", name="Student 1").answer(1, 0.54)
    student.answer(5, student.jump(3).board.step).hand_in(tmp_path, "a.json")
    edit(student.hand_in(tmp_path, "b.json"), "Student 1", "Student 2")
    assert [(row["score"], row["problem"]) for row in marked()] == [
        ("2", ""),
        ("1", "Question 5: An answer was given under another name."),
    ]


def test_of_one_students_files_the_fullest_is_marked_and_any_that_differs_is_flagged(
    tmp_path, marked
):
    student = on_the_bridge()
    student.hand_in(tmp_path, "1 early.json")
    student.answer(3, 5.9).hand_in(tmp_path, "2.json")
    student.hand_in(tmp_path, "3 (copy).json")
    assert [(row["score"], row["problem"]) for row in marked()] == [
        ("", "Duplicate: '2.json' has the same answers and more."),
        ("3", ""),
        ("", "Duplicate: '2.json' has the same answers."),
    ]
    Student("teacher/bridge", name="student  1").answer(3, 1).hand_in(tmp_path, "4.json")
    assert [(row["score"], row["problem"]) for row in marked()[1::2]] == [
        ("3", "Duplicate name: '4.json' has other answers."),
        ("0", "Duplicate name: '2.json' has other answers."),
    ]


def test_a_bad_file_gets_a_row_that_says_so_and_the_rest_are_marked(tmp_path, marked):
    text = on_the_bridge().hand_in(tmp_path, "good").read_text()
    bad = {
        "damaged or cut short": text[:-20],
        "damaged: Unknown field 'score'": text.replace('"questions"', '"score":5,"questions"'),
        "damaged: it needs a name": text.replace("Student 1", " "),
        "at most 2 MB": text + " " * 2_000_000,
        "newer qviz": text.replace('"format":1', '"format":2'),
        "its file was renamed": text.replace("teacher/bridge", "teacher/other"),
        "from another course": text.replace("teacher/bridge", "teacher/sweeps"),
        "not a file from qviz's Hand in": "qviz: my answers",
        "is not a file from": "[" * 100_000,
        "Unpack any zip": "PK\x03\x04",
        "empty": "",
    }
    for problem, content in bad.items():
        (tmp_path / problem).write_text(content)
    (tmp_path / ".DS_Store").write_text("")
    os.mkfifo(tmp_path / "not an ordinary file")
    rows = {row["file"]: row for row in marked()}
    assert (rows.pop("good")["score"], len(rows)) == ("2", len(bad) + 1)
    assert [row for name, row in rows.items() if row["score"] or name not in row["problem"]] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_again_gets_the_same_mark(encoding, tmp_path, marked):
    file = on_the_bridge("Student É").hand_in(tmp_path, "a.txt")
    before, text = marked(), json.dumps(json.loads(file.read_text()), indent=2, ensure_ascii=False)
    file.write_text(text, encoding, newline="\r\n")
    assert marked() == before


def test_names_stay_text_in_a_spreadsheet_and_code_is_never_run(tmp_path, marked):
    for number, name in enumerate(("=1+1", "\t@SUM(A1)", 'a,"b"\n\x1b[2J')):
        student = Student("build", has_editor=True, name=name).do(prediction="Nothing special")
        student.do(passing_code=f"open({str(tmp_path / 'ran')!r}, 'w')")
        student.hand_in(tmp_path, f"-{number}")
    rows = marked()
    assert [row["name"] for row in rows] == ["'=1+1", "'@SUM(A1)", 'a,"b" [2J']
    assert (rows[0]["file"], "never run" in rows[0]["problem"]) == ("'-0", True)
    assert not (tmp_path / "ran").exists()


def test_the_csv_never_replaces_a_hand_in(tmp_path, capsys):
    before = (file := on_the_bridge().hand_in(tmp_path, "a.txt")).read_text()
    assert main(["grade", str(tmp_path), "--csv", str(file)]) == 2
    assert ("would overwrite" in capsys.readouterr().err, file.read_text()) == (True, before)


def places_in(value):
    for key, item in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(item, list | dict):
            yield from places_in(item)


ODD = st.sampled_from(
    [None, True, -1, 10**30, 0.5, float("nan"), "", "\ud800", [], [[]], {}, {"a": 1}]
)
A_CHANGED_RUN = Student("teacher/luck", name="A").jump(2)
A_CHANGED_RUN.board.slide("alpha", 0.3)
A_HAND_IN = A_CHANGED_RUN.jump(4).check(1).do(hand_in=True).panel["download"]["text"]


@given(data=st.data(), odd=ODD)
def test_any_damage_gives_a_row(tmp_path_factory, data, odd):
    stored, folder = json.loads(A_HAND_IN), tmp_path_factory.getbasetemp()
    places = list(places_in(stored))
    within, key = places[data.draw(st.integers(0, len(places) - 1))]
    within[key] = odd
    (file := folder / "damaged.json").write_text(json.dumps(stored))
    (row,) = grade([file], folder, LESSONS)
    assert row.problems or row.marks
