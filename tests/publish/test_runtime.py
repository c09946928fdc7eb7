"""Fetching the runtime, from stand-ins for npm and pip. tests/hosts fetches the real one."""

import subprocess
import tarfile
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pytest

from benchmarks.harness import CHECKOUT
from qviz import InputError
from qviz.publish import runtime
from qviz.publish.runtime import TARBALL, WHEEL, cached_runtime, read_runtime

FILES = {name: f"The file {name}".encode() for name in runtime.SHA256}


class Tools:
    def __init__(self):
        self.files, self.calls, self.status = dict(FILES), 0, 0

    def run(self, command, cwd, **options):
        self.calls += 1
        if "download" in command:
            Path(cwd, WHEEL).write_bytes(self.files[WHEEL])
        else:
            with tarfile.open(Path(cwd, TARBALL), "w:gz") as archive:
                for name in self.files.keys() - {WHEEL}:
                    entry = tarfile.TarInfo(f"package/{name}")
                    entry.size = len(self.files[name])
                    archive.addfile(entry, BytesIO(self.files[name]))
        return subprocess.CompletedProcess(command, self.status, stderr="No route to host")


@pytest.fixture
def tools(monkeypatch, tmp_path):
    monkeypatch.setenv("QVIZ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(runtime, "SHA256", {n: sha256(it).hexdigest() for n, it in FILES.items()})
    monkeypatch.setattr(runtime.shutil, "which", str)
    monkeypatch.setattr(runtime.subprocess, "run", (tools := Tools()).run)
    return tools


def test_it_is_fetched_once_and_again_only_if_the_cache_is_damaged(tools, tmp_path):
    assert (cached_runtime(print), cached_runtime(print), tools.calls) == (FILES, FILES, 2)
    next(tmp_path.rglob("*.wasm")).write_bytes(b"cut short")
    assert (cached_runtime(print), tools.calls) == (FILES, 4)


@pytest.mark.parametrize("name", FILES)
def test_a_download_that_is_not_the_pinned_one_is_refused_and_not_kept(tools, tmp_path, name):
    tools.files[name] += b"!"
    with pytest.raises(InputError, match=f"{name} is damaged"):
        cached_runtime(print)
    assert not list(tmp_path.iterdir())


def test_a_tool_that_fails_or_is_missing_is_named_with_what_to_do(tools, monkeypatch):
    tools.status = 1
    with pytest.raises(InputError, match=r"(?s)npm could not fetch.*--runtime.*No route to host"):
        cached_runtime(print)
    monkeypatch.setattr(runtime, "find_spec", lambda name: None)
    for present, advice in (((), r"Install Node\.js"), (("npm",), "ensurepip")):
        monkeypatch.setattr(runtime.shutil, "which", {name: name for name in present}.get)
        with pytest.raises(InputError, match=advice):
            cached_runtime(print)


def test_a_folder_of_the_two_downloads_serves_as_they_came(tools, tmp_path):
    for command in ("pack", "download"):
        tools.run([command], tmp_path)
    assert read_runtime(tmp_path) == FILES
    (tmp_path / TARBALL).write_bytes((tmp_path / TARBALL).read_bytes()[:100])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_runtime(tmp_path)


def test_the_manual_gives_the_commands_that_fetch_the_pinned_versions():
    manual = (CHECKOUT / "docs/publishing.md").read_text("utf-8")
    assert " ".join(runtime.PIP_ARGUMENTS) in manual
    assert " ".join(runtime.NPM_ARGUMENTS[:2]) in manual
