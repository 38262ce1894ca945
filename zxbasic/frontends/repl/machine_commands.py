"""Commands for the machine: its speed, its picture, its memory and its user-defined graphics."""

import re
import shutil
from itertools import pairwise
from string import ascii_lowercase

from zxbasic import sysvars
from zxbasic.errors import ZXBasicError, printable
from zxbasic.frontends.host.values import value_text
from zxbasic.frontends.project.quick_saves import save_screenshot
from zxbasic.frontends.repl.commands import ANYTHING, CommandTable
from zxbasic.frontends.repl.file_commands import path_from
from zxbasic.frontends.repl.session import Session
from zxbasic.frontends.terminal.glyphs import CellCharacters, Zoom
from zxbasic.language.charset import FIRST_UDG, to_unicode
from zxbasic.machine.display import ATTRIBUTES_OFFSET, COLUMNS, DISPLAY, ROWS, cell
from zxbasic.machine.memory import SIZE, UDG_COUNT

COMMANDS = CommandTable()

BYTES_IN_A_ROW, BYTES_SHOWN = 8, 64
_UDG_LETTERS = ascii_lowercase[:UDG_COUNT]
_UDG_COLUMNS = 10  # eight pixels and a gap
_HALF_BLOCKS = " ▄▀█"  # by the upper pixel times two, plus the lower


@COMMANDS.add(".speed", "[N|max]", r"(max|[0-9]{0,9}\.?[0-9]{1,9})?")
def speed(session: Session, typed: str | None) -> None:
    """Run at N times a Spectrum's speed, or flat out."""
    if not (terminal := session.terminal):
        session.console.say("Through a pipe, programs always run flat out.", "note")
        return
    if typed:
        wanted = None if typed.lower() == "max" else float(typed)
        if wanted == 0:
            raise ZXBasicError("the speed must be above 0")
        terminal.speed = wanted
    session.console.say(f"Speed: {f'{terminal.speed:g}' if terminal.speed else 'max'} (a real Spectrum is 1)")


@COMMANDS.add(".window")
def window(session: Session) -> None:
    """Open the window now."""
    if not session.terminal:
        raise ZXBasicError("there is no window through a pipe")
    session.terminal.open_window()


@COMMANDS.add(".screen")
def screen(session: Session) -> None:
    """Show the screen here, with dots for graphics."""
    display, glyphs, zoom = session.zx.display, CellCharacters(), Zoom(1, 1)
    rows = [
        "".join(glyphs.text_for(cell(display, row, column), zoom).rows[0] for column in range(COLUMNS))
        for row in range(ROWS)
    ]
    rule = "─" * COLUMNS
    session.console.say("\n".join([f"┌{rule}┐", *(f"│{row}│" for row in rows), f"└{rule}┘"]))


@COMMANDS.add(".screenshot", "[FILE]", ANYTHING)
def screenshot(session: Session, name: str | None) -> None:
    """Save the screen as a PNG."""
    path = path_from(name, ".png") if name else None
    if path and path.suffix.lower() != ".png":
        raise ZXBasicError(printable(f"{path}: the name must end in .png"))
    session.console.say(f"Saved {save_screenshot(session.zx, path)}.", "note")


@COMMANDS.add(".memory", "[x [TO y]]", r"(?:(.+?)(?:\s+to\s+(.+))?)?")
def memory(session: Session, first: str | None, last: str | None) -> None:
    """Show bytes from an address; alone, the memory map."""
    if not first:
        session.console.say(_memory_map(session))
        return
    start = _address(session, first)
    end = _address(session, last) + 1 if last else min(start + BYTES_SHOWN, SIZE)
    if end <= start:
        raise ZXBasicError(f"the last address, {end - 1}, comes before the first, {start}")
    starts = range(start, end, BYTES_IN_A_ROW)
    rows = (_dump_row(at, session.zx.memory[at : min(at + BYTES_IN_A_ROW, end)]) for at in starts)
    session.console.say("\n".join(rows))


