"""The `qviz` command."""

import errno
import io
import sys
from collections.abc import Sequence

import click

from qviz.cli.check import check
from qviz.cli.grade import grade
from qviz.cli.publish import publish
from qviz.cli.replay import replay
from qviz.cli.serve import serve
from qviz.cli.solve import solve
from qviz.cli.train import train
from qviz.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130


@click.group(
    commands=[serve, publish, solve, train, replay, check, grade],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="qviz")
def qviz() -> None:
    """Watch Q-learning run. With no command, qviz opens the Lab in your browser."""


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe would refuse γ and the arrows.
    try:
        return qviz.main(words, prog_name="qviz", standalone_mode=False) or 0
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"qviz: {message}", err=True)
        return BAD_INPUT
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG):
            raise
        click.echo(f"qviz: Cannot write the output: {error.strerror}.", err=True)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
