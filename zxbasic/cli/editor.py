"""The commands that editors start."""

import os
import sys
from contextlib import suppress
from io import FileIO
from pathlib import Path

import click

from zxbasic.cli.messages import Exit, say
from zxbasic.cli.parameters import allow_option, dialect_option


@click.command()
@dialect_option
@allow_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it unasked
def lsp(dialect: str | None, allow: tuple[Path, ...]) -> None:
    """Start the language server, for an editor.

    It speaks the Language Server Protocol on standard input and output.
    """
    from zxbasic.frontends.lsp import serve

    if sys.stdin.isatty():
        say("zxbasic lsp is waiting for messages from an editor. Ctrl-C ends it.")
    with open(sys.stdout.fileno(), "wb", closefd=False) as sink:  # the server closes it
        has_shut_down = serve(sys.stdin.buffer, sink, dialect, allow)
    sys.exit(Exit.OK if has_shut_down else Exit.ERROR_REPORT)


@click.command()
@allow_option
def dap(allow: tuple[Path, ...]) -> None:
    """Start the debugger, for an editor.

    It speaks the Debug Adapter Protocol on standard input and output.
    """
    from zxbasic.frontends.dap import serve

    if sys.stdin.isatty():
        say("zxbasic dap is waiting for messages from an editor. Ctrl-C ends it.")
    # The messages get descriptors of their own, out of the libraries' reach. A library that wrote to standard
    # output would spoil them. On Windows, one that looked at standard input as it loaded, as numpy does,
    # would wait for ever behind the thread that is reading it.
    source, output = os.dup(sys.stdin.fileno()), os.dup(sys.stdout.fileno())
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(BrokenPipeError), open(output, "wb") as sink:
        serve(FileIO(source, closefd=False), sink, allow)
