"""`qviz check`, and the --agent flag."""

from functools import partial
from pathlib import Path

import click

from qviz.agent import check as checker
from qviz.agent.algorithm import add_agent, add_agent_as_it_was
from qviz.agent.code import AgentError, load_code
from qviz.serving.processes import preparations

FAILED = 1


def _load_agent(context: click.Context, parameter: click.Parameter, path: Path | None) -> bool:
    """The only way in for a student's code. Nothing from a browser leads here."""
    if path:
        add_agent(path)
        preparations[:] = [partial(add_agent_as_it_was, path.resolve(), path.read_bytes())]
    return path is not None


agent_flag = click.option(
    "--agent",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=_load_agent,
    help="Run the update_q, and any choose_action, in this Python file.",
)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def check(file: Path) -> int:
    """Try your own update_q and choose_action on cases that can be worked by hand."""
    try:
        passed, lines = checker.check(load_code(file))
    except AgentError as error:
        passed, lines = False, [str(error)]
    click.echo("\n".join(lines))
    return 0 if passed else FAILED
