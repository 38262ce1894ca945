"""Runs one program on zxbasic and on the ROM, and describes all that each of them leaves behind."""

import warnings

import zxbasic
from tests.rom.machine import Machine
from zxbasic import sysvars as sv
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import split_program, split_statements
from zxbasic.machine import display

SECONDS = 600
BYTES = ("BORDCR", "DF_SZ", "ATTR_P", "MASK_P", "P_FLAG", "SCR_CT", "OSPPC")
WORDS = ("CHARS", "VARS", "PROG", "SEED", "UDG", "COORDS", "S_POSN", "DF_CC", "RAMTOP", "OLDPPC")
UPPER_ROWS = 22


def run_on_rom(listing, inputs=(), keys=()):
    rom = Machine(inputs)
    rom.enter(listing)
    rom.hold(*keys)
    outcome = rom.run(max_seconds=SECONDS)
    return describe(outcome, bytes(rom.memory), rom.border, rom.tones, rom.printer_rows)


def run_on_zxbasic(listing, inputs=(), keys=()):
    zx = zxbasic.Spectrum(inputs)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", zxbasic.ZXBasicWarning)
        zx.enter(listing)
        zx.hold(*keys)
        result = zx.run(max_seconds=SECONDS)
    return describe(result, bytes(zx.memory), zx.border, zx.tones, zx.printer.rows)


def describe(result, memory, border, tones, printer_rows):
    """A dictionary, so that a failing test names the part that differs."""
    state = {"ending": str(result.report or result.status)}
    if result.status in ("reset", "limit"):
        return state
    screen = memory[display.DISPLAY : display.DISPLAY_END]
    rows = [row.rstrip() for row in display.read_text(screen)]
    if result.status == "waiting":  # the lower screen may hold a cursor, and the variables an empty one
        return state | {"text": rows[:UPPER_ROWS]}
    state |= {
        "text": rows,
        "pixels": screen[: display.ATTRIBUTES_OFFSET],
        "attributes": screen[display.ATTRIBUTES_OFFSET :],
        "variables": _area(memory, sv.VARS, sv.E_LINE),
        "program": _statements(_area(memory, sv.PROG, sv.VARS)),
        "graphics": memory[-168:],
        "border": border,
        "tones": [(round(duration, 4), round(hertz, 2)) for _, duration, hertz in tones],
        "printer": printer_rows,
    }
    state |= {name: memory[getattr(sv, name)] for name in BYTES}
    return state | {name: _word(memory, getattr(sv, name)) for name in WORDS}


def _word(memory, address):
    return int.from_bytes(memory[address : address + 2], "little")


def _area(memory, first_pointer, end_pointer):
    return memory[_word(memory, first_pointer) : _word(memory, end_pointer)]


def _statements(program):
    """A DEF FN is known by its length alone, as the ROM leaves the last arguments in it."""
    return [
        (number, end - start if body[start:end].startswith(bytes([CODES["DEF FN"]])) else body[start:end])
        for _, number, body in split_program(program)
        for start, end in split_statements(body)
    ]
