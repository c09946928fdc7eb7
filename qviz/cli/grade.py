"""`qviz grade`."""

import os
from contextlib import suppress
from pathlib import Path

import click
from tqdm import tqdm

from qviz.cli.csv_file import is_screen
from qviz.errors import InputError
from qviz.run.tables import as_csv
from qviz.text_files import read_bytes, replace_file

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
HEADER = b"file,name,lesson,score,out_of,problem"


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--lessons", type=FOLDER, metavar="DIR", help="The folder of your own lessons.")
@click.option("--csv", metavar="FILE|-", help="Write a row for each lesson in each file.")
def grade(folder: Path, lessons: Path | None, csv: str | None) -> None:
    """Mark a folder of the files that students have handed in, or one such file."""
    # Other commands start without these.
    from qviz.lessons import gradebook, grading
    from qviz.lessons.library import read_library

    library = read_library(*filter(None, [lessons]))
    library.refuse_problems()
    found, folder = (
        (grading.hand_ins_in(folder), folder) if folder.is_dir() else ([folder], folder.parent)
    )
    files = [file for file in found if not _is_a_gradebook(file)]
    if not files:
        raise InputError(f"{folder} has no files in it.")
    if csv and not is_screen(csv):
        _check_target(Path(csv), files)

    known = library.lessons | library.hidden
    rows = grading.grade(
        tqdm(files, unit=" files", delay=1, leave=False, disable=None), folder, known
    )
    text = as_csv(gradebook.columns_of(rows))
    if not csv:
        click.echo("\n".join(gradebook.marks_in_words(rows)) + "\n")
    elif is_screen(csv):
        click.echo(text, nl=False)
    else:
        # Without a byte order mark, Excel garbles any name that is not plain ASCII.
        data = text.encode("ascii" if text.isascii() else "utf-8-sig")
        replace_file(Path(csv), lambda path: path.write_bytes(data))
    click.echo("\n".join(gradebook.summary(rows, known)), err=bool(csv and is_screen(csv)))


def _check_target(path: Path, files: list[Path]) -> None:
    if os.path.realpath(path) in map(os.path.realpath, files):
        raise InputError(f"--csv would overwrite {path}, which is to be marked. Give another name.")
    if path.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError(f"--csv writes CSV, not {path.suffix}. End the name with .csv.")


def _is_a_gradebook(file: Path) -> bool:
    """An earlier marking may have been written into the same folder."""
    with suppress(InputError):
        return file.is_file() and HEADER in read_bytes(file, len(HEADER) + 3)
    return False
