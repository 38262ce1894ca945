"""The `shrink` command."""

import sys
from pathlib import Path
from typing import Any

import click

from zxbasic.cli.files import all_writers
from zxbasic.cli.messages import Exit, warn
from zxbasic.cli.parameters import (
    FILE,
    allow_option,
    dialect_option,
    flag,
    model_option,
    output_option,
    program_option,
    trust_code_option,
)
from zxbasic.cli.web import page_options


@click.command()
@click.argument("file", type=FILE)
@output_option("A listing, tape, snapshot or game page.")
@flag("--numbers", 'Spell numbers the short way, as NOT PI or VAL "300". The program runs slower.')
@click.option("--lines", type=click.IntRange(1, 9999), metavar="N", help="Pack into at most N lines.")
@click.option(
    "--width", type=click.IntRange(2, 65535), metavar="N", help="Pack into lines of at most N characters."
)
@trust_code_option
@program_option
@dialect_option
@allow_option
@model_option
@page_options
def shrink(
    file: str,
    output: Path,
    numbers: bool,
    lines: int | None,
    width: int | None,
    trust_code: bool,
    program: int | None,
    dialect: str | None,
    allow: tuple[Path, ...],
    model: str | None,
    **page: Any,
) -> None:
    """Make a program smaller, without changing what it does.

    It drops REMs and dead lines, joins lines, shortens names and renumbers, and says why when it holds back.
    The status is 1 if the result is over --lines or --width. A file that OUT replaces is backed up.
    """
    from zxbasic.tools.shrink import Options
    from zxbasic.tools.shrink.files import shrink_file

    options = Options(numbers, lines, width, trust_code)
    writers = all_writers(output, model, **page)
    outcome = shrink_file(file, output, options, dialect, program, writers, allow)
    warn(outcome.warnings)
    print(*outcome.report, sep="\n")
    sys.exit(Exit.OK if outcome.fits else Exit.ERROR_REPORT)
