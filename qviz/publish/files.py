"""Files in memory, by path, and what is done with them: hashing, zipping, reading and writing."""

from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Files = dict[str, bytes]

PACKAGE = Path(__file__).parents[1]


def digest(files: Mapping[str, bytes]) -> str:
    """A short name that changes whenever any of the files does."""
    listing = repr(sorted((name, sha256(data).hexdigest()) for name, data in files.items()))
    return sha256(listing.encode()).hexdigest()[:12]


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def read_tree(folder: Path) -> Files:
    """All but hidden files and Python's caches."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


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
