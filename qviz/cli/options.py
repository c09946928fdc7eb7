"""Flags made from the settings' own declarations."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from qviz.errors import InputError, likeliest
from qviz.settings import OTHER_NAMES, Choice, Range, Setting, hyphenated
from qviz.worlds import BUILT_IN

Command = TypeVar("Command", bound=Callable[..., Any])

WORLD_HELP = f"WORLD is a file, gym:ID, or one of: {', '.join(BUILT_IN)}."
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class CommandWithSettings(click.Command):
    """Suggests the right flag for an unknown one, and keeps the raw flags in `context.meta`."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        try:
            context.meta["typed"], *_ = self.make_parser(context).parse_args(list(args))
        except click.NoSuchOption as error:
            flags = [flag for each in self.params for flag in each.opts if flag.startswith("--")]
            names = [flag.removeprefix("--").replace("-", "_") for flag in flags]
            meant = likeliest(error.option_name.lstrip("-").replace("-", "_"), names, OTHER_NAMES)
            hint = f" Did you mean --{hyphenated(meant)}?" if meant else ""
            raise InputError(f"There is no flag {error.option_name}.{hint}") from None
        return super().parse_args(context, args)


def print_doubts(doubts: Iterable[object]) -> None:
    for doubt in doubts:
        click.echo(f"qviz: {doubt}", err=True)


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
