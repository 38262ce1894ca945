"""Reads lines, and gives each to BASIC or to a command."""

import difflib
import re
import shutil
import signal
import textwrap
from itertools import groupby

from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.frontends.host.signals import handling
from zxbasic.frontends.repl import debug_commands, editing_commands, file_commands, machine_commands
from zxbasic.frontends.repl.commands import ANYTHING, CommandTable, DotCommand
from zxbasic.frontends.repl.session import Session
from zxbasic.source.directives import ASM, END_ASM
from zxbasic.source.line_text import Comment
from zxbasic.source.rows import starts_line
from zxbasic.tools import manual

_GENERAL = CommandTable()
_ALIASES = {
    ".b": ".break",
    ".c": ".continue",
    ".e": ".edit",
    ".s": ".step",
    ".exit": ".quit",
    ".load": ".open",
}
_WITHOUT_FULL_STOP = re.compile(r"\s*(help|exit|quit)(?:\(\)|(\s.*))?", re.IGNORECASE)
_BLOCK = rf"[ \t]*{ASM.name}\b(?s:.*?){END_ASM.name}.*"
_WIDEST_HELP = 100
_NO_BREAK = "\N{NO-BREAK SPACE}"


@_GENERAL.add(".help", "[TOPIC]", ANYTHING)
def help_(session: Session, topic: str | None) -> None:
    """Explain a keyword or report; see .help language."""
    width = min(shutil.get_terminal_size().columns - 1, _WIDEST_HELP)
    topic = topic or "commands"
    word = topic.lower()
    if word == "commands":
        session.console.say("\n\n".join(_command_rows(*table.values()) for table in _TABLES))
    elif word in ("debug", "debugger", "debugging"):
        session.console.say(_command_rows(*debug_commands.COMMANDS.values()))
    elif topics := _topics(word, width):
        session.console.say(topics)
    elif entry := manual.look_up(topic, session.zx.model):
        session.console.say(entry.plain(width))
    elif word.startswith(".") or f".{word}" in {*COMMANDS, *_ALIASES}:
        session.console.say(_command_rows(find_command("." + word.removeprefix("."))))
    else:
        guesses = " or ".join(manual.similar(word)) or ".help language"
        raise ZXBasicError(f"there is no help on {topic}: try {guesses}")


@_GENERAL.add(".quit")
def quit_(session: Session) -> None:
    """Leave, as Ctrl-D does. Unsaved lines are kept."""
    session.finished = True


_TABLES = (
    editing_commands.COMMANDS,
    file_commands.COMMANDS,
    debug_commands.COMMANDS,
    machine_commands.COMMANDS,
    _GENERAL,
)
COMMANDS = {name: command for table in _TABLES for name, command in table.items()}


def _command_rows(*commands: DotCommand) -> str:
    return "\n".join(f"{command!s:26} {command.summary}" for command in commands)


def _topics(word: str, width: int) -> str:
    """The titles in the manual's section that a word names, or in them all; empty for any other word."""
    is_all = word in ("language", "basic", "keywords", "topics")
    wanted = word.replace("error", "report").removesuffix("s") + "s"
    paragraphs = []
    for section, entries in groupby(manual.entries(), lambda entry: entry.section):
        if is_all or section.lower().split()[0] == wanted:
            # With these spaces, GO TO stays on one row.
            titles = ", ".join(entry.title.replace(" ", _NO_BREAK) for entry in entries)
            paragraphs.append(textwrap.fill(f"{section}: {titles}", width).replace(_NO_BREAK, " "))
    return "\n\n".join(paragraphs)


def find_command(name: str) -> DotCommand:
    """A command by its name, or by a start of it that fits no other. Raises ZXBasicError."""
    name = _ALIASES.get(name.lower(), name.lower())
    fitting = [name] if name in COMMANDS else [each for each in COMMANDS if each.startswith(name)]
    fitting = [each for each in fitting if not each.endswith("!") or each == name]
    if len(fitting) == 1:
        return COMMANDS[fitting[0]]
    guesses = " or ".join(fitting if 0 < len(fitting) < 5 else difflib.get_close_matches(name, COMMANDS, 1))
    raise ZXBasicError(f"there is no command {name}: try {guesses or '.help'}")


