"""Commands for looking inside a running program."""

import shutil
from functools import partial

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.values import value_text, with_sizes
from zxbasic.frontends.repl.commands import ANYTHING, LINE, NUMBER, CommandTable
from zxbasic.frontends.repl.session import Session, instruction_text, place_text
from zxbasic.machine.memory import SIZE, word
from zxbasic.spectrum import Result
from zxbasic.tools.debugger.code import FLAGS, PAIRS, stopped_z80

COMMANDS = CommandTable()
PLACE = rf"{LINE}(?::{NUMBER})?"
CODE_PLACE = r"([*$]\S+|[^\s@]+\.\w+:[0-9]+)"  # *address, $hexadecimal or file:row
INSTRUCTIONS_SHOWN, INSTRUCTIONS_BEFORE = 12, 3
STACK_SHOWN = 8  # words
DEEPEST_SHOWN = 20


@COMMANDS.add(".vars")
def variables(session: Session) -> None:
    """Show the variables."""
    for name, value in sorted(session.zx.variables.items()):
        session.console.say(f"{with_sizes(name, value)} = {value_text(value)}", "basic")
    if not session.zx.variables:
        session.console.say("There are no variables.")


@COMMANDS.add(".break", "[PLACE] [IF x]", rf"(?:{PLACE}|{CODE_PLACE})?\s*(?:(?<![^\s0-9])if\b\s*(.+))?")
def break_(
    session: Session, line: str | None, statement: str | None, code: str | None, condition: str | None
) -> None:
    """Stop at LINE[:N], @label or address; alone, list."""
    debugger = session.debugger
    if (address := _code_address(session, line, code)) is not None:
        debugger.break_at_address(address, condition)
    elif line:
        debugger.break_at(session.line_number(line), int(statement or 1), condition)
    elif condition:
        debugger.break_when(condition)
    _list_breakpoints(session)


@COMMANDS.add(".unbreak", "[PLACE | IF]", rf"(?:{PLACE}|{CODE_PLACE}|(if)\b.*)?")
def unbreak(
    session: Session, line: str | None, statement: str | None, code: str | None, anywhere: str | None
) -> None:
    """Remove breakpoints; alone, all of them."""
    debugger = session.debugger
    if (address := _code_address(session, line, code)) is not None:
        if address not in debugger.code_breakpoints:
            raise ZXBasicError("there is no such breakpoint")
        del debugger.code_breakpoints[address]
    elif line:
        number = session.line_number(line)
        places = [at for at in debugger.breakpoints if at == (number, int(statement or at[1]))]
        if not places:
            raise ZXBasicError("there is no such breakpoint")
        for place in places:
            del debugger.breakpoints[place]
    else:
        debugger.conditions.clear()
        if not anywhere:
            debugger.breakpoints.clear()
            debugger.code_breakpoints.clear()
    _list_breakpoints(session)


def _code_address(session: Session, line: str | None, code: str | None) -> int | None:
    """The address of a breakpoint in machine code, or None if it is one in BASIC."""
    place = code.removeprefix("*") if code else line
    is_code = place and (code or session.debugger.names_code(place))
    return session.debugger.address_of(place) if place and is_code else None


def _list_breakpoints(session: Session) -> None:
    debugger = session.debugger
    places = [
        place_text(place, session.zx.source_map) + f" IF {condition}" * bool(condition)
        for place, condition in sorted(debugger.breakpoints.items())
    ]
    places += [
        debugger.code.name_of(address) + f" IF {condition}" * bool(condition)
        for address, condition in sorted(debugger.code_breakpoints.items())
    ]
    places += [f"anywhere IF {condition}" for condition in debugger.conditions]
    session.console.say(f"Breakpoints: {'; '.join(places) or 'none'}")


@COMMANDS.add(".step")
def step(session: Session) -> None:
    """Run one statement or instruction."""
    session.run(session.debugger.step)


@COMMANDS.add(".next")
def step_over(session: Session) -> None:
    """Step, but over a GO SUB, USR or CALL."""
    session.run(session.debugger.step_over)


