"""Shrinks each program in a file, and writes the result as `convert` would."""

import os
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from zxbasic.errors import Diagnostic, printable
from zxbasic.formats.conversion import SCREEN_ENDINGS, WRITERS, AnyPath, Conversion, Input, Writer, convert
from zxbasic.formats.files import LISTING_ENDINGS, listing_of, program_of, shown_name
from zxbasic.formats.tape import Tape, program_blocks, tape_files
from zxbasic.source.allowed import Allowed
from zxbasic.tools.flow import statements_of
from zxbasic.tools.shrink import Options, Shrunk, shrink
from zxbasic.tools.shrink.report import describe, misses, proof


class Outcome(NamedTuple):
    report: list[str]
    fits: bool  # every program is within the limits that it was packed for
    warnings: list[Diagnostic]


def shrink_file(
    path: AnyPath,
    output: AnyPath,
    options: Options,
    dialect: str | None = None,
    program: int | None = None,
    writers: Mapping[str, Writer] = WRITERS,
    allow: Allowed = (),
) -> Outcome:
    """The other files on a tape are copied as they are. Raises FileError or ListingError."""
    results: list[tuple[str, Shrunk]] = []
    is_listing = os.path.splitext(output)[1].lower() in LISTING_ENDINGS

    def write(writer: Writer, conversion: Conversion) -> bytes:
        results.extend(_shrink_input(conversion, options, only_first=is_listing))
        data = writer(conversion)
        if is_listing and options.packs:
            data += "".join(f"# {row}\n" for row in proof(results[0][1].new.program)).encode()
        return data

    shrinking = {
        ending: partial(write, each) for ending, each in writers.items() if ending not in SCREEN_ENDINGS
    }
    warnings = convert([path], output, None, dialect, program, allow=allow, writers=shrinking)
    report, fits = [], True
    for name, shrunk in results:
        first, *rows = describe(shrunk)
        missed = list(misses(shrunk.new.program, options))
        rows += [*proof(shrunk.new.program), *missed] if options.packs else []
        report += [printable(f"{name}: {first}"), *(f"  {row}" for row in rows)]
        fits &= not missed
    return Outcome(report, fits, warnings)


def _shrink_input(conversion: Conversion, options: Options, only_first: bool) -> list[tuple[str, Shrunk]]:
    """Replace the conversion's input, and return a name and the result for each program."""
    file, loaded = conversion.only_input()
    if not isinstance(loaded, Tape):
        shrunk = shrink(conversion.program(), options)
        conversion.inputs = [Input(file, shrunk.new)]
        return [(shown_name(file), shrunk)]

    program_of(loaded, shown_name(file))  # refuses a tape that has none
    blocks, results = list(loaded.blocks), []
    programs = [each for each in tape_files(blocks) if each.is_program and not each.faults]
    merging = {each.start for each in programs if _merges(listing_of(each).program)}
    for each in programs[:1] if only_first else programs:
        assert each.header is not None
        shrunk = shrink(listing_of(each), options, is_merged=bool(merging - {each.start}))
        if (new := shrunk.new) != shrunk.old:
            saved = program_blocks(each.header.name, new.program, new.variables, new.autostart)
            blocks[each.start : each.start + len(saved)] = saved
        results.append((f"{shown_name(file)}, {each.describe()}", shrunk))
    conversion.inputs = [Input(file, loaded._replace(blocks=blocks))]
    return results


def _merges(program: bytes) -> bool:
    return any(statement.keyword == "MERGE" for statement in statements_of(program))
