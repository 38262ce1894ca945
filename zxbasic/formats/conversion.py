"""Turning any readable files into a tape, a listing or a screen."""

import os
from collections.abc import Iterable

from zxbasic.errors import FileError, printable, refusal
from zxbasic.formats.files import (
    LISTING_ENDINGS,
    SCREEN_SIZE,
    Loaded,
    Screen,
    program_of,
    read,
    tape_name,
)
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.snapshot import Snapshot
from zxbasic.formats.tape import Header, Tape, first_program, tap_bytes
from zxbasic.language.lines import LAST_LINE
from zxbasic.source.lister import list_program
from zxbasic.source.listing import Listing
from zxbasic.writing import write_output

AnyPath = str | os.PathLike[str]


def convert(
    paths: Iterable[AnyPath], output: AnyPath, autostart: int | None = None, dialect: str | None = None
) -> list[str]:
    """Write the files as the kind that the ending of `output` names, and return any warnings.

    Several files make one tape, in order. `autostart` is for the first program.
    """
    ending = os.path.splitext(output)[1].lower()
    if ending not in (".tap", ".scr", *LISTING_ENDINGS):
        raise refusal(output, "the name must end in .tap, .bas or .scr")
    if autostart is not None and not 0 <= autostart <= LAST_LINE:
        raise FileError(f"the autostart line must be from 0 to {LAST_LINE}, not {autostart}")
    inputs = [(os.fspath(path), read(path, dialect)) for path in paths]
    if not inputs or (ending != ".tap" and len(inputs) > 1):
        raise refusal(output, "give one file to convert, or several for a .tap")
    warnings = [text for _, file in inputs if isinstance(file, Listing | Tape) for text in file.warnings]
    if ending == ".tap":
        data = _tape(inputs, output, autostart, warnings)
    else:
        data = _screen(*inputs[0]) if ending == ".scr" else _listing(*inputs[0], autostart, warnings)
    write_output(output, data, backup=True)
    return [printable(warning) for warning in warnings]


def _note_snapshot(file: str, loaded: Loaded, warnings: list[str]) -> None:
    if isinstance(loaded, Snapshot):
        warnings.append(f"{file}: only the program and its variables were taken, not UDGs or machine code")


def _tape(
    inputs: list[tuple[str, Loaded]], output: AnyPath, autostart: int | None, warnings: list[str]
) -> bytes:
    blocks = []
    for file, loaded in inputs:
        blocks += blocks_of(loaded, tape_name(output if file == "-" else file), file)
        _note_snapshot(file, loaded, warnings)
    if autostart is not None:
        index = first_program(blocks)
        if index is None or not (header := Header.parse(blocks[index])):
            raise refusal(output, "there is no program to give an autostart line")
        blocks[index] = header._replace(first=autostart).block()
    return tap_bytes(blocks)


def _listing(file: str, loaded: Loaded, autostart: int | None, warnings: list[str]) -> bytes:
    listing = program_of(loaded, file)
    _note_snapshot(file, loaded, warnings)
    if isinstance(loaded, Tape) and len(loaded.blocks) > 2:
        warnings.append(f"{file}: only the first program was taken, of {len(loaded.blocks)} blocks")
    start = listing.autostart if autostart is None else autostart
    return list_program(listing.program, start, listing.variables).encode()


def _screen(file: str, loaded: Loaded) -> bytes:
    if isinstance(loaded, Screen):
        return loaded.data
    if isinstance(loaded, Snapshot):
        return loaded.ram[:SCREEN_SIZE]
    for block in loaded.blocks if isinstance(loaded, Tape) else []:
        if len(block) == SCREEN_SIZE + 2:
            return block[1:-1]
    raise FileError(printable(f"{file} holds no screen"))
