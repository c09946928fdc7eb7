"""`qviz publish`: a site that needs no server."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _folder_flag(name: str, help: str) -> Callable[..., Any]:
    kind = click.Path(exists=True, file_okay=False, path_type=Path)
    return click.option(name, type=kind, metavar="DIR", help=help)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@_folder_flag("--lessons", "Add the lessons in this folder.")
@_folder_flag("--worlds", "Add the worlds in this folder to the Lab's menu.")
@_folder_flag("--runtime", "Take Pyodide and NumPy from this folder, and use no network.")
def publish(folder: Path, lessons: Path | None, worlds: Path | None, runtime: Path | None) -> None:
    """Write the Lab and the lessons as static files, for any web space."""
    from qviz.publish import site  # Other commands start without it.

    files = site.publish(folder, lessons, worlds, runtime, click.echo)
    megabytes = sum(map(len, files.values())) / 1e6
    click.echo(
        f"Published {len(files)} files ({megabytes:.0f} MB) in {folder}. Copy that folder to any "
        f"web space.\nTo try it here: python -m http.server --directory {shlex.quote(str(folder))}"
    )
