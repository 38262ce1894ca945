"""The compiler's driver: it runs the stages on each program of a tape, and chooses what to compile."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from zxbasic.analysis.dataflow import DataFlow, Entries
from zxbasic.analysis.observations import Aspect, observe
from zxbasic.analysis.parts import Parts
from zxbasic.analysis.statements import disorder, statements_of
from zxbasic.errors import ZXBasicError
from zxbasic.formats.files import listing_of
from zxbasic.formats.tape import CHARACTER_ARRAY, CODE, NUMBER_ARRAY, Header, tape_files
from zxbasic.language import ast
from zxbasic.language.basic_128 import uses_in_program
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.tools.compile import ir
from zxbasic.tools.compile.boot import bootable_blocks, is_compiled
from zxbasic.tools.compile.hazards import Hazards
from zxbasic.tools.compile.heat import estimated_heat
from zxbasic.tools.compile.image import Image, ImageBuilder
from zxbasic.tools.compile.layout import ROOM_FOR_ROM_STACK, free_memory
from zxbasic.tools.compile.lowering import Lowering
from zxbasic.tools.compile.statements import StatementCoder
from zxbasic.tools.compile.symbols import Site, SymbolTable, sites_of
from zxbasic.z80.assembler import AsmBlock, assemble, rows_of

_ROOM_FOR_STATEMENT = 384  # for its stack and its workspace
_MOST_PASSED_OVER = 4  # statements, in filling the memory
_LARGEST_LOADER = 500  # bytes
_QUICK_PATH_WORTH = 1 / 32  # what quick paths save, beside what compiling a statement at all saves

_HEADING = """\
; Compiled by zxbasic. Each statement's code follows its BASIC.
; A number that goes to `place` names the statement, for a report: it is its line's address plus its number.
; A label with two underscores belongs to the statement that it begins with.

"""


class CannotCompile(ZXBasicError):
    """The program is not one for a 48K Spectrum."""


@dataclass(frozen=True)
class CompileOptions:
    """`pace` and `counts` are for the program whose bytes are `main`, or for all if that is None."""

    drop_delays: bool = False  # delay loops run fast, and `pace` is ignored
    trust_code: bool = False  # machine code leaves the BASIC, and the free memory below RAMTOP, alone
    pace: Mapping[int, float] = field(default_factory=dict)  # the most times a second that a line is reached
    counts: Mapping[tuple[int, int], float] = field(default_factory=dict)  # of runs, by line and statement
    main: bytes | None = None


class LeftToRom(NamedTuple):
    """A statement that the ROM runs. If `is_for_good`, it also runs all that come after."""

    line: int
    statement: int
    reason: str
    is_for_good: bool = False


class CompiledProgram(NamedTuple):
    """With no `code`, the program is on the tape as it was, and the first entry in `left` says why."""

    name: bytes
    listing: Listing
    left: list[LeftToRom]
    compiled: int = 0  # statements
    origin: int = 0
    code: bytes = b""
    runtime_size: int = 0
    assembly: str = ""
    labels: Mapping[str, int] = {}

    def is_in(self, memory: bytearray) -> bool:
        """Whether its code is loaded, and not another program's. It begins with two jumps."""
        return memory.startswith(self.code[:6], self.origin)


class CompiledTape(NamedTuple):
    blocks: list[bytes]
    programs: list[CompiledProgram]


def compile_tape(blocks: Sequence[bytes], options: CompileOptions) -> CompiledTape:
    """A tape on which each program that can gain by it is compiled, and all else is as it was."""
    files = list(tape_files([*blocks]))
    headers = [file.header for file in files if file.header]
    tape = CompiledTape([], [])
    earlier: list[Listing] = []
    for file, end in zip(files, [*(each.start for each in files[1:]), len(blocks)], strict=True):
        new = [*blocks[file.start : end]]
        if file.header and file.is_program and not file.faults:
            listing = listing_of(file)
            program = _compile_program(file.header.name, listing, options, headers, earlier)
            if program.code:
                new = bootable_blocks(program.name, listing, program.origin, program.code)
            tape.programs.append(program)
            earlier.append(listing)
        tape.blocks.extend(new)
    return tape


