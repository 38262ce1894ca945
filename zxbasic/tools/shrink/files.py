"""Shrinks each program in a file, and writes the result as `convert` would."""

import os
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from zxbasic.analysis.parts import Neighbours
from zxbasic.errors import Diagnostic, printable, refusal
from zxbasic.formats.conversion import SCREEN_ENDINGS, WRITERS, AnyPath, Conversion, Input, Writer, convert
from zxbasic.formats.files import LISTING_ENDINGS, listing_of, program_of, shown_name
from zxbasic.formats.tape import Tape, program_blocks, tape_files
from zxbasic.source.allowed import Allowed
from zxbasic.source.includes import reader_for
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
    name = shown_name(file)
    neighbours = Neighbours(
        name, reader_for(name, conversion.allow), loaded if isinstance(loaded, Tape) else None
    )
    if not isinstance(loaded, Tape):
        listing = conversion.program()
        if options.packs and listing.assets.items:
            asset = listing.assets.items[0]
            raise refusal(
                f"{asset.directive.file}:{asset.directive.row}",
                f"--lines and --width cannot count {asset.describe()}, which would need a loader and a CODE "
                "block: put the bytes in DATA, and POKE them",
            )
        shrunk = shrink(listing, options, neighbours.parts_of(listing))
        conversion.inputs = [Input(file, shrunk.new)]
        return [(name, shrunk)]

    program_of(loaded, name)  # refuses a tape that has none
    blocks, results = list(loaded.blocks), []
    programs = [each for each in tape_files(blocks) if each.is_program and not each.faults]
    for each in programs[:1] if only_first else programs:
        assert each.header is not None
        listing = listing_of(each)
        shrunk = shrink(listing, options, neighbours.parts_of(listing))
        if (new := shrunk.new) != shrunk.old:
            saved = program_blocks(each.header.name, new.program, new.variables, new.autostart)
            blocks[each.start : each.start + len(saved)] = saved
        results.append((f"{name}, {each.describe()}", shrunk))
    conversion.inputs = [Input(file, loaded._replace(blocks=blocks))]
    return results
