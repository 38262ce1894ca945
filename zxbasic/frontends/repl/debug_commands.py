"""Commands for looking inside a running program."""

import shutil
from functools import partial

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.values import value_text, with_sizes
from zxbasic.frontends.repl.commands import ANYTHING, LINE, NUMBER, CommandTable
from zxbasic.frontends.repl.session import Session, place_text
from zxbasic.spectrum import Result

COMMANDS = CommandTable()
PLACE = rf"{LINE}(?::{NUMBER})?"
PROFILED_LINES = 15
DEEPEST_SHOWN = 20


@COMMANDS.add(".vars")
def variables(session: Session) -> None:
    """Show the variables."""
    for name, value in sorted(session.zx.variables.items()):
        session.console.say(f"{with_sizes(name, value)} = {value_text(value)}", "basic")
    if not session.zx.variables:
        session.console.say("There are no variables.")


@COMMANDS.add(".break", "[LINE[:N]] [IF x]", rf"(?:{PLACE})?\s*(?:(?<![^\s0-9])if\b\s*(.+))?")
def break_(session: Session, line: str | None, statement: str | None, condition: str | None) -> None:
    """Stop at a line, or when x is true; alone, list."""
    debugger = session.debugger
    if line:
        debugger.break_at(session.line_number(line), int(statement or 1), condition)
    elif condition:
        debugger.break_when(condition)
    _list_breakpoints(session)


@COMMANDS.add(".unbreak", "[LINE[:N] | IF]", rf"(?:{PLACE}|(if)\b.*)?")
def unbreak(session: Session, line: str | None, statement: str | None, anywhere: str | None) -> None:
    """Remove breakpoints; alone, all of them."""
    debugger = session.debugger
    if line:
        number = session.line_number(line)
        places = [at for at in debugger.breakpoints if at == (number, int(statement or at[1]))]
        if not places:
            raise ZXBasicError("there is no such breakpoint")
    else:
        places = [] if anywhere else list(debugger.breakpoints)
        debugger.conditions.clear()
    for place in places:
        del debugger.breakpoints[place]
    _list_breakpoints(session)


def _list_breakpoints(session: Session) -> None:
    debugger = session.debugger
    places = [
        place_text(place, session.zx.source_map) + f" IF {condition}" * bool(condition)
        for place, condition in sorted(debugger.breakpoints.items())
    ]
    places += [f"anywhere IF {condition}" for condition in debugger.conditions]
    session.console.say(f"Breakpoints: {'; '.join(places) or 'none'}")


@COMMANDS.add(".step")
def step(session: Session) -> None:
    """Run one statement."""
    session.run(session.debugger.step)


@COMMANDS.add(".next")
def step_over(session: Session) -> None:
    """Run one statement, or the whole of a GO SUB."""
    session.run(session.debugger.step_over)


@COMMANDS.add(".out")
def step_out(session: Session) -> None:
    """Run until this subroutine returns."""
    session.run(session.debugger.step_out)


@COMMANDS.add(".continue")
def continue_(session: Session) -> None:
    """Carry on; with no program under way, start it."""
    session.run(session.debugger.resume)


@COMMANDS.add(".back")
def step_back(session: Session) -> None:
    """Undo the latest statement."""
    session.go_back(session.debugger.step_back)


@COMMANDS.add(".reverse")
def reverse_continue(session: Session) -> None:
    """Go back to the breakpoint before, or to the start."""
    session.go_back(session.debugger.reverse_continue)


@COMMANDS.add(".where")
def where(session: Session) -> None:
    """Show the next statement and the GO SUB stack."""
    if (place := session.debugger.place) is None:
        raise ZXBasicError("no program is under way")
    session.show_place(place)
    stack = session.debugger.stack
    for caller in reversed(stack[-DEEPEST_SHOWN:]):
        session.show_place(caller, "  called by ")
    if len(stack) > DEEPEST_SHOWN:
        session.console.say(f"  and {len(stack) - DEEPEST_SHOWN} more")


@COMMANDS.add(".watch", "[x]", ANYTHING)
def watch(session: Session, expression: str | None) -> None:
    """Show an expression whenever the program stops."""
    if expression:
        session.debugger.watch(expression)
    session.show_watches()
    if not session.debugger.watches:
        session.console.say("Nothing is being watched.")


@COMMANDS.add(".unwatch", "[x]", ANYTHING)
def unwatch(session: Session, expression: str | None) -> None:
    """Stop showing it; alone, all of them."""
    watches = session.debugger.watches
    if expression and expression not in watches:
        raise ZXBasicError(f"{expression} is not being watched")
    watches[:] = [each for each in watches if expression and each != expression]


@COMMANDS.add(".trace", "[on|off]", r"(on|off)?")
def trace(session: Session, setting: str | None) -> None:
    """Show each statement as it runs."""
    is_on = setting.lower() == "on" if setting else not session.debugger.trace
    session.debugger.trace = session.trace if is_on else None
    session.console.say(f"The trace is {'on' if is_on else 'off'}.", "note")


@COMMANDS.add(".profile", "[SECONDS]", NUMBER + "?")
def profile_(session: Session, seconds: str | None) -> None:
    """Run, and show the lines that took the most time."""
    tables = []

    def measure(limit: int | None) -> Result:
        measured = session.debugger.profile(limit)
        tables.append(measured.tables(PROFILED_LINES, shutil.get_terminal_size().columns - 1))
        return measured.result

    session.run(partial(measure, int(seconds) if seconds else None))
    session.console.say(tables[0])