def read_lines(session: Session) -> None:
    """Take lines until the user leaves."""
    while not session.finished:
        session.auto_numbering.offer()
        if (text := session.console.read()) is None:
            return
        try:
            text = _with_rest_of_block(session, text)
            with handling(signal.default_int_handler, "SIGINT"):
                take(session, text)
        except KeyboardInterrupt:
            session.console.say("Interrupted.", "note")


def _with_rest_of_block(session: Session, text: str) -> str:
    """Read on to the end of any `#asm` block that is left open. At a terminal, an empty row ends it."""
    rows, console = [text], session.console
    is_open = any(ASM.match(Comment("", 0, row)) for row in re.sub(_BLOCK, "", text).splitlines())
    if is_open and not console.is_piped:
        console.say("Type the rows of assembly, and then #endasm.", "note")
    while is_open and (row := console.read()) is not None and (row or console.is_piped):
        rows.append(row)
        is_open = END_ASM.name not in row and not starts_line(row)
    return "\n".join(rows)


def take(session: Session, text: str) -> None:
    """One typed line, or many pasted ones. At a mistake, that line and the rest come back for editing."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pieces = _pieces(session.auto_numbering.numbered(text))
    for index, piece in enumerate(pieces):
        try:
            _take_piece(session, piece)
        except ListingError as error:
            _show_mistake(session, error, piece, "\n".join(pieces[index:]))
            return
        except ZXBasicError as error:
            session.console.say(str(error), "error")
        if session.finished:
            return


def _pieces(text: str) -> list[str]:
    """Split pasted text into commands, and runs of numbered lines, directives and blocks of assembly.

    A run is read as a whole, because one line may show that a word in another is a variable.
    """
    rows = re.findall(rf"{_BLOCK}|(?:\\\n|.)+", text)
    pieces: list[str] = []
    for is_stored, group in groupby(filter(str.strip, rows), _is_stored):
        run = list(group)
        pieces += ["\n".join(run)] if is_stored else run
    return pieces


def _is_stored(text: str) -> bool:
    return re.match(r"\s*[0-9#]", text) is not None


def _take_piece(session: Session, piece: str) -> None:
    if bare := _WITHOUT_FULL_STOP.fullmatch(piece.rstrip()):
        piece = f".{bare[1]}{bare[2] or ''}"
    if _is_stored(piece):
        session.store(piece)
    elif command := re.fullmatch(r"\s*(\.[a-z!]*)\s*(.*?)\s*", piece, re.IGNORECASE | re.DOTALL):
        session.keep_draft()
        find_command(command[1]).run(session, command[2])
    else:
        session.keep_draft_sparingly()
        session.enter(piece)


def _show_mistake(session: Session, error: ListingError, piece: str, remaining: str) -> None:
    if piece.lstrip().startswith("."):
        session.console.say(str(error), "error")  # the mistake is in a file that the command opened
        return
    name = "." + piece.split()[0].lower()
    is_command = name in {*COMMANDS, *_ALIASES}
    hint = f"the command is {_ALIASES.get(name, name)}" if is_command else error.hint
    row_start = sum(len(row) + 1 for row in piece.split("\n")[: error.line - 1])
    # People start again after a stray word or a command with no full stop, so that would only be in the way.
    is_stray = (is_command or piece.strip().isalpha()) and not piece[: error.column - 1].strip()
    is_wanted = not is_stray or remaining != piece
    is_offered = is_wanted and session.console.offer(remaining, row_start + error.column - 1)
    text = "" if is_offered and "\n" not in remaining else error.text  # the cursor shows the place
    _, *details = str(ListingError(error.file, error.line, error.column, error.cause, text, hint)).split("\n")
    session.console.say("\n".join([error.cause, *details]), "error")
