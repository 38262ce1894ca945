"""Typing at the Spectrum's own screen, as on the real machine but with keywords spelled out."""

from zxbasic import formats
from zxbasic.errors import ListingError
from zxbasic.language.charset import encode
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.keyboard import DOWN, UP
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import E_PPC, SCR_CT
from zxbasic.reports import BasicError
from zxbasic.runtime.execution.runtime import Runtime
from zxbasic.runtime.routines.editor import BREAK, EDIT, ENTER_KEY, TIME_UP, Editor
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN
from zxbasic.runtime.routines.output.listing import list_line
from zxbasic.runtime.state.program import Line
from zxbasic.source.listing import Entry

_LISTING_ROWS = ROWS - 2


def read_entries(rt: Runtime) -> list[Entry] | None:
    """Edit a line until it is good. None if the front end stopped first.

    The up and down keys move the current line, and EDIT, or ENTER on an empty line, is as on a Spectrum.
    """
    rt.supervisor.begin(None)
    if not Editor(rt).wait_for_key():  # the report stays until then
        return None
    editor = _fresh_editor(rt)
    while (key := editor.edit()) != TIME_UP:
        if key == ENTER_KEY:
            try:
                entries = formats.read_typed(editor.text, names=rt.variables.names).entries
                rt.channels.clear_lower()
                return entries
            except ListingError as error:
                editor.refuse(error.column - 1)
        elif key == BREAK:
            editor.set_text("")
        elif key == EDIT or not editor.text:
            editor = _choose_line(rt, key)
    return None


def show_program(rt: Runtime) -> None:
    """The automatic listing: a screenful that has the current line in it."""
    lines, current = rt.program.lines, _current_line(rt)
    first = current.index if current else 0
    rows = _rows(lines[first]) if lines else 0
    while first and rows + _rows(lines[first - 1]) <= _LISTING_ROWS:
        first -= 1
        rows += _rows(lines[first])

    rt.channels.clear_screen()
    rt.channels.open(SYSTEM_SCREEN)
    rt.memory[SCR_CT] = 255
    try:
        for line in lines[first:]:
            if line is not current and rt.channels.upper.row + _rows(line) > _LISTING_ROWS:
                break
            list_line(rt, line)
    except BasicError:
        pass  # a line with bad control codes in it ends the listing, as it does on a Spectrum
    rt.channels.open(SYSTEM_KEYBOARD)


def _choose_line(rt: Runtime, key: str) -> Editor:
    current = _current_line(rt)
    if current and key in (UP, DOWN):
        lines = rt.program.lines
        index = current.index + (1 if key == DOWN else -1)
        set_word(rt.memory, E_PPC, lines[max(0, min(index, len(lines) - 1))].number)
        show_program(rt)
    editor = _fresh_editor(rt)
    if current and key == EDIT:
        editor.set_text(formats.list_line(current.number, current.body).strip())
    return editor


def _fresh_editor(rt: Runtime) -> Editor:
    rt.channels.clear_lower()
    return Editor(rt)


def _current_line(rt: Runtime) -> Line | None:
    return rt.program.find(word(rt.memory, E_PPC)) or next(reversed(rt.program.lines), None)


def _rows(line: Line) -> int:
    """At least as many rows as a line takes on the screen."""
    return (len(encode(formats.list_line(line.number, line.body).strip())) + 4) // COLUMNS + 1
