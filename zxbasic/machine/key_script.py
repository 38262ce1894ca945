"""Key scripts, such as `enter 1; wait 2; hold p 0.5; press CAPS+q`: reading and writing them."""

import math
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from zxbasic.errors import ListingError
from zxbasic.language.charset import from_unicode
from zxbasic.machine import keyboard
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.keyboard import NAMED_KEYS, Keys
from zxbasic.machine.ports import JOYSTICK_BITS

LONGEST = 1e9  # seconds

_WORDS = r'"(?P<quoted>(?:[^"]|"")*)"|(?P<end>;|#.*|$)|(?P<plain>[^\s;"]+)|(?P<unclosed>")'

_EDITOR_KEYS = {
    **keyboard.TYPED_BY,
    "DELETE-RIGHT": keyboard.DELETE_RIGHT,
    "HOME": keyboard.HOME,
    "END": keyboard.END,
    "EDIT": keyboard.EDIT,
    "PAGE-UP": keyboard.PAGE_UP,
    "PAGE-DOWN": keyboard.PAGE_DOWN,
    **{f"CAPS+{digit}": keyboard.text_of(("CAPS", digit)) for digit in "0123456789"},
}
_OPTION = (
    "kempston|currah|compiled|drop-delays|trust-code|model (48|128)|program [1-9][0-9]{0,8}|dialect [a-z0-9]+"
)
_EXAMPLES = {
    "frame": "frame 250",
    "keys": "keys CAPS+p, or keys none",
    "joystick": "joystick up+fire, or joystick none",
    "text": 'text "yes" ENTER',
    "paste": 'paste "yes" ENTER',
    "answer": 'answer "yes"',
    "option": "option kempston, or option model 128",
    "seed": "seed 1234",
    **{name: name for name in ("recording", "break", "end")},
}


class Wait(NamedTuple):
    seconds: float


class At(NamedTuple):
    """Wait until this long after the start of the run."""

    seconds: float


class Press(NamedTuple):
    """Keys that go down together, for a tap or for some seconds."""

    keys: Keys
    seconds: float | None = None


class Enter(NamedTuple):
    """Wait for INPUT, and answer it."""

    text: str


class AtFrame(NamedTuple):
    """Wait until so many frames have begun since the start of the run."""

    frame: int


class KeysDown(NamedTuple):
    """These keys are down from now on, and no others."""

    keys: Keys


class JoystickPush(NamedTuple):
    directions: tuple[str, ...]


class EditorKeys(NamedTuple):
    """Keys for the line editor, in the form that `Spectrum.type` takes."""

    text: str


class Halt(Enum):
    BREAK = "break"
    END = "end"


Step = Wait | At | Press | Enter | AtFrame | KeysDown | JoystickPush | EditorKeys | Halt


class KeyScript(NamedTuple):
    """The steps of a script, and what a recording says of the machine that it was made on."""

    steps: tuple[Step, ...] = ()
    is_recording: bool = False
    options: tuple[str, ...] = ()  # of `zxbasic run`, such as "kempston" and "model 128"
    seed: int | None = None  # for `Spectrum.vary_frames`
    answers: tuple[str, ...] = ()  # for INPUT

    def __copy__(self) -> "KeyScript":
        return self

    @property
    def seconds(self) -> float | None:
        """How long a recording lasts, if it was stopped: None if the program came to its own end."""
        match self.steps[-2:]:
            case AtFrame(frame), Halt.END:
                return frame * FRAME_SECONDS
        return None

    def text(self) -> str:
        """A recording as `parse` reads it, with a row for each frame in which something happens."""
        rows = ["recording", *(f"option {option}" for option in self.options)]
        rows += [f"seed {self.seed}"] * (self.seed is not None)
        rows += (f"answer {_editor_words(answer)}" for answer in self.answers)
        for step in self.steps:
            commands = "; ".join(_recorded_commands(step))
            if isinstance(step, AtFrame):
                rows.append(commands)
            else:
                rows[-1] += f"; {commands}"
        return "".join(row + "\n" for row in rows)


class _Word(NamedTuple):
    text: str
    column: int = 1
    is_quoted: bool = False


class _Mistake(Exception):
    def __init__(self, word: _Word, cause: str) -> None:
        self.column, self.cause = word.column, cause


def parse(text: str, file: str = "<keys>") -> KeyScript:
    """Read a script. Raises `ListingError` at the first mistake."""
    script, steps = KeyScript(), list[Step]()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            for command, *arguments in _commands(line):
                if (changed := _with_setting(script, command, arguments)) is not None:
                    script = changed
                else:
                    steps += _steps(command, arguments)
        except _Mistake as mistake:
            raise ListingError(file, number, mistake.column, mistake.cause, line) from None
    return script._replace(steps=tuple(steps))


def taps(keys: Iterable[str]) -> KeyScript:
    """The script that `press` makes of these keys. Raises ValueError if the Spectrum has no such key."""
    try:
        return KeyScript(tuple(Press(_chord(_Word(key))) for key in keys))
    except _Mistake as mistake:
        raise ValueError(mistake.cause) from None


def _with_setting(script: KeyScript, command: _Word, arguments: list[_Word]) -> KeyScript | None:
    """The script after a command that holds for the whole of it; None for any other command."""
    match command.text.lower(), arguments:
        case "recording", []:
            return script._replace(is_recording=True)
        case "option", _ if re.fullmatch(_OPTION, _text(arguments).lower()):
            return script._replace(options=(*script.options, _text(arguments).lower()))
        case "seed", [number]:
            return script._replace(seed=_whole_number(number))
        case "answer", [_, *_]:
            return script._replace(answers=(*script.answers, _editor_keys(arguments)))
    return None


