"""The command line. Each command is a thin call into Project, in a file of `engine/commands`."""

import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from engine.errors import Problem

COMMANDS = (
    "add",
    "replace",
    "reread",
    "question",
    "labels",
    "lexicon",
    "read",
    "evaluate",
    "study",
    "replay",
    "shares",
    "characters",
    "embed",
    "handout",
    "sendback",
    "merge",
    "agreement",
    "adjudicate",
    "export",
    "check",
    "purge",
    "restore",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f"engine.commands.{name}"), name) if name in COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and (near := get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"There is no command “{args[0]}”. Did you mean “{near[0]}”?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # A title that the terminal's encoding lacks must not fail a command that has done its work.
        if reconfigure := getattr(sys.stdout, "reconfigure", None):
            reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from problem


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="everafter")
def cli() -> None:
    """Label the endings and characters of novels.

    Without a command, `everafter [PROJECT]` opens the window.
    """
