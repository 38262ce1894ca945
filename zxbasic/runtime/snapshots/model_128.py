"""Converting a 128K's snapshot to and from the 48K's kind, which the rest of this package works with.

128 BASIC has its own loop over statements in the first ROM, and calls the second ROM, which is nearly the
48K's, for most of their work. So the two differ mainly in the outermost words of the machine stack.
"""

import struct

from zxbasic import sysvars as sv
from zxbasic.formats.snapshot import BANK_SIZE, Snapshot, State128
from zxbasic.machine.board import PAGING_LOCK, USUAL_PAGING
from zxbasic.machine.memory import (
    IS_IN_PAGE,
    PAGING_ROUTINES,
    RAM,
    REPORT_IN_128_BASIC,
    STACK_MARK,
    read,
    set_word,
    word,
    write,
)
from zxbasic.machine.ports import Ports
from zxbasic.machine.ram_disc import RamDisc
from zxbasic.models import SPECTRUM_48, SPECTRUM_128, SPECTRUM_128_IN_48_BASIC, Model
from zxbasic.runtime.snapshots.rom_state import AT_PROMPT, BETWEEN_STATEMENTS, outermost
from zxbasic.runtime.usr.handover import holds_basic
from zxbasic.runtime.usr.landmarks import AFTER_STATEMENT, JUST_RETURN, SHOW_REPORT

_FIRST_ROM = 0x00  # as a value for the paging port
_STATEMENT_LOOP, _AFTER_REPORT = 0x17C0, 0x25CB  # in the first ROM
_IN_FIRST_ROM = {BETWEEN_STATEMENTS.pc: _STATEMENT_LOOP, AT_PROMPT.pc: _AFTER_REPORT}
_AFTER_STATEMENT = (0x1821, 0x1840)  # in the first ROM of the 128K, and of the +2
_PAGING_ROUTINES = range(sv.SWAP, sv.SWAP + len(PAGING_ROUTINES))
_FROM_SECOND_ROM = sv.SWAP + 20  # YOUNGER: a call from the first ROM returns through this
_START_OF_SWAP = b"\xf5\xc5"  # unless a game has put the memory to other use
_RUNNING = 0x01  # in FLAGS3
_EDITOR_BANK = 7

# What the editor needs in its bank, by the address that it has there, to take over after a report
_EDITOR_SETTINGS = {
    0xEC0D: bytes([0x80]),  # flags: the whole screen, and no menu
    0xEC0F: bytes([56, 0, 56]),  # its colours, and the program's
    0xEC15: bytes([20]),  # rows
    0xF6EA: struct.pack("<2H", 0x2790, 0x27A0),  # its menu, in the first ROM
    0xF6EE: bytes([0, 0, 0, 4, 16, 20]),  # the cursor, and the rows at which it scrolls
    0xFD6A: bytes([1, 5, 0, 0, 20, 0, 0, 0, 15]),  # the indent, and the cursor's colour
}

# Without the extra "rom" there are no paging routines to save, so the snapshot begins by copying them.
_FETCH_ROUTINES = (
    b"\xf5\xc5\xd5\xe5"  # PUSH AF, BC, DE and HL
    + struct.pack("<BHBHBH", 0x21, PAGING_ROUTINES.start, 0x11, sv.SWAP, 0x01, len(PAGING_ROUTINES))
    + b"\xed\xb0"  # LD HL, DE and BC with those, and LDIR
    + struct.pack("<BHBH", 0x3A, sv.BANKM, 0x01, 0x7FFD)
    + b"\xed\x79"  # LD A,(BANKM), LD BC with the paging port, and OUT (C),A
    + b"\xe1\xd1\xc1\xf1\xfb\xc3"  # POP them, EI, and JP to the address that follows
)


def model_of(snapshot: Snapshot) -> Model:
    if snapshot.state_128 is None:
        return SPECTRUM_48
    memory = _memory_of(snapshot)
    is_intact = memory.startswith(_START_OF_SWAP, sv.SWAP) or (not memory[sv.SWAP] and holds_basic(memory))
    is_in_128_basic = memory[sv.FLAGS] & sv.IN_128_BASIC and is_intact and not snapshot.state_128.is_locked
    return SPECTRUM_128 if is_in_128_basic else SPECTRUM_128_IN_48_BASIC


def state_of(ports: Ports, disc: RamDisc) -> State128:
    return State128(disc.as_banks(), USUAL_PAGING | PAGING_LOCK * ports.board.is_locked)


def for_128k(snapshot: Snapshot, state: State128) -> Snapshot:
    """A snapshot from which the 128K's ROMs carry on, made from one from which the 48K's ROM would."""
    memory, registers = _memory_of(snapshot), dict(snapshot.registers)
    if model_of(snapshot._replace(state_128=state)) != SPECTRUM_128:
        return snapshot._replace(state_128=state)
    if word(memory, bottom := outermost(memory)) == SHOW_REPORT:
        set_word(memory, bottom, sv.ONERR)
    set_word(memory, sv.SYNRET, REPORT_IN_128_BASIC)
    memory[sv.FLAGS3] = 0 if registers["pc"] == AT_PROMPT.pc else _RUNNING
    memory[sv.BANKM] = paging = _FIRST_ROM if registers["pc"] in _IN_FIRST_ROM else USUAL_PAGING
    registers["pc"] = _IN_FIRST_ROM.get(registers["pc"], registers["pc"])
    if not memory[sv.SWAP]:
        write(memory, sv.STRIP1, _FETCH_ROUTINES + registers["pc"].to_bytes(2, "little"))
        registers, paging = registers | {"pc": sv.STRIP1, "iff": 0}, _FIRST_ROM

    editor = bytearray(state.banks[_EDITOR_BANK])
    for address, settings in _EDITOR_SETTINGS.items():
        editor[address % BANK_SIZE : address % BANK_SIZE + len(settings)] = settings
    state = state._replace(paging=paging, banks={**state.banks, _EDITOR_BANK: bytes(editor)})
    return snapshot._replace(ram=bytes(memory[RAM:]), registers=registers, state_128=state)


