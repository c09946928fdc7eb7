"""Writing a site into its folder, with small stand-ins for its large files."""

import errno
import json
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from qviz import InputError
from qviz.cli import main
from qviz.page_files import read_tree
from qviz.publish.folder import MANIFEST, replace_site
from qviz.publish.site import site_files

OLD, NEW = (
    site_files({"a.js": text, "b/c.js": b"c"}, {"course.zip": text}) for text in (b"1", b"2")
)


def is_whole(folder, site):
    on_disk = read_tree(folder)
    return all(
        on_disk.get(name) == data for name, data in site[0].items() if name != "service-worker.js"
    )


def test_publishing_again_leaves_only_the_new_site_and_what_git_keeps(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/HEAD").write_text("main")
    for site in (OLD, NEW):
        replace_site(tmp_path, *site)
    on_disk = read_tree(tmp_path)
    assert json.loads(on_disk.pop(MANIFEST)) == {"version": NEW[1], "files": sorted(NEW[0])}
    assert on_disk == NEW[0]
    assert all(any(each.iterdir()) for each in tmp_path.rglob("*") if each.is_dir())
    assert (tmp_path / ".git/HEAD").read_text() == "main"


def test_a_changed_file_gets_a_new_address_and_the_page_names_only_files_that_are_kept_offline():
    shared = OLD[0].keys() & NEW[0].keys()
    assert {name for name in shared if OLD[0][name] != NEW[0][name]} == {
        "index.html",
        "service-worker.js",
    }
    kept = json.loads(re.search(rb"= (.*);", NEW[0]["service-worker.js"])[1])
    assert NEW[0][kept["page"]] == NEW[0]["index.html"]
    assert set(kept["files"]) == NEW[0].keys() - {
        "index.html",
        "lessons/index.html",
        "service-worker.js",
    }


@pytest.mark.parametrize("operation", ["write_bytes", "replace", "unlink"])
def test_a_failure_at_any_point_leaves_a_whole_site_that_can_be_published_over(tmp_path, operation):
    real = getattr(Path, operation)
    for failing in count():
        replace_site(tmp_path, *OLD)
        calls = count()

        def fail_once(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        with patch.object(Path, operation, fail_once), suppress(InputError):
            replace_site(tmp_path, *NEW)
            break
        assert is_whole(tmp_path, OLD) or is_whole(tmp_path, NEW)
    assert failing > 2
    assert is_whole(tmp_path, NEW)


@pytest.mark.parametrize("name", ["index.html", "notes/marks.csv", "lessons/mine.md", ".htaccess"])
@pytest.mark.parametrize("was_a_site", [False, True])
def test_a_folder_with_other_files_is_refused_and_left_alone(tmp_path, capsys, name, was_a_site):
    if was_a_site:
        replace_site(tmp_path, *OLD)
        name = name.replace("index", "mine")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = read_tree(tmp_path)
    assert main(["publish", str(tmp_path)]) == 2
    assert f"did not publish, such as {name}." in capsys.readouterr().err
    assert read_tree(tmp_path) == before


def test_a_manifest_cannot_have_a_file_outside_its_folder_removed(tmp_path):
    (outside := tmp_path / "marks.csv").write_text("mine")
    (folder := tmp_path / "site").mkdir()
    (folder / MANIFEST).write_text(json.dumps({"version": "1", "files": ["../marks.csv"]}))
    replace_site(folder, *NEW)
    assert outside.read_text() == "mine"


@pytest.mark.parametrize(
    ("flag", "name", "text", "cause"),
    [
        ("--lessons", "week1.md", "Hello", "week1.md: A lesson must start with its data"),
        ("--lessons", "week1.docx", "", "has no lesson in it"),
        ("--worlds", "moat.txt", "S..\n.?G", "moat.txt: "),
        ("--runtime", "pyodide.mjs", "// Another version", "its checksum is wrong"),
        ("--runtime", "other", "", "npm pack pyodide@"),
    ],
)
def test_a_faulty_input_is_named_and_the_last_site_stays(tmp_path, capsys, flag, name, text, cause):
    replace_site(site := tmp_path / "site", *OLD)
    (given := tmp_path / "given").mkdir()
    (given / name).write_text(text)
    assert main(["publish", str(site), flag, str(given)]) == 2
    assert cause in capsys.readouterr().err
    assert is_whole(site, OLD)