def _compile_program(
    name: bytes,
    listing: Listing,
    options: CompileOptions,
    headers: Sequence[Header],
    earlier: Sequence[Listing],
) -> CompiledProgram:
    for line, number, word in uses_in_program(listing.program):
        raise CannotCompile(f"line {line}:{number} has {word}, and only programs for the 48K can be compiled")
    if reason := _reason_to_leave(listing, earlier):
        return CompiledProgram(name, listing, [LeftToRom(0, 1, reason, True)])
    is_main = options.main in (None, listing.program)

    # Analysis
    code_files = tuple(each for each in headers if each.kind == CODE)
    observed = observe(listing, Parts(code=code_files, trusts_code=options.trust_code), Entries.USUAL)
    values, sites = observed.values, sites_of(listing.program)
    symbols, heat = SymbolTable(values), estimated_heat(values)
    if is_main and options.counts:  # the estimate still decides among statements that the run did not reach
        scale = min(filter(None, options.counts.values()), default=1) / (2 * max(heat) or 1)
        heat = [
            options.counts.get(site[:2], 0) / scale + each for site, each in zip(sites, heat, strict=True)
        ]

    # Layout
    program_end = PROGRAM_ADDRESS + len(listing.program)
    spare_room = _ROOM_FOR_STATEMENT + symbols.size_of_numbers
    loaded = sum(each.length for each in headers if each.kind in (NUMBER_ARRAY, CHARACTER_ARRAY))
    used = program_end + len(listing.variables) + loaded + symbols.size_of_numbers + spare_room
    memory = free_memory(values, used, [*map(DataFlow, earlier)], code_files)

    # Lowering
    hazards = Hazards(values, memory.stop + ROOM_FOR_ROM_STACK, code_files, options.trust_code)
    sees_own_text = any(each.aspects == Aspect.BYTES | Aspect.ADDRESSES for each in observed.found)
    lowering = Lowering(values, sites, symbols, hazards, heat, not options.drop_delays, sees_own_text)
    actions = [lowering.actions(index) for index in range(len(sites))]
    reached = _reached_while_compiled(values, actions, listing.autostart or 0)
    heat = [each * (index in reached) for index, each in enumerate(heat)]

    # Code generation
    keeps_order = bool(observed.of(Aspect.ADDRESSES | Aspect.MACHINE_CODE))
    keeps_order |= any(each.keyword == "SAVE" for each in values.statements)
    for_data = lowering.records_for(hazards.numbers_read(*hazards.computed_data))
    coder = StatementCoder(values.flow, sites, actions, keeps_order, for_data)
    pace = options.pace if is_main and not options.drop_delays else {}
    builder = ImageBuilder(values, sites, symbols, actions, coder, listing.autostart or 0, pace)
    chosen = _hottest_that_fit(builder, actions, heat, len(memory))
    left = [*_left_to_rom(sites, actions, heat, chosen or ())]
    if not chosen:
        reason = "there is no room for compiled code" if chosen is None else "none of it can be made faster"
        endings = [each for each in left if each.is_for_good]
        return CompiledProgram(name, listing, [LeftToRom(0, 1, reason, True), *endings])
    image = builder.build(chosen)

    # Assembly
    origin = memory.stop - image.size
    constants = {
        "PROGRAM_END": program_end,
        "SPARE_ROOM": spare_room,
        "ROOM_FOR_ROM_STACK": ROOM_FOR_ROM_STACK,
    }
    assembly, code, labels = _assembled(image, origin, constants)
    return CompiledProgram(
        name, listing, left, len(chosen), origin, code, image.runtime_size, assembly, labels
    )