def _commands(line: str) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    for match in re.finditer(_WORDS, line):
        text = match["plain"] or (match["quoted"] or "").replace('""', '"')
        word = _Word(text, match.start() + 1, is_quoted=match["quoted"] is not None)
        if match["unclosed"]:
            raise _Mistake(word, "this quote is never closed")
        if match["end"] is None:
            words.append(word)
        elif words:
            yield words
            words = []


def _steps(command: _Word, arguments: list[_Word]) -> list[Step]:
    match command.text.lower(), arguments:
        case "wait", [seconds]:
            return [Wait(_seconds(seconds))]
        case "at", [seconds]:
            return [At(_seconds(seconds))]
        case "press", [_, *_]:
            return [Press(_chord(word)) for word in arguments]
        case "hold", [keys, seconds]:
            return [Press(_chord(keys), _seconds(seconds))]
        case "type", [_, *_]:
            return [Press((_key(char, command),)) for char in _text(arguments)]
        case "enter", _:
            return [Enter(_text(arguments))]
        case "frame", [number]:
            return [AtFrame(_whole_number(number))]
        case "keys", [keys]:
            return [KeysDown(() if keys.text.lower() == "none" else _chord(keys))]
        case "joystick", [pushed]:
            return [JoystickPush(() if pushed.text.lower() == "none" else _directions(pushed))]
        case "text", [_, *_]:
            return [EditorKeys(_editor_keys(arguments))]
        case "paste", [_, *_]:
            return [EditorKeys(keyboard.as_pasted(_editor_keys(arguments)))]
        case "break" | "end" as name, []:
            return [Halt(name)]
        case name, _ if name in _EXAMPLES:
            raise _Mistake(command, f"{name} is written as in: {_EXAMPLES[name]}")
        case "wait" | "at" as name, _:
            raise _Mistake(command, f"{name} takes a number of seconds, as in: {name} 1.5")
        case "hold", _:
            raise _Mistake(command, "hold takes a key and a number of seconds, as in: hold p 1.5")
        case "press" | "type" as name, _:
            raise _Mistake(command, f"{name} needs something to {name}, as in: {name} y")
    raise _Mistake(command, f'expected wait, press, enter or another command, not "{command.text}"')


def _text(words: list[_Word]) -> str:
    return " ".join(word.text for word in words)


def _seconds(word: _Word) -> float:
    try:
        seconds = float(word.text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST:
        raise _Mistake(word, f'expected a number of seconds from 0 to {LONGEST:,.0f}, not "{word.text}"')
    return seconds


def _chord(word: _Word) -> Keys:
    """Keys joined by plus signs, of which the last may be the plus sign itself."""
    return tuple(_key(name, word) for name in re.split(r"(?<=[^+])\+(?=.)", word.text))


def _key(name: str, word: _Word) -> str:
    if name.upper() in NAMED_KEYS:
        return name.upper()
    if len(name) == 1 and from_unicode(name) is not None:
        return name
    names = ", ".join(NAMED_KEYS)
    raise _Mistake(word, f'the Spectrum has no key "{name}": expected one of its characters, or {names}')


def _directions(word: _Word) -> tuple[str, ...]:
    directions = tuple(word.text.lower().split("+"))
    if not JOYSTICK_BITS.keys() >= set(directions):
        raise _Mistake(word, f'expected none, or some of {", ".join(JOYSTICK_BITS)}, not "{word.text}"')
    return directions


def _whole_number(word: _Word) -> int:
    if not re.fullmatch("[0-9]{1,10}", word.text):
        raise _Mistake(word, f'expected a whole number of up to 10 digits, not "{word.text}"')
    return int(word.text)


def _editor_keys(words: list[_Word]) -> str:
    """What `text` types: the words in quotes as they are, and the keys that the others name."""
    text = ""
    for word in words:
        name = word.text.upper()
        if word.is_quoted:
            text += word.text
        elif name in _EDITOR_KEYS:
            text += _EDITOR_KEYS[name]
        elif re.fullmatch(r"U\+(10)?[0-9A-F]{4}|U\+[0-9A-F]{5}", name):
            text += chr(int(name[2:], 16))
        else:
            raise _Mistake(word, f'expected text in quotes, or a key such as ENTER, not "{word.text}"')
    return text


def _editor_words(text: str) -> str:
    """The reverse of `_editor_keys`."""
    names = {keys: name for name, keys in _EDITOR_KEYS.items() if name != "SPACE"}
    words = []
    pieces = re.findall(f"(?s){keyboard.WITH_CAPS_SHIFT}[0-9]|.", text)
    for is_printable, run in groupby(pieces, str.isprintable):
        if is_printable:
            words.append('"' + "".join(run).replace('"', '""') + '"')
        else:
            words += (names.get(keys) or f"U+{ord(keys):04X}" for keys in run)
    return " ".join(words) or '""'


def _recorded_commands(step: Step) -> Iterator[str]:
    """The commands for one of the steps that a recording has."""
    match step:
        case AtFrame(frame):
            yield f"frame {frame}"
        case KeysDown(keys):
            yield f"keys {'+'.join(keys) or 'none'}"
        case JoystickPush(directions):
            yield f"joystick {'+'.join(directions) or 'none'}"
        case EditorKeys(text):
            for index, part in enumerate(re.split(f"((?:{keyboard.PASTED}.\\n*)+)", text)):
                if index % 2:
                    yield f"paste {_editor_words(part.replace(keyboard.PASTED, ''))}"
                elif part:
                    yield f"text {_editor_words(part)}"
        case Halt():
            yield step.value
