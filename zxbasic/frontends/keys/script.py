"""Key scripts, such as `enter 1; wait 2; hold p 0.5; press CAPS+q`: reading one, and playing it.

A script is played on the Spectrum's clock, so it does the same at any speed.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zxbasic.errors import ListingError
from zxbasic.frontends.keys.presses import NAMES, Keys, hold, text_of
from zxbasic.language.charset import from_unicode
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum

LONGEST = 1e9  # seconds

_WORDS = r'"(?P<quoted>(?:[^"]|"")*)"|(?P<end>;|#.*|$)|(?P<plain>[^\s;"]+)|(?P<unclosed>")'

TAP = 0.1
"""Seconds that a pressed key is down, and then up: the ROM needs five frames to forget a key."""

INPUT_POLL_FRAMES = 5000  # it can be long, since an INPUT that waits calls the front end anyway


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


class KeyPlayer:
    """Presses the keys of a script's steps. Call `frame` from a front end's frame hook."""

    def __init__(self, zx: Spectrum, steps: Sequence[Step], kempston: bool = False) -> None:
        self._zx, self._steps, self._kempston = zx, steps, kempston
        self.restart()

    def restart(self) -> None:
        self._start = self._due = self._zx.seconds_played
        self.finished = self._wants_input = False
        self._playback = self._play()
        self._hold(())

    @property
    def has_keys(self) -> bool:
        """Whether the script may yet end a wait. One that is at an `enter` step can end only an INPUT."""
        is_stuck = self._wants_input and self._zx.idle and not self._zx.editing
        return not self.finished and not is_stuck

    def frame(self) -> int | None:
        """Do what is due. Returns the frames until there is more to do, or None at the end of the script."""
        frames = next(self._playback, None)
        self.finished = frames is None
        return frames

    def _play(self) -> Iterator[int]:
        for step in self._steps:
            match step:
                case Wait(seconds):
                    yield from self._wait(seconds)
                case At(seconds):
                    yield from self._wait(max(0.0, self._start + seconds - self._due))
                case Press(keys, seconds):
                    yield from self._press(keys, seconds)
                case Enter(text):
                    yield from self._enter(text)

    def _wait(self, seconds: float) -> Iterator[int]:
        """Each wait counts from when the last should have ended, so that roundings do not add up."""
        self._due += seconds
        while (frames := round((self._due - self._zx.seconds_played) / FRAME_SECONDS)) > 0:
            yield frames

    def _press(self, keys: Keys, seconds: float | None) -> Iterator[int]:
        if keys == ("BREAK",):
            self._zx.press_break()
        elif self._zx.editing:
            self._zx.type(text_of(keys))
        else:
            self._hold(keys)
        yield from self._wait(TAP if seconds is None else seconds)
        self._hold(())
        yield from self._wait(TAP if seconds is None else 0)

    def _enter(self, text: str) -> Iterator[int]:
        self._wants_input = True
        while not self._zx.editing:
            yield INPUT_POLL_FRAMES
        self._wants_input = False
        self._zx.type(text + "\n")
        self._due = self._zx.seconds_played
        yield from self._wait(TAP)

    def _hold(self, keys: Keys) -> None:
        hold(self._zx, keys, self._kempston)
