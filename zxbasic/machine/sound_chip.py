"""The registers of the AY-3-8912 sound chip. Turning them into samples is a front end's job.

The chip has three channels, each a square wave that may be mixed with a shared noise. A channel's volume is
either fixed or follows a shared envelope.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from zxbasic.copying import RECORD_LENGTH, Record

HERTZ = 1_773_450  # the chip's clock: half of the 128K's
CHANNELS = 3

# The registers. A period of two bytes has its low byte first.
TONE_PERIOD = 0  # two for each channel
NOISE_PERIOD = 6
MIXER = 7  # bits 0 to 2 turn each channel's tone off, and bits 3 to 5 its noise
VOLUME = 8  # one for each channel
ENVELOPE_PERIOD = 11
ENVELOPE_SHAPE = 13  # any write starts the envelope again
SOUND_REGISTERS = 14  # the two after these are for input and output
REGISTERS = 16

FOLLOW_ENVELOPE = 0x10  # in a volume
ALL_OFF = 0xFF  # in the mixer

# The chip answers any port that matches one of these two in three of its address lines.
ADDRESS_LINES = 0xC002
SELECT_PORT = 65533 & ADDRESS_LINES
DATA_PORT = 49149 & ADDRESS_LINES


_BITS_KEPT = bytes((255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15, 255, 255))
_AT_POWER_UP = bytes((*[0] * MIXER, ALL_OFF, *[0] * (SOUND_REGISTERS - VOLUME), 255, 255))
_CYCLES_IN_ENVELOPE_STEP = 16  # for each unit of the period


class RegisterWrite(NamedTuple):
    seconds: float
    register: int
    value: int


class ChipState(NamedTuple):
    """All that decides the chip's sound from `time` on. It is complete, so a listener may skip states."""

    time: float = 0.0
    registers: bytes = _AT_POWER_UP
    envelope_position: float = 0.0  # steps since it started, of which 16 make one rise or fall
    envelope_rate: float = HERTZ / _CYCLES_IN_ENVELOPE_STEP  # steps a second

    def at(self, time: float) -> "ChipState":
        """The state at a later time, if nothing is written meanwhile."""
        position = self.envelope_position + (time - self.time) * self.envelope_rate
        return ChipState(time, self.registers, position, self.envelope_rate)


class _Progress(Protocol):
    """What the chip needs of the runtime's `Progress`, which this layer cannot import."""

    began: float  # the clock's seconds at the start of the run


class SoundChip:
    """Keeps a record of the writes, timed from the start of the run, and gives each new state to `emit`."""

    def __init__(self, progress: _Progress, emit: Callable[[ChipState], None]) -> None:
        self._progress, self._emit = progress, emit
        self.writes: Record[RegisterWrite] = Record(RECORD_LENGTH)
        self.state = ChipState()
        self.selected = 0  # a number above 15 selects no register

    @property
    def is_used(self) -> bool:
        """Whether it differs from how it is at power-up."""
        return bool(self.selected) or self.state.registers != _AT_POWER_UP

    def write_port(self, seconds: float, port: int, value: int) -> None:
        if port & ADDRESS_LINES == SELECT_PORT:
            self.selected = value
        elif port & ADDRESS_LINES == DATA_PORT and self.selected < REGISTERS:
            self.write(seconds, self.selected, value)

    def read(self, pending: Iterable[tuple[int, int, int]] = ()) -> int:
        """The selected register, as it will be after the `pending` OUTs: each a time, a port and a value."""
        selected, registers = self.selected, bytearray(self.state.registers)
        for _, port, value in pending:
            if port & ADDRESS_LINES == SELECT_PORT:
                selected = value
            elif port & ADDRESS_LINES == DATA_PORT and selected < REGISTERS:
                registers[selected] = value & _BITS_KEPT[selected]
        # Nothing is plugged into the two registers for input and output.
        return registers[selected] if selected < SOUND_REGISTERS else 255

    def write(self, seconds: float, register: int, value: int) -> None:
        """Select a register, and write to it."""
        self.selected = register
        if register < SOUND_REGISTERS:
            self.writes.append(RegisterWrite(seconds - self._progress.began, register, value))
            registers = bytearray(self.state.registers)
            registers[register] = value & _BITS_KEPT[register]
            position = 0.0 if register == ENVELOPE_SHAPE else self.state.at(seconds).envelope_position
            self._change(seconds, bytes(registers), position)

    def load(self, seconds: float, registers: bytes = _AT_POWER_UP, selected: int = 0) -> None:
        """Set all 16 registers, with no record of it. By default they are as at power-up, which is silent."""
        self.selected = selected
        kept = bytes(value & bits for value, bits in zip(registers, _BITS_KEPT, strict=True))
        if kept != self.state.registers:
            self._change(seconds, kept, 0.0)

    def _change(self, seconds: float, registers: bytes, envelope_position: float) -> None:
        rate = HERTZ / (_CYCLES_IN_ENVELOPE_STEP * period(registers, ENVELOPE_PERIOD))
        self.state = ChipState(seconds, registers, envelope_position, rate)
        self._emit(self.state)


def period(registers: bytes, first: int) -> int:
    """The value of a pair of registers. The chip takes a period of 0 as 1."""
    return registers[first] + 256 * registers[first + 1] or 1
