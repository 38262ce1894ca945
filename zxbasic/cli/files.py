"""The commands that work on files without running them: list, catalogue, convert, check and renumber."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxbasic.cli.messages import Exit, describe, say, warn, write_listing
from zxbasic.cli.parameters import (
    FILE,
    allow_option,
    autostart_option,
    dialect_option,
    flag,
    model_option,
    output_option,
    program_option,
    trust_code_option,
)
from zxbasic.cli.web import page_options, page_writers
from zxbasic.errors import FileError, ZXBasicError, printable

if TYPE_CHECKING:
    from zxbasic.formats import Listing, Tape
    from zxbasic.formats.conversion import Writer

_LINE_NUMBER = click.IntRange(1, 9999)


@click.command("list")
@click.argument("file", type=FILE)
@flag("--disassemble", "Add the machine code that is on the tape, in a REM or in the snapshot.")
@program_option
@dialect_option
@allow_option
def list_(
    file: str, disassemble: bool, program: int | None, dialect: str | None, allow: tuple[Path, ...]
) -> None:
    """Write a program as text that loads back to the same bytes.

    Of a damaged program on a tape, it writes what can be saved, and the status is 2.
    """
    from zxbasic import formats
    from zxbasic.formats.files import shown_name
    from zxbasic.formats.salvage import program_to_list
    from zxbasic.formats.tape import tape_files

    loaded = formats.read(file, dialect, program, allow=allow, allow_damage=True)
    files = list(tape_files(loaded.blocks)) if disassemble and isinstance(loaded, formats.Tape) else []
    if isinstance(loaded, formats.Tape) and files and not any(each.is_program for each in files):
        listing, is_whole = (
            formats.Listing(b"", b"", None, loaded.warnings),
            not any(each.faults for each in files),
        )
    else:
        listing, is_whole = program_to_list(loaded, shown_name(file), program)
    warn(listing.warnings)
    text = _as_text(listing, file, allow)
    if disassemble:
        from zxbasic.tools.disassembly import with_disassembly

        plain, text = text, with_disassembly(text, loaded, listing)
        if text == plain:
            say(printable(f"{shown_name(file)}: no machine code was found"))
    write_listing(text)
    sys.exit(Exit.OK if is_whole else Exit.UNUSABLE)


@click.command()
@click.argument("file", type=FILE)
@dialect_option
@allow_option
def catalogue(file: str, dialect: str | None, allow: tuple[Path, ...]) -> None:
    """Show the files on a tape.

    Each row has a file's number, kind, name, length, and line or address, and then any damage.
    """
    from zxbasic import formats
    from zxbasic.formats.files import shown_name, tape_name
    from zxbasic.formats.folder import blocks_of
    from zxbasic.formats.tape import catalogue

    loaded = formats.read(file, dialect, allow=allow, allow_damage=True)
    if isinstance(loaded, formats.Listing | formats.Tape):
        warn(loaded.warnings)
    sys.stdout.write(catalogue(blocks_of(loaded, tape_name(file), shown_name(file))))


@click.command()
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@output_option("A .tap, .tzx, .wav, .z80, .szx, .sna, .bas, .scr, .png or .html.")
@autostart_option
@program_option
@dialect_option
@allow_option
@model_option
@page_options
def convert(
    files: tuple[str, ...],
    output: Path,
    autostart: int | str | None,
    program: int | None,
    dialect: str | None,
    allow: tuple[Path, ...],
    model: str | None,
    **page: Any,
) -> None:
    """Make a tape, snapshot, listing, picture or web page.

    The ending of OUT chooses which. Several files make one tape, in order. FILE@ADDRESS is bytes to load at
    that address. A .wav is the tape as sound, for a real Spectrum to load. A snapshot starts the program,
    with the other files in place. An .html plays it in a browser. A file that OUT replaces is backed up.
    """
    from zxbasic.formats import conversion

    writers = all_writers(output, model, **page)
    warn(conversion.convert(files, output, autostart, dialect, program, allow=allow, writers=writers))


@click.command()
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@flag("--strict", "Fail on warnings too.")
@program_option
@dialect_option
@allow_option
@model_option
def check(
    files: tuple[str, ...],
    strict: bool,
    program: int | None,
    dialect: str | None,
    allow: tuple[Path, ...],
    model: str | None,
) -> None:
    """Find every syntax error, and likely mistakes.

    The status is 1 if there is a syntax error, and 2 if a file cannot be read.
    """
    sys.exit(max(_check_file(file, strict, dialect, program, model, allow) for file in files))


def _check_file(
    file: str,
    strict: bool,
    dialect: str | None,
    program: int | None,
    model: str | None,
    allow: tuple[Path, ...],
) -> Exit:
    from zxbasic.tools.check import check

    try:
        findings = check(file, dialect, program, model, allow)
    except ZXBasicError as error:
        say(describe(error))
        return Exit.UNUSABLE
    for finding in findings:
        print(finding.in_full())
    return Exit.ERROR_REPORT if any(strict or each.severity == "error" for each in findings) else Exit.OK


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--start", type=_LINE_NUMBER, metavar="N", default=10, help="The first line's number.  [default: 10]"
)
@click.option(
    "--step", type=_LINE_NUMBER, metavar="N", default=10, help="The gap between lines.  [default: 10]"
)
@output_option("Write the listing to a new file.", required=False)
@flag("--force", "Let OUT replace a file, which is backed up.")
@flag("--in-place", "Rewrite FILE and its includes, with backups.")
@flag("--anyway", "Renumber every line, although the program may break.")
@trust_code_option
@program_option
@dialect_option
@allow_option
def renumber(
    file: str,
    start: int,
    step: int,
    output: Path | None,
    force: bool,
    in_place: bool,
    anyway: bool,
    trust_code: bool,
    program: int | None,
    dialect: str | None,
    allow: tuple[Path, ...],
) -> None:
    """Renumber a program and its jumps, keeping its comments.

    The new listing goes to standard output, unless --output or --in-place is given. A line that the program
    may find by its number, as GO TO 100*n does, keeps that number. If no line can move, nothing is written.
    """
    from zxbasic.formats.files import ENDINGS, LISTING_ENDINGS, shown_name
    from zxbasic.source.includes import reader_for
    from zxbasic.tools.renumber.listing import renumber_listing
    from zxbasic.writing import write_outputs

    if in_place and (output or file == "-"):
        raise click.UsageError("--in-place needs a FILE to rewrite, and no --output.")
    if output and output.suffix.lower() in set(ENDINGS) - set(LISTING_ENDINGS):
        raise FileError(f"{output}: renumber writes a listing; use NAME.bas, and then zxbasic convert")
    if output and os.path.lexists(output) and not force:
        raise FileError(f"{output} exists: add --force to replace it")
    text, is_as_written, tape = _listing_text(file, dialect, program, allow)
    if in_place and not is_as_written:
        raise FileError(f"{file} is not a listing, so it cannot be rewritten: use --output NAME.bas")
    renumbered, includes, warnings = renumber_listing(
        text,
        start,
        step,
        shown_name(file),
        dialect if is_as_written else None,
        reader_for(shown_name(file), allow),
        anyway,
        tape,
        trust_code,
    )
    if includes and not in_place:
        raise FileError(f"{', '.join(includes)} must be renumbered with {file}: use --in-place")
    warn(warning.in_full() for warning in warnings)
    if in_place:
        changed = {file: renumbered} if renumbered != text else {}
        write_outputs({path: new.encode() for path, new in (changed | includes).items()})
        for path in changed | includes:
            say(printable(f"rewrote {path}"))
    elif output:
        write_outputs({output: renumbered.encode()})
    else:
        write_listing(renumbered)


def _listing_text(
    file: str, dialect: str | None, program: int | None, allow: tuple[Path, ...]
) -> "tuple[str, bool, Tape | None]":
    """The program as text, whether that is the file's own text, and the tape that it is on, if any."""
    from zxbasic import formats
    from zxbasic.formats.files import read_data, shown_name
    from zxbasic.source.encoding import decode

    data = read_data(file)
    loaded = formats.read_bytes(data, shown_name(file), dialect, program, allow=allow)
    if isinstance(loaded, formats.Listing) and (text := decode(data)):
        return text, True, None
    tape = loaded if isinstance(loaded, formats.Tape) else None
    return _as_text(formats.program_of(loaded, shown_name(file)), file, allow), False, tape


def _as_text(listing: "Listing", file: str, allow: tuple[Path, ...]) -> str:
    """A listing that finds its assets if it is put beside the file that it was read from."""
    from zxbasic.formats.conversion import assets_out_of_reach
    from zxbasic.source.lister import listing_text

    warn(assets_out_of_reach(listing, os.path.dirname(file), allow))
    return listing_text(listing, os.path.dirname(file))


def all_writers(output: Path, model: str | None, **page: Any) -> "dict[str, Writer]":
    """The writer for each ending. `page` holds the values of `page_options`."""
    from zxbasic.formats.conversion import WRITERS
    from zxbasic.tools.snapshots import snapshot_writers

    return WRITERS | snapshot_writers(model) | page_writers(output, model=model, **page)
