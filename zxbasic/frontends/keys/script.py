"""The language of `--keys`, such as `enter 1; wait 2; hold p 0.5; press CAPS+q`, read into steps."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.errors import ListingError
from zxbasic.frontends.keys.names import NAMES, Keys
from zxbasic.language.charset import from_unicode

LONGEST = 1e9  # seconds

_WORDS = r'"(?P<quoted>(?:[^"]|"")*)"|(?P<end>;|#.*|$)|(?P<plain>[^\s;"]+)|(?P<unclosed>")'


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


Step = Wait | At | Press | Enter


class _Word(NamedTuple):
    text: str
    column: int


class _Mistake(Exception):
    def __init__(self, word: _Word, cause: str) -> None:
        self.column, self.cause = word.column, cause


def parse(script: str, file: str = "--keys") -> list[Step]:
    """The steps of a script. Raises `ListingError` at the first mistake."""
    steps: list[Step] = []
    for number, line in enumerate(script.splitlines(), 1):
        try:
            for command, *arguments in _commands(line):
                steps += _steps(command, arguments)
        except _Mistake as mistake:
            raise ListingError(file, number, mistake.column, mistake.cause, line) from None
    return steps


def _commands(line: str) -> Iterator[list[_Word]]:
    words: list[_Word] = []
    for match in re.finditer(_WORDS, line):
        word = _Word(match["plain"] or (match["quoted"] or "").replace('""', '"'), match.start() + 1)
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
        case "wait" | "at" as name, _:
            raise _Mistake(command, f"{name} takes a number of seconds, as in: {name} 1.5")
        case "hold", _:
            raise _Mistake(command, "hold takes a key and a number of seconds, as in: hold p 1.5")
        case "press" | "type" as name, _:
            raise _Mistake(command, f"{name} needs something to {name}, as in: {name} y")
    raise _Mistake(command, f'expected wait, at, press, hold, type or enter, not "{command.text}"')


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
    if name.upper() in NAMES:
        return name.upper()
    if len(name) == 1 and from_unicode(name) is not None:
        return name
    names = ", ".join(NAMES)
    raise _Mistake(word, f'the Spectrum has no key "{name}": expected one of its characters, or {names}')
