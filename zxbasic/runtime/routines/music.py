"""The music of PLAY: `PlayReader` reads one string, and `Tune` plays several of them together."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from zxbasic.machine import sound_chip as chip
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.suspension import Task
from zxbasic.runtime.timing import basic_128 as costs

# Reading one string
#
# The ROM reads a string of PLAY bit by bit, so the notes before a mistake play.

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


class PlayCommand(NamedTuple):
    letter: str
    number: int = 0


class PlayReader:
    """Reads one string of PLAY.

    Call `command` until it gives None. Then, unless `has_ended`, call `lengths`, and `note` for each.
    """

    def __init__(self, string: bytes) -> None:
        self._text, self.position = string.decode("latin-1"), 0
        self.has_ended = False
        self._octave, self._length = 5, 5
        self._openings: list[int] = []  # where the text goes on after each "(" that is open
        self._closings: list[int] = []  # where it goes on after each ")" whose repeat is being played
        self._is_endless = False

    def command(self) -> PlayCommand | None:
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
        return PlayCommand(letter)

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

    def _command_with_number(self, letter: str) -> PlayCommand:
        start, allowed = self.position, RANGES[letter]
        number = self._number() & (65535 if letter in "TX" else 255)
        if number not in allowed:
            cause = f"{letter} takes a number from {allowed[0]} to {allowed[-1]}, not {number}"
            raise PlayError(Code.OUT_OF_RANGE, start - 1, cause)
        if letter == "O":
            self._octave = number
        return PlayCommand(letter, number)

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


# Playing the strings together
#
# Each string is read up to its next note, and then all wait for the shortest note to end. A note is silent
# for its last tick, during which the next one is tuned. The work is a queue of small steps, and all of it is
# plain data, so a tune can be stopped or copied between any two.

MOST_STRINGS = 8  # those after the chip's three are only for MIDI

_SHAPES = (0, 4, 11, 13, 8, 12, 14, 10)  # the chip's number for each of W0 to W7
_TONES_ONLY = 0b11111000  # in the mixer
_ENVELOPE_VOLUME = chip.FOLLOW_ENVELOPE | 15
_LOWEST_NOTE, _LOWEST_HERTZ = 21, 27.5  # an A
_ROUNDED_DOWN = {51: 712}  # the one period in the ROM's table that is not the nearest


def tone_period(note: int) -> int:
    """The chip's period for a note. One that is too low for the chip is played as the lowest A."""
    hertz = _LOWEST_HERTZ * 2 ** (max(0, note - _LOWEST_NOTE) / 12)
    return _ROUNDED_DOWN.get(note, round(chip.HERTZ / 16 / hertz))


class PlayChannel:
    def __init__(self, number: int, string: bytes) -> None:
        self.number, self.reader = number, PlayReader(string)
        self.volume = 15
        self.lengths: list[int] = []  # ticks: what is left of this note, then any others of its group
        self.is_finished = False
        self.is_on_midi = False


