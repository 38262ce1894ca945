"""Commands for the machine's speed and its picture."""

import io
import os
from itertools import count, filterfalse
from pathlib import Path

from zxbasic.errors import ZXBasicError, printable
from zxbasic.formats.folder import write_safely
from zxbasic.frontends.repl.commands import ANYTHING, CommandTable
from zxbasic.frontends.repl.program_commands import path_from
from zxbasic.frontends.repl.session import Session
from zxbasic.frontends.terminal.glyphs import Glyphs, Zoom
from zxbasic.machine.display import COLUMNS, ROWS, cell

COMMANDS = CommandTable()
SCREENSHOT_SCALE = 2


@COMMANDS.add(".speed", "[N|max]", r"(max|[0-9]{0,9}\.?[0-9]{1,9})?")
def speed(session: Session, typed: str | None) -> None:
    """Run at N times a Spectrum's speed, or flat out."""
    if not (monitor := session.monitor):
        session.console.say("Through a pipe, programs always run flat out.", "note")
        return
    if typed:
        wanted = None if typed.lower() == "max" else float(typed)
        if wanted == 0:
            raise ZXBasicError("the speed must be above 0")
        monitor.speed = wanted
    session.console.say(f"Speed: {f'{monitor.speed:g}' if monitor.speed else 'max'} (a real Spectrum is 1)")


@COMMANDS.add(".window")
def window(session: Session) -> None:
    """Open the window now."""
    if not session.monitor:
        raise ZXBasicError("there is no window through a pipe")
    session.monitor.open_window()


@COMMANDS.add(".screen")
def screen(session: Session) -> None:
    """Show the screen here, with dots for graphics."""
    display, glyphs, zoom = session.zx.display, Glyphs(), Zoom(1, 1)
    rows = [
        "".join(glyphs.look(cell(display, row, column), zoom).rows[0] for column in range(COLUMNS))
        for row in range(ROWS)
    ]
    rule = "─" * COLUMNS
    session.console.say("\n".join([f"┌{rule}┐", *(f"│{row}│" for row in rows), f"└{rule}┘"]))


@COMMANDS.add(".screenshot", "[FILE]", ANYTHING)
def screenshot(session: Session, name: str | None) -> None:
    """Save the screen as a PNG."""
    from zxbasic.machine.picture import image

    numbered = (Path(f"zxbasic-{number:03}.png") for number in count(1))
    path = path_from(name, ".png") if name else next(filterfalse(os.path.lexists, numbered))
    if path.suffix.lower() != ".png":
        raise ZXBasicError(printable(f"{path}: the name must end in .png"))
    if os.path.lexists(path):
        raise ZXBasicError(printable(f"{path} already exists: choose another name"))
    png = io.BytesIO()
    image(session.zx.display, session.zx.border, scale=SCREENSHOT_SCALE).save(png, "PNG")
    write_safely(path, png.getvalue())
    session.console.say(f"Saved {path}.", "note")
