"""`qviz check`, and the --agent flag."""

import sys
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path

import click

from qviz.agent import check as checker
from qviz.agent.algorithm import Tally, add_agent_from_source, as_algorithm
from qviz.agent.code import StudentCode, load_code
from qviz.algorithms import add_algorithm
from qviz.serving.processes import preparations

FAILED = 1


def _load_agent(context: click.Context, parameter: click.Parameter, path: Path | None) -> bool:
    """Load the --agent file. This is the only way that a server loads a student's code."""
    if path:
        code, tally = load_code(path), Tally()
        add_algorithm(as_algorithm(code, tally))
        preparations[:] = [partial(add_agent_from_source, path.resolve(), path.read_bytes())]
        if code.may_have_misnamed_chooser:
            click.echo(f"qviz: {code.no_chooser_note}", err=True)
        context.call_on_close(partial(_say_if_it_disagrees, code, tally))
    return path is not None


def _say_if_it_disagrees(code: StudentCode, tally: Tally) -> None:
    """After training, report disagreements with Q-learning and any failed checks.

    Both are reported, because each can reveal a fault that the other misses.
    """
    if not tally.updates or sys.exception():
        return
    if tally.disagreements:
        click.echo(
            f"qviz: Your code disagrees with Q-learning in {tally.disagreements:,} of its "
            f"{tally.updates:,} updates.",
            err=True,
        )
    with redirect_stderr(StringIO()):  # What the code prints has been seen already.
        failures = [report.text for report in checker.check_functions(code) if not report.passed]
    for failure in failures:
        click.echo(f"qviz: Checked against Q-learning, {failure}", err=True)


agent_flag = click.option(
    "--agent",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=_load_agent,
    help="Run the update_q, and any choose_action, in this Python file.",
)


@click.command()
@click.argument("path", metavar="FILE|DIR", type=click.Path(path_type=Path))
def check(path: Path) -> int:
    """Try your own update_q on cases that can be worked by hand, or check your own lessons."""
    if path.is_dir() or path.suffix.lower() == ".md" or path.name == "course.toml":
        from qviz.lessons.author import check_lessons  # Other commands start without it.

        return 0 if check_lessons(path) else FAILED
    return 0 if checker.check(path) else FAILED
