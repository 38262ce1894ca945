"""The kinds of value that options take, and the options that several commands share."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from zxbasic.frontends.host.options import FLAT_OUT

Command = TypeVar("Command", bound=Callable[..., Any])

SLOWEST_SPEED = 0.01
MOST_SECONDS = 1e12
LARGEST_SCALE = 16


def _number(text: str) -> float:
    """Text that is no number gives NaN, which fails every comparison."""
    try:
        return float(text)
    except ValueError:
        return math.nan


def seconds(text: str) -> float:
    if not 0 <= _number(text) <= MOST_SECONDS:
        raise click.BadParameter(f"{text!r} is not a number of seconds from 0 to {MOST_SECONDS:,.0f}")
    return float(text)


def speed(text: str) -> float:
    if text.lower() == "max":
        return FLAT_OUT
    if not SLOWEST_SPEED <= _number(text) < math.inf:
        raise click.BadParameter(
            f"{text!r} is neither max nor a number from {SLOWEST_SPEED} up, such as 2 or 0.5"
        )
    return float(text)


def line_or_label(text: str) -> int | str:
    if text.startswith("@"):
        return text
    if not (0 <= _number(text) <= 9999 and _number(text).is_integer()):
        raise click.BadParameter(f"{text!r} is neither a line from 0 to 9999 nor a label such as @start")
    return int(_number(text))


def dialect(text: str) -> str:
    from zxbasic.source.dialects import DIALECTS

    if text.lower() not in DIALECTS:
        raise click.BadParameter(f"{text!r} is not one of {', '.join(DIALECTS)}")
    return text.lower()


def model(text: str) -> str:
    from zxbasic.models import model_named

    try:
        return model_named(text).name
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise click.BadParameter(f"there is no folder {text}")
    return Path(text)


def output_file(text: str) -> Path:
    """A file that can be written, as far as can be told without touching it."""
    path = Path(text)
    if text == "-":
        cause = "this output needs a file of its own"
    elif os.path.isdir(path) or text.endswith(os.sep):
        cause = "it is a folder"
    elif os.path.exists(path):
        cause = "" if os.access(path, os.W_OK) else "it is read-only"
    else:
        cause = _why_not_created(os.path.realpath(path))
    if cause:
        raise click.BadParameter(f"{text} cannot be written: {cause}")
    return path


def key_script_file(text: str) -> Path:
    """A key script may have any ending but a listing's, which would name a program by mistake."""
    from zxbasic.formats.files import LISTING_ENDINGS

    if Path(text).suffix.lower() in set(LISTING_ENDINGS) - {".txt", ""}:
        raise click.BadParameter(f"{text} is a name for a listing: give one such as game.keys")
    return output_file(text)


def _why_not_created(path: str) -> str:
    import tempfile

    try:
        with suppress(FileNotFoundError):
            os.stat(path)  # fails if the name is too long, or is a loop of links
        tempfile.TemporaryFile(dir=os.path.dirname(path)).close()
    except FileNotFoundError:
        return "its folder does not exist"
    except OSError as error:
        return str(error.strerror).lower()
    return ""


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def flag(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=help)


def output_option(help: str, required: bool = True) -> Callable[[Command], Command]:
    return click.option("-o", "--output", type=output_file, metavar="OUT", required=required, help=help)


def recording(name: str, ending: str, help: str) -> Callable[[Command], Command]:
    """An option that names a file to record to. A wrong ending is refused: it may name a file by mistake."""

    def file(text: str) -> Path:
        if Path(text).suffix.lower() not in ("", ending):
            raise click.BadParameter(f"{text}: the name must end in {ending}")
        return output_file(text)

    return click.option(name, type=file, metavar="F" + ending, help=help)


FILE = click.Path(readable=False, allow_dash=True)  # the code that reads it reports any fault

allow_option = click.option(
    "--allow",
    type=folder,
    multiple=True,
    metavar="FOLDER",
    help="Let a listing read files from here, besides its own folder. Repeatable.",
)
trust_code_option = flag("--trust-code", "Take it that the machine code does not look at the BASIC.")
compiler_options = options(
    flag("--drop-delays", "In compiled code, let delay loops run fast, and ignore #pace."), trust_code_option
)
compiled_options = options(
    flag("--compiled", "Compile it first, and run the machine code."), compiler_options
)
autostart_option = click.option(
    "--autostart", type=line_or_label, metavar="N|@label", help="The line to run from, once it has loaded."
)
dialect_option = click.option(
    "--dialect",
    type=dialect,
    metavar="NAME",
    help="Read listings as plain, zmakebas, basin, bas2tap, listbasic or skoolkit.  [default: guess]",
)
program_option = click.option(
    "--program",
    type=click.IntRange(1),
    metavar="N",
    help="Take the program with this number in the tape's catalogue.",
)
model_option = click.option(
    "--model",
    type=model,
    metavar="48|128",
    help="Which Spectrum.  [default: 48, unless the program needs 128]",
)
machine_options = options(
    model_option,
    flag("--currah", "Attach a Currah MicroSpeech."),
    flag("--kempston", "Attach a Kempston joystick: the arrow keys and Tab."),
    program_option,
    dialect_option,
    allow_option,
    click.option(
        "--save-dir", type=folder, metavar="FOLDER", help="Where SAVE writes.  [default: the current folder]"
    ),
)
display_options = options(
    click.option(
        "--speed", type=speed, metavar="N|max", help="Run at N times a real Spectrum's speed, or flat out."
    ),
    click.option(
        "--scale",
        type=click.IntRange(1, LARGEST_SCALE),
        metavar="N",
        help="The size of a pixel in the window, a screenshot or a GIF.",
    ),
    flag("--mute", "Play no sound."),
)
played_options = options(
    click.option("--input", "inputs", multiple=True, metavar="TEXT", help="An answer for INPUT. Repeatable."),
    click.option(
        "--keys",
        metavar="SCRIPT",
        help="Press keys from a script, given here or in a file: "
        "'enter 1; wait 2; press a b; hold p 0.5; at 9; type yes'.",
    ),
    click.option(
        "--seconds", type=seconds, metavar="N", help="Stop after N seconds on the Spectrum's clock."
    ),
)
unattended_options = options(
    played_options,
    click.option(
        "--from",
        "from_seconds",
        type=seconds,
        default="0",
        metavar="SECONDS",
        help="Run flat out to this time on the Spectrum's clock, and only then show, record or profile.",
    ),
)
recording_options = options(
    recording("--screenshot", ".png", "Save the last picture."),
    recording("--wav", ".wav", "Record the sound."),
    recording("--gif", ".gif", "Record the screen."),
    click.option(
        "--printer",
        type=output_file,
        metavar="FILE",
        help="Keep what is sent to the printer: as text, or as dots in a .png.",
    ),
    click.option(
        "--record-keys",
        type=key_script_file,
        metavar="FILE",
        help="Record your game as a key script, which --keys replays exactly.",
    ),
)
