from qviz.lessons import library


def test_a_folder_of_lessons_that_has_gone_costs_only_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "teachers_folders", [tmp_path / "renamed"])
    lessons, (problem,) = library.read_library()
    assert len(lessons) == 13
    assert problem.startswith("renamed: Cannot read this folder")
