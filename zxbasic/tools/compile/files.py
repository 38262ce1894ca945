"""Compiles the programs in any files that `convert` takes, and writes the result as `convert` would."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from zxbasic.errors import Diagnostic, ListingError, refusal
from zxbasic.formats.conversion import SCREEN_ENDINGS, WRITERS, AnyPath, Conversion, Input, Writer, convert
from zxbasic.formats.files import LISTING_ENDINGS, Loaded, shown_name
from zxbasic.formats.tape import Tape, first_program
from zxbasic.runtime.usr.machine_code import is_available
from zxbasic.source.allowed import Allowed
from zxbasic.source.listing import Listing
from zxbasic.tools.compile.compiler import CannotCompile, CompiledTape, CompileOptions, compile_tape
from zxbasic.tools.compile.report import describe_programs, describe_speed_up
from zxbasic.tools.compile.trial import SpeedUp, measure
from zxbasic.tools.snapshots import snapshot_writers

Profiler = Callable[[list[bytes]], Mapping[tuple[int, int], int]]
"""Runs a tape, and gives how often each statement ran, by its line and its number in that line."""


class CompileOutcome(NamedTuple):
    """`report` has the rows that the command prints. `speed_up` is None if it could not be measured."""

    report: list[str]
    speed_up: SpeedUp | None
    warnings: list[Diagnostic]


def compile_files(
    paths: Iterable[AnyPath],
    output: AnyPath,
    autostart: int | str | None = None,
    dialect: str | None = None,
    program: int | None = None,
    *,
    allow: Allowed = (),
    drop_delays: bool = False,
    trust_code: bool = False,
    inputs: Iterable[str] = (),
    profiler: Profiler | None = None,
    writers: Mapping[str, Writer] | None = None,
) -> CompileOutcome:
    """Write a tape, a snapshot or the assembly, by the ending of `output`. Raises ZXBasicError.

    The first six arguments are those of `convert`. `inputs` answers INPUT while the speed-up is measured.
    """
    report: list[str] = []
    speed_up = None

    def write(writer: Writer | None, conversion: Conversion) -> bytes:
        nonlocal speed_up
        if writer and writer not in WRITERS.values() and not is_available():
            raise refusal(
                output, 'this needs a Z80 and the ROM: install zxbasic with the extra "rom", or make a tape'
            )
        original, name = _original_tape(conversion), shown_name(conversion.inputs[0].file)
        counts = profiler(original) if profiler else {}
        options = _options(conversion, CompileOptions(drop_delays, trust_code, counts=counts))
        tape = _compiled(name, original, options)
        report.extend(describe_programs(tape.programs, _listings(conversion), name))
        if any(each.code for each in tape.programs):
            is_paced = bool(options.pace) and not drop_delays
            if is_available():
                timed = _compiled(name, original, replace(options, pace={})) if is_paced else tape
                speed_up = measure(original, timed.blocks, inputs, timed.programs)
            report.extend(describe_speed_up(speed_up, is_paced))
        if writer is None:
            return "\n".join(
                each.assembly or "; This program is not compiled.\n" for each in tape.programs
            ).encode()
        conversion.inputs = [Input(conversion.inputs[0].file, Tape(tape.blocks, []))]
        conversion.autostart = None
        return writer(conversion)

    offered = WRITERS | snapshot_writers() if writers is None else writers
    usable = {key: each for key, each in offered.items() if key not in (*LISTING_ENDINGS, *SCREEN_ENDINGS)}
    compiling = {ending: partial(write, each) for ending, each in {**usable, ".asm": None}.items()}
    warnings = convert(paths, output, autostart, dialect, program, allow=allow, writers=compiling)
    return CompileOutcome(report, speed_up, warnings)


def compile_contents(
    contents: Loaded, file: str, options: CompileOptions
) -> tuple[CompiledTape, list[Diagnostic]]:
    """Compile what `formats.read` has read from a file. Gives the tape, and warnings."""
    warnings = list(contents.warnings) if isinstance(contents, Listing | Tape) else []
    conversion = Conversion([Input(file, contents)], file, None, warnings)
    return _compiled(shown_name(file), _original_tape(conversion), _options(conversion, options)), warnings


def _listings(conversion: Conversion) -> list[Listing]:
    return [loaded for _, loaded in conversion.inputs if isinstance(loaded, Listing)]


def _original_tape(conversion: Conversion) -> list[bytes]:
    """The inputs as one tape, whose programs start as `zxbasic run` would start them."""
    for place, (file, loaded) in enumerate(conversion.inputs):
        if isinstance(loaded, Listing) and (use := loaded.use_of_128k):
            raise ListingError.of(
                Diagnostic(use.message, use.span, "error", "only 48K BASIC can be compiled")
            )
        if isinstance(loaded, Listing) and loaded.needs_its_variables and loaded.autostart is None:
            conversion.inputs[place] = Input(file, loaded._replace(autostart=0))
    blocks = conversion.blocks()
    if first_program(blocks) is None:
        raise refusal(shown_name(conversion.inputs[0].file), "there is no program to compile")
    return blocks


def _options(conversion: Conversion, options: CompileOptions) -> CompileOptions:
    """Add the paces of the listing that has them."""
    paced = [each for each in _listings(conversion) if each.paces]
    for other in paced[1:]:
        conversion.warn(
            other.source_map.files[0], "#pace works in only one program of a tape, and was skipped"
        )
    return replace(options, pace=paced[0].paces, main=paced[0].program) if paced else options


def _compiled(name: str, blocks: list[bytes], options: CompileOptions) -> CompiledTape:
    try:
        return compile_tape(blocks, options)
    except CannotCompile as error:
        raise refusal(name, str(error)) from None
