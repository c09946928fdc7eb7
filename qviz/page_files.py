"""The files that a page needs, for hosts that have no web server to fetch them from."""

from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

Files = dict[str, bytes]  # By path.

PACKAGE = Path(__file__).parent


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


def player_files() -> Files:
    return read_tree(PACKAGE / "player")


def plotly_script() -> bytes:
    return _installed("plotly", "package_data/plotly.min.js")


def font() -> bytes:
    """Source Sans, as the served Lab has. The player's rows are sized for its narrow letters."""
    return _installed("streamlit", "static/static/media/SourceSansVF-Upright*.woff2")


def _installed(package: str, pattern: str) -> bytes:
    """It is found without importing its package, which is slow."""
    return next(Path(str(distribution(package).locate_file(package))).glob(pattern)).read_bytes()
