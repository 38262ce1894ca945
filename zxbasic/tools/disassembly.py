"""Finds the machine code that comes with a program, and writes it as rows to follow the program's listing.

A tape's bytes become `#asm` blocks, so that the listing can be edited and made into a tape again. Code that
the listing holds already, or that no listing could place, is written as comments.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from zxbasic.analysis.constants import walk_into_val, whole_constant
from zxbasic.analysis.statements import statements_of
from zxbasic.formats import Listing, Loaded, Snapshot, Tape
from zxbasic.formats.files import listing_of
from zxbasic.formats.snapshot import RAM_START
from zxbasic.formats.tape import CODE, tape_files
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import HEADER_SIZE, split_program, split_statements
from zxbasic.source.asset_reader import MOST_ASSETS
from zxbasic.source.assets import MEMORY_END, PRINTER_BUFFER, PROGRAM_ADDRESS, SCREEN_ADDRESS, Asset, Assets
from zxbasic.source.directives import ASM, END_ASM
from zxbasic.source.line_text import Comment
from zxbasic.source.lister import with_at_signs_escaped
from zxbasic.sysvars import PROG
from zxbasic.z80.disassembler import DecodedInstruction, decode
from zxbasic.z80.names import NAMES_BY_ADDRESS

_RET, _JP = 0xC9, 0xC3  # in a REM these would be the keywords <> and NOT


class CodeArea(NamedTuple):
    """Bytes that may be code. `title` says where they were found."""

    title: str
    address: int
    data: bytes
    is_block: bool = False  # it can be written as an `#asm` block

    @property
    def end(self) -> int:
        return self.address + len(self.data)


def with_disassembly(text: str, loaded: Loaded, listing: Listing) -> str:
    """The `text` of a file's program, which is `listing`, and then the rows for any code in the file."""
    programs = [listing]
    if isinstance(loaded, Tape):
        programs += (listing_of(each) for each in tape_files(loaded.blocks) if each.is_program)
    entries = {address for program in programs for address in _usr_addresses(program)}
    start = PROGRAM_ADDRESS
    if isinstance(loaded, Snapshot):
        start = int.from_bytes(loaded.ram[PROG - RAM_START :][:2], "little")
    areas = [*_in_remarks(listing, start, entries)]
    areas += (
        CodeArea("An asset", each.address, each.data) for each in listing.assets.items if each.kind == "code"
    )
    if isinstance(loaded, Tape):
        areas += _on_tape(loaded, listing)
    elif isinstance(loaded, Snapshot):
        areas += _in_memory(loaded, {at for at in entries if not any(_holds(each, at) for each in areas)})
    assembly = listing.source_map.assembly
    names = {value: name for name, value in assembly.labels.items() if name not in assembly.constants}
    if any(area.is_block for area in areas):
        text = with_at_signs_escaped(text)
    return text + "".join(f"{row}\n" for area in areas for row in _rows(area, entries | names.keys(), names))


def _holds(area: CodeArea, address: int) -> bool:
    return area.address <= address < area.end


def _usr_addresses(listing: Listing) -> Iterator[int]:
    for statement in statements_of(listing.program):
        for node in walk_into_val(statement.tree) if statement.tree else ():
            match node:
                case ast.Unary("USR", operand) if address := whole_constant(operand):
                    yield address


def _in_remarks(listing: Listing, start: int, entries: set[int]) -> Iterator[CodeArea]:
    """The text of each REM that a USR calls, or that holds a RET or a JP. The program is at `start`."""
    for offset, line, body in split_program(listing.program):
        remarks = (at + 1 for at, _ in split_statements(body) if body[at : at + 1] == bytes([CODES["REM"]]))
        if at := next(remarks, None):
            area = CodeArea(f"The REM in line {line}", start + offset + HEADER_SIZE + at, body[at:])
            if _RET in area.data or _JP in area.data or any(_holds(area, entry) for entry in entries):
                yield area


def _on_tape(tape: Tape, listing: Listing) -> Iterator[CodeArea]:
    """Each file of bytes that is not just a picture."""
    placed: list[Asset] = []
    size = len(listing.program + listing.variables)
    for file in tape_files(tape.blocks):
        if not (file.header and file.header.kind == CODE and file.data):
            continue
        asset = Asset("code", file.header.first, file.data, Comment("", 0, ""))
        if asset.address == SCREEN_ADDRESS and asset.end <= PRINTER_BUFFER:
            continue
        fits = asset.address >= PROGRAM_ADDRESS and asset.end <= MEMORY_END and len(placed) < MOST_ASSETS
        fits &= not any(each.overlaps(asset.address, asset.end) for each in placed)
        fits &= not any(Assets((asset,)).overlaps_with_program(size))
        placed += [asset] * fits
        yield CodeArea(f"File {file.number}, {file.describe()}", asset.address, asset.data, fits)


def _in_memory(snapshot: Snapshot, entries: set[int]) -> Iterator[CodeArea]:
    """Each stretch of RAM that can be reached from the entries by jumps and calls."""
    memory, reached, pending = bytes(RAM_START) + snapshot.ram, set[int](), list(entries)
    starts = set()
    while pending:
        if RAM_START <= (address := pending.pop()) < MEMORY_END and address not in starts:
            starts.add(address)
            instruction = decode(memory[address : address + 4], address)
            reached.update(range(address, address + len(instruction.data)))
            pending += [address + len(instruction.data)] * instruction.falls_through
            pending.append(instruction.target or 0)
    firsts, lasts = (sorted(at for at in reached if at + step not in reached) for step in (-1, 1))
    for first, last in zip(firsts, lasts, strict=True):
        yield CodeArea("Code in memory", first, memory[first : last + 1])


def _instructions(
    area: CodeArea, entries: set[int], names: Mapping[int, str]
) -> Iterator[DecodedInstruction]:
    """An entry always begins an instruction, whatever data lies before it."""
    offset = 0
    while offset < len(area.data):
        address = area.address + offset
        size = next((size for size in (1, 2, 3) if address + size in entries), 4)
        instruction = decode(area.data[offset : offset + size], address % MEMORY_END, names)
        offset += len(instruction.data)
        yield instruction


def _rows(area: CodeArea, entries: set[int], names: Mapping[int, str]) -> Iterator[str]:
    plain = list(_instructions(area, entries, {}))
    targets = entries.union(each.target for each in plain if each.target)
    labels = {at: names.get(at, f"L{at}") for at in (each.address for each in plain) if at in targets}
    rows = []
    for each in _instructions(area, entries, NAMES_BY_ADDRESS | labels):
        rows += [f"{labels[each.address]}:"] if each.address in labels else []
        rows.append(f"    {each.text:20} ; {each.address} {each.data.hex().upper()}")
    yield f"# {area.title}, at {area.address} to {area.end - 1}"
    if area.is_block:
        yield from (f"{ASM.name} {area.address}", *rows, END_ASM.name)
    else:
        yield from (f"# {row}" for row in rows)