def for_48k(snapshot: Snapshot) -> Snapshot:
    """Convert a 128K's snapshot to have the stack that 48 BASIC would have at that point."""
    if model_of(snapshot) != SPECTRUM_128 or not snapshot.state_128:
        return snapshot
    memory, registers, paging = _memory_of(snapshot), dict(snapshot.registers), snapshot.state_128.paging
    if registers["pc"] == sv.STRIP1 and read(memory, sv.STRIP1, len(_FETCH_ROUTINES)) == _FETCH_ROUTINES:
        registers |= {"pc": word(memory, sv.STRIP1 + len(_FETCH_ROUTINES)), "iff": 1}
        paging = memory[sv.BANKM]
    is_in_first_rom = registers["pc"] < RAM and not paging & USUAL_PAGING
    if is_in_editor(snapshot):
        top = word(memory, sv.RAMTOP)
        write(memory, top - 3 & 0xFFFF, struct.pack("<HxB", SHOW_REPORT, STACK_MARK))
        set_word(memory, sv.ERR_SP, top - 3)
        registers |= {"pc": AT_PROMPT.pc, "sp": top - 1 & 0xFFFF}
    else:
        if is_in_first_rom and registers["pc"] == _STATEMENT_LOOP:
            registers["pc"] = BETWEEN_STATEMENTS.pc
        elif is_in_first_rom or registers["pc"] in _PAGING_ROUTINES:
            registers["pc"] = JUST_RETURN
        if sv.SWAP <= registers["sp"] < sv.KSTATE:  # the RAM disc's routines have a stack of their own
            registers["sp"] = word(memory, sv.OLDSP)
        _rewrite_stack(memory, registers["sp"], snapshot.state_128.variant)
    memory[sv.BANKM] = USUAL_PAGING
    return snapshot._replace(ram=bytes(memory[RAM:]), registers=registers)


def is_in_editor(snapshot: Snapshot) -> bool:
    """Whether 128 BASIC is in its menu or editor, or is showing a report, rather than running a program."""
    memory, state = _memory_of(snapshot), snapshot.state_128
    if state and state.variant == "+3":
        return state.paging & 7 == _EDITOR_BANK
    is_showing_report = outermost(memory) < snapshot.registers["sp"] <= word(memory, sv.RAMTOP) + 1
    return not (memory[sv.FLAGS3] & _RUNNING and memory[sv.FLAGS] & sv.RUNNING) or (
        is_showing_report and snapshot.registers["pc"] < RAM
    )


def is_inside_first_rom(snapshot: Snapshot) -> bool:
    """Whether the first ROM has begun something that only it could finish."""
    if model_of(snapshot) != SPECTRUM_128:
        return False
    memory, bottom = _memory_of(snapshot), outermost(_memory_of(snapshot))
    if snapshot.registers["sp"] == bottom and snapshot.registers["pc"] in (_STATEMENT_LOOP, sv.STRIP1):
        return False
    is_in_second_rom = (
        word(memory, bottom - 2 & 0xFFFF) == AFTER_STATEMENT and snapshot.registers["sp"] < bottom
    )
    return not (is_in_second_rom or is_in_editor(snapshot))


def with_statement_finished(snapshot: Snapshot, most_frames: int) -> Snapshot | None:
    """The machine once the genuine ROMs have come to the next statement, if they soon do."""
    if IS_IN_PAGE:  # whose Z80 cannot page memory
        return None
    from zxbasic.runtime.usr.skoolkit_core import run_to_next_statement

    later = run_to_next_statement(snapshot, most_frames)
    if later is None or is_in_editor(later):
        return later
    memory = _memory_of(later)
    set_word(memory, sv.CH_ADD, word(memory, sv.CH_ADD) - 1)  # the loop has already stepped on to the keyword
    return later._replace(ram=bytes(memory[RAM:]), registers=later.registers | {"pc": _STATEMENT_LOOP})


def _rewrite_stack(memory: bytearray, sp: int, variant: str) -> None:
    """Have the first ROM's calls return straight to the end of the statement."""
    bottom = outermost(memory)
    if word(memory, bottom) in _PAGING_ROUTINES:
        set_word(memory, bottom, SHOW_REPORT)
    places = range(bottom - 2, max(sp, RAM) - 1, -2)
    words = [word(memory, at) for at in places]
    if words and (words[0] in _AFTER_STATEMENT or variant == "+3"):
        for at in places[: words.index(_FROM_SECOND_ROM) + 1 if _FROM_SECOND_ROM in words else 0]:
            set_word(memory, at, JUST_RETURN)
        set_word(memory, places[0], AFTER_STATEMENT)


def _memory_of(snapshot: Snapshot) -> bytearray:
    return bytearray(RAM) + snapshot.ram
