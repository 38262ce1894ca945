"""The commands that run a program: run, demo, repl and profile."""

import sys
from typing import Any

import click

from zxbasic.cli import parameters
from zxbasic.cli.messages import say
from zxbasic.cli.parameters import FILE, flag
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.project.samples import GAMES, sample_folder

_run_options = parameters.options(
    flag("--headless", "Show no screen: run flat out, and write printed text to standard output."),
    flag("--terminal", "Show the screen in this terminal."),
    parameters.display_options,
    parameters.machine_options,
    parameters.compiled_options,
    parameters.unattended_options,
    parameters.recording_options,
)


@click.command()
@click.argument("file", type=FILE, required=False)
@_run_options
@flag("--watch", "Run it again whenever FILE, or a file that it uses, is saved.")
def run(**options: Any) -> None:
    """Run a program, in a window at the Spectrum's own speed.

    With no FILE, the Spectrum starts empty, for you to type at.

    With no display for a window it runs in the terminal, and with no terminal either, headless.
    """
    from zxbasic.cli.session import RunSession

    sys.exit(RunSession(HostOptions(**options)).run())


@click.command()
@click.argument("game", type=click.Choice(list(GAMES), case_sensitive=False), required=False)
@_run_options
@click.pass_context
def demo(context: click.Context, /, game: str | None, **options: Any) -> None:
    """List the three bundled games, or run one."""
    if game:
        context.invoke(run, file=str(sample_folder("programs") / f"{game}.bas"), **options)
        return
    for name, description in GAMES.items():
        print(f"zxbasic demo {name:9} {description}")


@click.command()
@click.argument("file", type=FILE, required=False)
@parameters.display_options
@parameters.machine_options
def repl(file: str | None, **options: Any) -> None:
    """Open the interactive prompt, with a program if one is given."""
    from zxbasic.frontends.repl import main

    sys.exit(main(HostOptions(None if file == "-" else file, **options)))  # it reads standard input anyway


@click.command()
@click.argument("file", type=FILE)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show the N slowest statements, not 20.")
@parameters.unattended_options
@parameters.machine_options
@parameters.compiled_options
def profile(top: int | None, **options: Any) -> None:
    """Show the statements that take most of the Spectrum's time, and why.

    The program runs headless, and its own text is not shown. Ctrl-C ends it and shows the time so far.
    """
    from zxbasic.cli.job import Job, exit_status
    from zxbasic.frontends.host.signals import handling
    from zxbasic.tools.profile import MOST_SHOWN, profile

    job = Job(HostOptions(**options))
    with job.headless(quiet=True), handling(lambda *_: job.press_break(), "SIGINT"):
        times = job.options.seconds, job.options.from_seconds
        if job.compiled:
            from zxbasic.tools.compile.sampling import profile_compiled

            measured = profile_compiled(job.zx, job.compiled, job.map_before_compiling, *times)
        else:
            measured = profile(job.zx, *times)
    print(measured.summary(top or MOST_SHOWN), flush=True)
    if ending := job.describe_ending(measured.result):
        say(ending)
    sys.exit(exit_status(measured.result, job.zx))