@COMMANDS.add(".out")
def step_out(session: Session) -> None:
    """Run until this subroutine returns."""
    session.run(session.debugger.step_out)


@COMMANDS.add(".continue")
def continue_(session: Session) -> None:
    """Carry on; with no program under way, start it."""
    session.run(session.debugger.resume)


@COMMANDS.add(".back", "[statement]", r"(statement)?")
def step_back(session: Session, whole_statement: str | None) -> None:
    """Undo the latest statement or instruction."""
    session.go_back(partial(session.debugger.step_back, into_code=not whole_statement))


@COMMANDS.add(".reverse")
def reverse_continue(session: Session) -> None:
    """Go back to the breakpoint before, or to the start."""
    session.go_back(session.debugger.reverse_continue)


@COMMANDS.add(".where")
def where(session: Session) -> None:
    """Show the next statement and the GO SUB stack."""
    if (address := session.debugger.address) is not None:
        session.show_instruction(address)
        for call in session.debugger.code.callers()[:DEEPEST_SHOWN]:
            session.show_instruction(call, "  called by ")
    if (place := session.debugger.place if address is None else session.zx.position) is None:
        raise ZXBasicError("no program is under way")
    session.show_place(place, "  called by " * (address is not None))
    stack = session.debugger.stack
    for caller in reversed(stack[-DEEPEST_SHOWN:]):
        session.show_place(caller, "  called by ")
    if len(stack) > DEEPEST_SHOWN:
        session.console.say(f"  and {len(stack) - DEEPEST_SHOWN} more")


@COMMANDS.add(".registers")
def registers(session: Session) -> None:
    """Show the Z80's registers, flags and stack."""
    z80, values = stopped_z80(session.zx), session.debugger.registers
    pairs = [f"{name.upper():3} ${values[name]:04X} {values[name]:5}" for name in PAIRS]
    rows = ["   ".join(pairs[start : start + 4]) for start in range(0, len(pairs), 4)]
    rows.append("  ".join(f"{name.upper()}={values[name]}" for name in ("i", "r", "im", "iff")))
    rows.append("  ".join(f"{flag}={values[flag]}" for flag in FLAGS))
    stack = session.zx.memory[z80.sp : z80.sp + 2 * STACK_SHOWN]
    rows.append("Stack: " + " ".join(f"${word(stack, at):04X}" for at in range(0, len(stack) - 1, 2)))
    session.console.say("\n".join(rows), "basic")


@COMMANDS.add(".set", "REGISTER x", r"([a-z]+'?)(?:\s*=\s*|\s+)(.+)")
def set_register(session: Session, name: str, value: str) -> None:
    """Set a register or a flag."""
    debugger = session.debugger
    debugger.registers[name] = debugger.whole_number(value, SIZE - 1)
    session.show_instruction(stopped_z80(session.zx).pc)
    session.show_registers()


@COMMANDS.add(".disassemble", "[ADDRESS]", ANYTHING)
def disassemble(session: Session, address: str | None) -> None:
    """Show machine code; alone, where it has stopped."""
    debugger = session.debugger
    start = debugger.address_of(address) if address else stopped_z80(session.zx).pc
    for row in debugger.code.disassemble(start, INSTRUCTIONS_SHOWN, 0 if address else INSTRUCTIONS_BEFORE):
        if row.label:
            session.console.say(f"{row.label}:", "basic")
        mark = ">" if row.address == debugger.address else " "
        session.console.say(
            f"{mark} {row.address:5}  {row.data.hex().upper():8}  {instruction_text(row)}", "basic"
        )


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
    """Run, and show the slowest statements, and why."""
    tables = []

    def measure(limit: int | None) -> Result:
        measured = session.debugger.profile(limit)
        tables.append(measured.summary(width=shutil.get_terminal_size().columns - 1))
        return measured.result

    session.run(partial(measure, int(seconds) if seconds else None))
    session.console.say(tables[0])
