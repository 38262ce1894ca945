"""Commands for the machine's speed and its picture."""

from zxbasic.errors import ZXBasicError, printable
from zxbasic.frontends.recording.screenshots import save_screenshot
from zxbasic.frontends.repl.commands import ANYTHING, CommandTable
from zxbasic.frontends.repl.file_commands import path_from
from zxbasic.frontends.repl.session import Session
from zxbasic.frontends.terminal.glyphs import Glyphs, Zoom
from zxbasic.machine.display import COLUMNS, ROWS, cell

COMMANDS = CommandTable()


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
    display, glyphs, zoom = session.zx.display, Glyphs(), Zoom(1, 1)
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