@COMMANDS.add(".udg", "[LETTERS]", r"([a-u][a-u\s]*)?")
def udg(session: Session, letters: str | None) -> None:
    """Show the UDGs; with letters, those and their bytes."""
    start = _pointer(session, sysvars.UDG)
    graphics = {
        letter: bytes(session.zx.memory[(start + 8 * index + row) % SIZE] for row in range(8))
        for index, letter in enumerate(_UDG_LETTERS)
    }
    if letters:
        blocks = [_enlarged(letter, graphics[letter]) for letter in "".join(letters.lower().split())]
    else:
        across = max(1, (shutil.get_terminal_size().columns - 1) // _UDG_COLUMNS)
        groups = (_UDG_LETTERS[first : first + across] for first in range(0, UDG_COUNT, across))
        blocks = [_side_by_side({letter: graphics[letter] for letter in group}) for group in groups]
    session.console.say("\n\n".join(blocks))


def _address(session: Session, typed: str) -> int:
    """A system variable's name, a hexadecimal number such as 0x5C00, or any numeric expression."""
    if typed in sysvars.SYSTEM_VARIABLES or (
        typed.upper() in sysvars.SYSTEM_VARIABLES and typed not in session.zx.variables
    ):
        return sysvars.SYSTEM_VARIABLES[typed.upper()]
    hexadecimal = re.fullmatch(r"(?:0x|\$)([0-9a-f]{1,4})", typed, re.IGNORECASE)
    value = int(hexadecimal[1], 16) if hexadecimal else session.debugger.look(typed)
    if not isinstance(value, int | float) or not 0 <= value < SIZE - 0.5:
        raise ZXBasicError(f"an address is from 0 to {SIZE - 1}, but {typed} gives {value_text(value)}")
    return int(value + 0.5)


def _pointer(session: Session, address: int) -> int:
    return int.from_bytes(session.zx.memory[address : address + 2], "little")


def _dump_row(address: int, data: bytes) -> str:
    numbers = "".join(f"{byte:4}" for byte in data)
    characters = "".join(to_unicode(byte) if ord(" ") <= byte < FIRST_UDG else "·" for byte in data)
    names = [name for name, at in sysvars.SYSTEM_VARIABLES.items() if address <= at < address + len(data)]
    row = f"{address:5} {numbers:{4 * BYTES_IN_A_ROW}}  {characters:{BYTES_IN_A_ROW}}  {' '.join(names)}"
    return row.rstrip()


def _memory_map(session: Session) -> str:
    starts = [
        (DISPLAY, "screen"),
        (DISPLAY + ATTRIBUTES_OFFSET, "attributes"),
        (sysvars.PRINTER_BUFFER, "printer buffer"),
        (sysvars.KSTATE, "system variables"),
        (_pointer(session, sysvars.CHANS), "channels (CHANS)"),
        (_pointer(session, sysvars.PROG), "program (PROG)"),
        (_pointer(session, sysvars.VARS), "variables (VARS)"),
        (_pointer(session, sysvars.E_LINE), "edit line and work space (E_LINE)"),
        (_pointer(session, sysvars.STKEND), "free (STKEND)"),
        (_pointer(session, sysvars.ERR_SP), "GO SUB stack (ERR_SP)"),
        (_pointer(session, sysvars.RAMTOP) + 1, "above RAMTOP"),
        (SIZE, ""),
    ]
    rows = [f"{start:7} {end - start:6}  {name}" for (start, name), (end, _) in pairwise(starts)]
    graphics = f"{_pointer(session, sysvars.UDG):7} {8 * UDG_COUNT:6}  user-defined graphics (UDG)"
    return "\n".join(["address  bytes", *rows, graphics])


def _side_by_side(graphics: dict[str, bytes]) -> str:
    """Each character shows two rows of pixels."""
    rows = ["".join(f"\\{letter}".ljust(_UDG_COLUMNS) for letter in graphics)]
    for top in range(0, 8, 2):
        cells = (_two_rows(graphic[top], graphic[top + 1]) for graphic in graphics.values())
        rows.append("".join(cell.ljust(_UDG_COLUMNS) for cell in cells))
    return "\n".join(row.rstrip() for row in rows)


def _two_rows(upper: int, lower: int) -> str:
    return "".join(_HALF_BLOCKS[2 * (upper >> bit & 1) + (lower >> bit & 1)] for bit in reversed(range(8)))


def _enlarged(letter: str, graphic: bytes) -> str:
    rows = [f"{byte:08b}".replace("0", "· ").replace("1", "██") + f"{byte:5}" for byte in graphic]
    return "\n".join([f"\\{letter}", *rows, f"DATA {','.join(map(str, graphic))}"])