class Tune:
    """One PLAY in progress. `write` sets a register, and `shape` is the envelope's until a W changes it."""

    def __init__(self, strings: Sequence[bytes], write: Callable[[int, int], None], shape: int) -> None:
        self._write, self.shape = write, shape
        self._channels = [PlayChannel(number, string) for number, string in enumerate(strings)]
        self._tick = costs.tick(120)
        self._spent = 0  # T-states, in this step
        self._steps = deque([Task(self._set_up)])

    @property
    def is_over(self) -> bool:
        return not self._steps

    @property
    def looks_at_break(self) -> bool:
        """Whether the ROM tests BREAK now. It does so only before it reads a command or a length."""
        return self._steps[0].action == self._read

    def step(self) -> int:
        """Take the next step, and give the T-states until the one after it. Raises `BasicError`."""
        task, self._spent = self._steps.popleft(), 0
        task.action(*task.arguments)
        return self._spent

    def silence(self) -> None:
        """What the ROM does last, however the tune ends."""
        self._write(chip.MIXER, chip.ALL_OFF)
        for number in range(chip.CHANNELS):
            self._write(chip.VOLUME + number, 0)

    # The steps

    def _set_up(self) -> None:
        self._write(chip.MIXER, _TONES_ONLY)
        self._write_pair(chip.ENVELOPE_PERIOD, 65535)
        self._steps += [*(Task(self._read, channel) for channel in self._channels), Task(self._start)]

    def _read(self, channel: PlayChannel) -> None:
        """Obey one command, and come back for more, until the lengths of some notes have been read."""
        reader, start = channel.reader, channel.reader.position
        if command := reader.command():
            self._obey(channel, command)
            self._steps.appendleft(Task(self._read, channel))
        elif reader.has_ended:
            channel.is_finished = True
        else:
            channel.lengths = reader.lengths()
        self._spent += costs.reading(command.letter if command else "", reader.position - start)

    def _start(self) -> None:
        shortest = self._shortest()
        self._spent += costs.ROUND
        for channel in self._playing():
            semitones = self._next_note(channel)
            if semitones is None:  # a length but no note: the ROM plays its mask of finished strings
                semitones = 255 - sum(1 << other.number for other in self._playing())
            if semitones != REST:
                self._tune(channel, semitones)
                self._sound(channel)
        self._hold(shortest)

    def _count_down(self, channel: PlayChannel, ticks: int, starting: list[PlayChannel]) -> None:
        """If that ends the channel's note, prepare its next one."""
        self._spent += costs.CHANNEL
        channel.lengths[0] -= ticks
        if channel.lengths[0]:
            return
        del channel.lengths[0]
        self._sound(channel, is_on=False)
        if channel.lengths:
            self._prepare(channel, starting)
        else:
            self._steps.appendleft(Task(self._prepare_unless_finished, channel, starting))
            self._steps.appendleft(Task(self._read, channel))

    def _prepare_unless_finished(self, channel: PlayChannel, starting: list[PlayChannel]) -> None:
        if not channel.is_finished:
            self._prepare(channel, starting)

    def _leave_gap(self) -> None:
        self._spent += costs.ROUND + self._tick

    def _start_notes(self, starting: list[PlayChannel]) -> None:
        for channel in starting:
            self._sound(channel)
        self._hold(self._shortest())

    # Helpers for the steps

    def _playing(self) -> list[PlayChannel]:
        return [channel for channel in self._channels if not channel.is_finished]

    def _shortest(self) -> int:
        return min((channel.lengths[0] for channel in self._playing()), default=0)

    def _hold(self, ticks: int) -> None:
        """Wait for all but the last of these ticks, and queue what follows."""
        if playing := self._playing():
            self._spent += self._tick * (ticks - 1 or 65536)  # the ROM's count of 0 goes all the way round
            starting: list[PlayChannel] = []
            self._steps += [Task(self._count_down, channel, ticks, starting) for channel in playing]
            self._steps += [Task(self._leave_gap), Task(self._start_notes, starting)]

    def _next_note(self, channel: PlayChannel) -> int | None:
        start, semitones = channel.reader.position, channel.reader.note()
        channel.is_finished |= semitones is None
        self._spent += costs.NOTE + costs.NOTE_CHARACTER * (channel.reader.position - start)
        return semitones

    def _prepare(self, channel: PlayChannel, starting: list[PlayChannel]) -> None:
        semitones = self._next_note(channel)
        if semitones is not None and semitones != REST and not channel.is_finished:
            self._tune(channel, semitones)
            starting.append(channel)

    def _tune(self, channel: PlayChannel, semitones: int) -> None:
        note = channel.reader.in_octave(semitones)
        self._spent += costs.TUNING
        if channel.number == 0:
            self._write(chip.NOISE_PERIOD, (127 - note) // 4)
        if channel.number < chip.CHANNELS:
            self._write_pair(chip.TONE_PERIOD + 2 * channel.number, tone_period(note))
            if channel.volume & chip.FOLLOW_ENVELOPE:
                self._write(chip.ENVELOPE_SHAPE, self.shape)

    def _sound(self, channel: PlayChannel, is_on: bool = True) -> None:
        if channel.number < chip.CHANNELS:
            self._write(chip.VOLUME + channel.number, channel.volume if is_on else 0)
        self._spent += costs.MIDI_NOTE * channel.is_on_midi

    def _obey(self, channel: PlayChannel, command: PlayCommand) -> None:
        match command:
            case ("V", volume):
                channel.volume = volume
                # At once, and for any string: the fourth's goes to the register after the volumes, and so on.
                self._write(chip.VOLUME + channel.number, volume)
            case ("U", _):
                channel.volume = _ENVELOPE_VOLUME
            case ("W", effect):
                self.shape = _SHAPES[effect]
            case ("X", period):
                self._write_pair(chip.ENVELOPE_PERIOD, period)
            case ("M", sources):
                self._write(chip.MIXER, 255 - sources)
            case ("T", tempo) if channel.number == 0:
                self._tick = costs.tick(tempo)
                self._spent += costs.NEW_TEMPO
            case ("Y", _):
                channel.is_on_midi = True
            case ("H", _):
                for each in self._channels:
                    each.is_finished = True

    def _write_pair(self, first: int, value: int) -> None:
        self._write(first, value & 255)
        self._write(first + 1, value >> 8)
