"""Plays the strings of a PLAY statement together, as the ROM does.

Each string is read up to its next note, and then all wait for the shortest note to end. A note is silent for
its last tick, during which the next one is tuned. The work is a queue of small steps, and all of it is plain
data, so a tune can be stopped or copied between any two.
"""

from collections import deque
from collections.abc import Callable, Sequence

from zxbasic.machine import sound_chip as chip
from zxbasic.runtime.routines.play.reader import REST, Command, Reader
from zxbasic.runtime.suspension import Task
from zxbasic.runtime.timing import play as costs

MOST_STRINGS = 8  # those after the chip's three are only for MIDI

_SHAPES = (0, 4, 11, 13, 8, 12, 14, 10)  # the chip's number for each of W0 to W7
_TONES_ONLY = 0b11111000  # in the mixer
_ENVELOPE_VOLUME = chip.FOLLOW_ENVELOPE | 15
_LOWEST_NOTE, _LOWEST_HERTZ = 21, 27.5  # an A
_ROUNDED_DOWN = {51: 712}  # the one period in the ROM's table that is not the nearest


def tone_period(note: int) -> int:
    """A note that is too low for the chip is played as the lowest A."""
    hertz = _LOWEST_HERTZ * 2 ** (max(0, note - _LOWEST_NOTE) / 12)
    return _ROUNDED_DOWN.get(note, round(chip.HERTZ / 16 / hertz))


class Channel:
    def __init__(self, number: int, string: bytes) -> None:
        self.number, self.reader = number, Reader(string)
        self.volume = 15
        self.lengths: list[int] = []  # ticks: what is left of this note, then any others of its group
        self.is_finished = False
        self.is_on_midi = False


class Tune:
    """`write` takes a register and its value. `shape` is the envelope's, until a W changes it."""

    def __init__(self, strings: Sequence[bytes], write: Callable[[int, int], None], shape: int) -> None:
        self._write, self.shape = write, shape
        self._channels = [Channel(number, string) for number, string in enumerate(strings)]
        self._tick = costs.tick(120)
        self._spent = 0  # T-states, in this step
        self._steps = deque([Task(self._set_up)])

    @property
    def is_over(self) -> bool:
        return not self._steps

    @property
    def looks_at_break(self) -> bool:
        """The ROM does so only before it reads a command or a length."""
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

    def _read(self, channel: Channel) -> None:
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

    def _count_down(self, channel: Channel, ticks: int, starting: list[Channel]) -> None:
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

    def _prepare_unless_finished(self, channel: Channel, starting: list[Channel]) -> None:
        if not channel.is_finished:
            self._prepare(channel, starting)

    def _leave_gap(self) -> None:
        self._spent += costs.ROUND + self._tick

    def _start_notes(self, starting: list[Channel]) -> None:
        for channel in starting:
            self._sound(channel)
        self._hold(self._shortest())

    # Helpers for the steps

    def _playing(self) -> list[Channel]:
        return [channel for channel in self._channels if not channel.is_finished]

    def _shortest(self) -> int:
        return min((channel.lengths[0] for channel in self._playing()), default=0)

    def _hold(self, ticks: int) -> None:
        """Wait for all but the last of these ticks, and queue what follows."""
        if playing := self._playing():
            self._spent += self._tick * (ticks - 1 or 65536)  # the ROM's count of 0 goes all the way round
            starting: list[Channel] = []
            self._steps += [Task(self._count_down, channel, ticks, starting) for channel in playing]
            self._steps += [Task(self._leave_gap), Task(self._start_notes, starting)]

    def _next_note(self, channel: Channel) -> int | None:
        start, semitones = channel.reader.position, channel.reader.note()
        channel.is_finished |= semitones is None
        self._spent += costs.NOTE + costs.NOTE_CHARACTER * (channel.reader.position - start)
        return semitones

    def _prepare(self, channel: Channel, starting: list[Channel]) -> None:
        semitones = self._next_note(channel)
        if semitones is not None and semitones != REST and not channel.is_finished:
            self._tune(channel, semitones)
            starting.append(channel)

    def _tune(self, channel: Channel, semitones: int) -> None:
        note = channel.reader.in_octave(semitones)
        self._spent += costs.TUNING
        if channel.number == 0:
            self._write(chip.NOISE_PERIOD, (127 - note) // 4)
        if channel.number < chip.CHANNELS:
            self._write_pair(chip.TONE_PERIOD + 2 * channel.number, tone_period(note))
            if channel.volume & chip.FOLLOW_ENVELOPE:
                self._write(chip.ENVELOPE_SHAPE, self.shape)

    def _sound(self, channel: Channel, is_on: bool = True) -> None:
        if channel.number < chip.CHANNELS:
            self._write(chip.VOLUME + channel.number, channel.volume if is_on else 0)
        self._spent += costs.MIDI_NOTE * channel.is_on_midi

    def _obey(self, channel: Channel, command: Command) -> None:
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
