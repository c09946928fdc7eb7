"""Hashes, zips and writes files that are held in memory."""

from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from qviz.page_files import Files


def digest(files: Mapping[str, bytes]) -> str:
    """A short name that changes whenever any of the files does."""
    listing = repr(sorted((name, sha256(data).hexdigest()) for name, data in files.items()))
    return sha256(listing.encode()).hexdigest()[:12]


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates in it, so that the same files always give the same bytes."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data: bytes) -> Files:
    with ZipFile(BytesIO(data)) as archive:
        return {
            entry.filename: archive.read(entry)
            for entry in archive.infolist()
            if not entry.is_dir()
        }
