"""The `zxbasic` command.

The modules in `COMMANDS` declare the commands, with options from `parameters`. Each imports what it
needs only when it runs, which keeps start-up short. A run is described by `HostOptions`, set up as a `job`,
and carried out by a `session`.
"""

import atexit
import gc

import click

from zxbasic.cli import editor, files, running, shrinking, web
from zxbasic.cli.messages import PlainGroup

# Start-up makes tens of thousands of objects and no garbage. Python would search them after every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

COMMANDS = (
    running.run,
    running.demo,
    running.repl,
    running.profile,
    files.list_,
    files.catalogue,
    files.convert,
    files.check,
    files.renumber,
    shrinking.shrink,
    web.playground,
    editor.lsp,
    editor.dap,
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
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # spares Python a last search for garbage, which is slow and gains nothing
    if context.invoked_subcommand is None:
        context.invoke(running.repl)
