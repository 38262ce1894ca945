"""The `zxbasic` command.

The modules in `COMMANDS` declare the commands, with options from `parameters`. Each imports what it needs
only when it runs, which keeps start-up short. A run is described by `HostOptions`, set up as a `job`, and
carried out by a `session`.
"""

# ruff: noqa: E402

import gc

# Start-up makes tens of thousands of objects and no garbage, and Python would search them after every 700.
# This comes before the other imports because they are a large part of it.
gc.set_threshold(100_000)

import atexit
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from zxbasic.cli.messages import PlainGroup


class _CommandsOnDemand(UserDict[str, Any]):
    """Holds the module and function of each command, and imports it when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        module, function = self.data[name].split(".")
        return getattr(import_module(f"zxbasic.cli.{module}"), function)


COMMANDS = _CommandsOnDemand(
    run="running.run",
    demo="running.demo",
    repl="running.repl",
    profile="running.profile",
    list="files.list_",
    catalogue="files.catalogue",
    convert="files.convert",
    check="files.check",
    renumber="files.renumber",
    shrink="shrinking.shrink",
    compile="compiling.compile_",
    playground="web.playground",
    lsp="editor.lsp",
    dap="editor.dap",
)


@click.group(
    "zxbasic",
    cls=PlainGroup,
    commands=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="zxbasic-interpreter", message="zxbasic %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """Sinclair BASIC for the ZX Spectrum. With no command, it opens the interactive prompt.

    A FILE is a listing, a tape or a snapshot, or - for standard input. To begin, try "zxbasic demo".
    """
    atexit.register(gc.freeze)  # spares Python a last search for garbage, which is slow and gains nothing
    if context.invoked_subcommand is None:
        context.invoke(COMMANDS["repl"])
