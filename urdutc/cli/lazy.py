"""A group whose commands are imported on demand."""

import importlib
from typing import Any

import click

from urdutc.cli.help import Command


class LazyGroup(click.Group):
    """`modules` maps each command's name to the module that defines it, under the name `command`."""

    def __init__(self, *arguments: Any, modules: dict[str, str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._modules = modules

    get_short_help_str = Command.get_short_help_str

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(self._modules[cmd_name]).command if cmd_name in self._modules else None
