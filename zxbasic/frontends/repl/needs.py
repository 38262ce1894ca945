"""What a statement needs beyond a terminal: a screen, a keyboard or a speaker."""

from enum import Flag, auto

from zxbasic.language import ast
from zxbasic.machine.display import DISPLAY, DISPLAY_END
from zxbasic.runtime.routines.output.colours import CONTROL_CODES
from zxbasic.tools.constants import whole_constant


class Need(Flag):
    NOTHING = 0
    SCREEN = auto()
    KEYS = auto()
    SOUND = auto()


def needs(statement: ast.Statement) -> Need:
    found = Need.NOTHING
    for node in ast.walk(statement):
        found |= _need(node)
    return found


def _need(node: ast.Node) -> Need:
    match node:
        case ast.Draw() | ast.Control("AT") | ast.Command("BORDER") | ast.Tape("LOAD", form="SCREEN$"):
            return Need.SCREEN
        case ast.Command(keyword) | ast.Control(keyword) if keyword in CONTROL_CODES:
            return Need.SCREEN
        case ast.Command("POKE", (address, _)) if any(map(_is_screen_address, ast.walk(address))):
            return Need.SCREEN
        case ast.Call("INKEY$") | ast.Unary("IN"):
            return Need.KEYS
        case ast.Command("PAUSE", (frames,)) if whole_constant(frames) == 0:
            return Need.KEYS
        case ast.Command("BEEP" | "PLAY"):
            return Need.SOUND
        case ast.Command("OUT"):
            return Need.SCREEN | Need.SOUND
        case ast.Unary() if ast.calls_machine_code(node):
            return Need.SCREEN | Need.KEYS | Need.SOUND  # machine code may do anything
    return Need.NOTHING


def _is_screen_address(node: ast.Node) -> bool:
    return isinstance(node, ast.Number) and DISPLAY <= node.value < DISPLAY_END
