"""Flags made from the settings' own declarations."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from qviz.settings import Choice, Range, Setting, hyphenated
from qviz.worlds import BUILT_IN

Command = TypeVar("Command", bound=Callable[..., Any])

WORLD_HELP = f"WORLD is a file, gym:ID, or one of: {', '.join(BUILT_IN)}."
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def number_flag(
    limits: Range, help: str, default: int | None = None
) -> Callable[[Command], Command]:
    def read(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
        return default if text is None else limits.parse(text)

    return click.option(
        f"--{hyphenated(limits.name)}",
        metavar="WORD" if isinstance(limits, Choice) else "N" if limits.whole else "X",
        callback=read,
        help=help,
    )


def setting_flags(settings: Iterable[Setting]) -> Callable[[Command], Command]:
    """A flag for each setting. One that is not given arrives as None."""

    def decorate(command: Command) -> Command:
        for setting in reversed(list(settings)):
            default = setting.written(setting.default)
            help = f"{setting.help} [{setting.span}; the world's, else {default}]"
            command = number_flag(setting, help)(command)
        return command

    return decorate