def _reached_while_compiled(
    values: DataFlow, actions: Sequence[list[ir.Action]], first_line: int
) -> set[int]:
    """The statements that a run may come to before the ROM has taken it over for good."""
    reached, pending = {len(actions)}, {values.flow.start_of(first_line)}
    while pending:
        reached.add(index := pending.pop())
        match actions[index]:
            case [ir.LeaveToRom(is_for_good=True)]:
                continue
        pending |= values.successors(index) - reached
    return reached


def _left_to_rom(
    sites: Sequence[Site], actions: Sequence[list[ir.Action]], heat: Sequence[float], chosen: Collection[int]
) -> Iterator[LeftToRom]:
    """The statements that may run, and are not compiled."""
    for index, (line, number, _, _) in enumerate(sites):
        match actions[index] if heat[index] else []:
            case [ir.LeaveToRom(reason, is_for_good)]:
                yield LeftToRom(line, number, reason, is_for_good)
            case [_, ir.RunByRom(str(reason))]:
                yield LeftToRom(line, number, reason)
            case [_, *_] if index not in chosen:
                yield LeftToRom(line, number, "there is no room for it")


def _reason_to_leave(listing: Listing, earlier: Sequence[Listing]) -> str | None:
    """Why a program is best left as it is, if it is."""
    if is_compiled(listing):
        return "it has been compiled already"
    if odd := disorder(listing.program):
        return odd[1]
    statements = statements_of(listing.program)
    if not statements or statements[-1].line < (listing.autostart or 0):
        return "it has nothing to run"
    if any(each.keyword == "MERGE" for part in earlier for each in statements_of(part.program)):
        return "a program before it may MERGE it"
    tapes = (each.tree for each in statements if isinstance(each.tree, ast.Tape))
    if len(listing.program) <= _LARGEST_LOADER and any(
        (tree.keyword, tree.form) == ("LOAD", "") for tree in tapes
    ):
        return "it only loads other files"
    return None


def _hottest_that_fit(
    builder: ImageBuilder, actions: Sequence[list[ir.Action]], heat: Sequence[float], room: int
) -> dict[int, bool] | None:
    """The statements to compile, and whether each has quick paths. It is None if there is room for none.

    Compiling a statement is one step, and giving it quick paths is another. They are taken in order of worth.
    """
    able = [
        at for at, each in enumerate(actions) if each and heat[at] and not isinstance(each[0], ir.LeaveToRom)
    ]
    steps = [(heat[index], index, False) for index in able]
    steps += [(heat[index] * _QUICK_PATH_WORTH, index, True) for index in able if heat[index] > 1]
    steps.sort(key=lambda step: -step[0])

    def choice(count: int) -> dict[int, bool]:
        return {index: is_quick for _, index, is_quick in steps[:count]}

    def is_too_large(count: int) -> bool:
        return builder.build(choice(count)).size > room

    if not steps or not is_too_large(len(steps)):
        return choice(len(steps))
    count = 0
    for _ in range(_MOST_PASSED_OVER):  # a statement may not fit only because it needs much of the runtime
        count += bisect_left(range(count + 1, len(steps) + 1), True, key=is_too_large)
        steps[count:] = [step for step in steps[count:] if step[1] != steps[count][1]]
    return choice(count) or None


def _assembled(image: Image, origin: int, constants: Mapping[str, int]) -> tuple[str, bytes, dict[str, int]]:
    """The whole text, its bytes, and its labels."""
    head = [*_HEADING.splitlines(), *(f"{name} equ {value}" for name, value in constants.items())]
    text = "\n".join([*head, f"\torg {origin}", "CODE_START:", *image.rows, "CODE_END:", ""]).expandtabs()
    result = assemble([AsmBlock(rows_of(text, "compiled code"))])
    code = result.blocks[0].data
    assert not result.errors and len(code) <= image.size, [
        *map(str, result.errors[:3]),
        len(code),
        image.size,
    ]
    return text, code, {name: label.value or 0 for name, label in result.labels.items()}
