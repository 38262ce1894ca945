"""Tells what compiling did: the sizes, what was left to the ROM and why, and the measured speed-up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from zxbasic.errors import printable
from zxbasic.formats.folder import file_name
from zxbasic.runtime.usr.machine_code import is_available
from zxbasic.source.listing import Listing
from zxbasic.source.source_map import SourceMap
from zxbasic.tools.compile.compiler import CompiledProgram, LeftToRom
from zxbasic.tools.compile.trial import SpeedUp

_MOST_PLACES_NAMED = 5  # for each reason


def describe_programs(
    programs: Sequence[CompiledProgram], sources: Sequence[Listing], file: str
) -> Iterator[str]:
    """`sources` are the listings that some of the programs came from, and `file` is the first input."""
    source_maps = {listing.program: listing.source_map for listing in sources}
    for program in programs:
        source_map = source_maps.get(program.listing.program, SourceMap())
        if any(listing.assets.items for listing in sources) and not (source_map.files or program.code):
            continue  # the loader that was made for the assets
        name = source_map.files[0] if source_map.files else f'{file}, "{file_name(program.name)}"'
        if not program.code:
            yield printable(f"{name}: not compiled, as {program.left[0].reason}")
            yield from (printable(f"  {row}") for row in _left_to_rom(program.left[1:], source_map))
            continue
        yield printable(
            f"{name}: {len(program.listing.program):,} bytes of BASIC, and {len(program.code):,} of code at "
            f"{program.origin}, of which the runtime is {program.runtime_size:,}"
        )
        yield f"  statements: {program.compiled:,} compiled, {len(program.left):,} left to the ROM"
        yield from (printable(f"  {row}") for row in _left_to_rom(program.left, source_map))


def describe_losses(programs: Sequence[CompiledProgram], source_map: SourceMap, file: str) -> Iterator[str]:
    """What someone who only runs the result must know: where it will be no faster than before."""
    if programs and not any(program.code for program in programs):
        yield f"{file}: not compiled, as {programs[-1].left[0].reason}"
        yield from _left_to_rom(programs[-1].left[1:2], source_map)
    for program in programs:
        if program.code:
            yield from _left_to_rom([each for each in program.left if each.is_for_good][:1], source_map)


def _left_to_rom(statements: Sequence[LeftToRom], source_map: SourceMap) -> Iterator[str]:
    """The first few statements that have each reason. Those that end the compiled run come first."""
    groups = defaultdict(list)
    for each in sorted(statements, key=lambda each: not each.is_for_good):
        groups[each.reason + "; the ROM runs all that comes after" * each.is_for_good].append(each)
    for reason, group in groups.items():
        for line, statement, *_ in group[:_MOST_PLACES_NAMED]:
            location = source_map.locate(line, statement)
            place = "{}:{}:{}".format(*location.span) if location else f"line {line}:{statement}"
            yield f"{place}: {reason}"
        if len(group) > _MOST_PLACES_NAMED:
            yield f"  and {len(group) - _MOST_PLACES_NAMED:,} more for that reason"


def describe_speed_up(speed_up: SpeedUp | None, is_paced: bool) -> Iterator[str]:
    if not is_available():
        yield 'the speed-up was not measured, as that needs the extra "rom"'
    elif speed_up is None:
        yield "the speed-up was not measured, as a short run showed too little to time"
    else:
        extent = "the whole run's" if speed_up.is_whole_run else "the first"
        yield (
            f"measured speed-up: {speed_up.ratio:.1f}x{', before #pace holds it back' * is_paced}; "
            f"{extent} {speed_up.before:.2f} s of work on a Spectrum took {speed_up.after:.2f} s"
        )
        if speed_up.left_at is not None:
            yield f"in that run, the compiled code left all the rest to the ROM at line {speed_up.left_at}"
        if speed_up.then_differs:
            yield "after that the two runs showed different screens: does the program depend on its speed?"
