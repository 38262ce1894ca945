"""Reads one string of a PLAY statement as the ROM does: bit by bit, so the notes before a mistake play."""

import re
from typing import NamedTuple

from zxbasic.reports import BasicError, Code

REST = 128  # in place of a note
NOTES = range(128)  # numbered as MIDI does, so middle C is 60

_SEMITONES = dict(zip("cdefgab", (0, 2, 4, 5, 7, 9, 11), strict=True))
_SEMITONES |= {name.upper(): semitones + 12 for name, semitones in _SEMITONES.items()}
_ACCIDENTALS = {"#": 1, "$": -1}

# In ticks, of which a crotchet has 24. Only a tie can name length 0.
_LENGTHS = (128, 6, 9, 12, 18, 24, 36, 48, 72, 96, 4, 8, 16)
_FIRST_TRIPLET = 10
_MOST_NOTES_IN_GROUP = 10
_DEEPEST_BRACKETS = 4

# The commands that take a number, and its range. The ROM looks at only the low byte, except after T and X.
RANGES = {
    "O": range(9),
    "V": range(16),
    "W": range(8),
    "M": range(64),
    "T": range(60, 241),
    "X": range(65536),
    "Y": range(1, 17),
    "Z": range(256),
}
_PLAIN_COMMANDS = "UNH()!"
_DIGITS = re.compile("[0-9]*")
_BLANKS = re.compile("[ \r]*")


class PlayError(BasicError):
    """`cause` says more than the report does. `position` is that of the character at fault."""

    def __init__(self, code: Code, position: int, cause: str) -> None:
        super().__init__(code)
        self.position, self.cause = position, cause


class Command(NamedTuple):
    letter: str
    number: int = 0


class Reader:
    """Call `command` until it gives None. Then, unless `has_ended`, call `lengths`, and `note` for each."""

    def __init__(self, string: bytes) -> None:
        self._text, self.position = string.decode("latin-1"), 0
        self.has_ended = False
        self._octave, self._length = 5, 5
        self._openings: list[int] = []  # where the text goes on after each "(" that is open
        self._closings: list[int] = []  # the same for each ")" whose repeat is being played
        self._is_endless = False

    def command(self) -> Command | None:
        """The next command; or None if notes come next, or nothing does. Brackets and O are obeyed here."""
        letter = self._peek()
        if letter in RANGES:
            self.position += 1
            return self._command_with_number(letter)
        if not letter or letter not in _PLAIN_COMMANDS:
            self.has_ended = not letter
            return None
        self.position += 1
        if letter == "(":
            self._open_bracket()
        elif letter == ")":
            self._close_bracket()
        elif letter == "!":
            self.position = self._text.find("!", self.position) + 1 or len(self._text)
        return Command(letter)

    def lengths(self) -> list[int]:
        """The ticks of each note in the next group: one note, or more where there are triplets."""
        if not "0" <= self._peek() <= "9":
            return [_LENGTHS[self._length]]
        start, lengths = self.position, [0]
        number = self._number() & 255
        if not 1 <= number < len(_LENGTHS):
            raise PlayError(Code.OUT_OF_RANGE, start, f"a length must be from 1 to 12, not {number}")
        while True:
            lengths[-1] += _LENGTHS[number]
            if number < _FIRST_TRIPLET:
                self._length = number
            else:
                lengths += [_LENGTHS[number]] * 2
            if len(lengths) > _MOST_NOTES_IN_GROUP:
                raise PlayError(Code.TOO_MANY_TIED_NOTES, start, "only four triplets can be tied together")
            if self._peek() != "_":
                return lengths
            self.position += 1
            # After a tie the ROM checks no range, and takes its own code for the lengths above 12.
            number = min(self._number() & 255, len(_LENGTHS) - 1)

    def note(self) -> int | None:
        """The next note, in semitones from the start of the octave; or REST; or None at the string's end."""
        semitones = 0
        while (name := self._peek()) in _ACCIDENTALS:
            semitones += _ACCIDENTALS[name]
            self.position += 1
        if not name:
            self.has_ended = True
            return None
        if name != "&" and name not in _SEMITONES:
            is_command = name in RANGES or name in _PLAIN_COMMANDS or "0" <= name <= "9"
            cause = "a note must come here" if is_command else "this is neither a note nor a command"
            raise PlayError(Code.INVALID_NOTE_NAME, self.position, cause)
        self.position += 1
        return REST if name == "&" else semitones + _SEMITONES[name] & 255

    def in_octave(self, semitones: int) -> int:
        """The number of a note that `note` has given."""
        number = 12 * self._octave + semitones & 255
        if number not in NOTES:
            raise PlayError(Code.NOTE_OUT_OF_RANGE, self.position - 1, "this note is too high or too low")
        return number

    @property
    def state(self) -> tuple[object, ...]:
        """If this ever comes round again, the string goes on for ever, and has nothing new to give."""
        return self.position, self._octave, tuple(self._openings), tuple(self._closings), self._is_endless

    def _peek(self) -> str:
        self.position += len(self._match(_BLANKS))
        return self._text[self.position : self.position + 1]

    def _match(self, pattern: re.Pattern[str]) -> str:
        return found[0] if (found := pattern.match(self._text, self.position)) else ""

    def _number(self) -> int:
        """No digits make 0. A space ends a number, even before its first digit."""
        digits = self._match(_DIGITS)
        number = int(digits.lstrip("0")[:6] or 0)  # six digits are too many already
        if number > 65535:
            raise PlayError(Code.NOTE_NUMBER_TOO_BIG, self.position, "no number may be above 65535")
        self.position += len(digits)
        return number

    def _command_with_number(self, letter: str) -> Command:
        start, allowed = self.position, RANGES[letter]
        number = self._number() & (65535 if letter in "TX" else 255)
        if number not in allowed:
            cause = f"{letter} takes a number from {allowed[0]} to {allowed[-1]}, not {number}"
            raise PlayError(Code.OUT_OF_RANGE, start - 1, cause)
        if letter == "O":
            self._octave = number
        return Command(letter, number)

    def _open_bracket(self) -> None:
        if len(self._openings) == _DEEPEST_BRACKETS:
            raise PlayError(Code.TOO_MANY_BRACKETS, self.position - 1, "brackets can be only four deep")
        self._openings.append(self.position)

    def _close_bracket(self) -> None:
        """Go back the first time, and go on the second. With no "(" to match, start again for ever."""
        if self._closings[-1:] != [self.position]:
            if len(self._closings) > _DEEPEST_BRACKETS:
                raise PlayError(Code.TOO_MANY_BRACKETS, self.position - 1, "too many repeats are unfinished")
            self._closings.append(self.position)
            self._is_endless |= not self._openings
            self.position = self._openings.pop() if self._openings else 0
        elif self._is_endless and len(self._closings) == 1:
            del self._openings[-1:]
            self.position = 0
        else:
            self._closings.pop()
